//! A far term of a recurrence, in a number of steps that is logarithmic in its index.
//!
//! With `r = x^m` modulo the characteristic polynomial, `a(m + k) = Σ r[i] a(i + k)`. Repeated
//! squaring finds `r` for half the index, and applying it twice spares the dearest squaring.
//! Nothing is ever divided, so any modulus will do.

use super::Recurrence;
use crate::error::{Error, Excess, Result};
use crate::number::Modulus;
use crate::work::Work;
use dashu_int::{IBig, UBig, ops::BitTest, ops::RemEuclid, ops::UnsignedAbs};

/// The most digits in an exact count.
const MAX_DIGITS: f64 = 1e9;
/// Numbers this long are growing exponentially, so they double with each squaring.
const TELLING_BITS: usize = 8192;

/// Fails if an exact count of about `bits` bits cannot be worked out in `copies` numbers that long.
pub fn check_length(bits: f64, copies: usize, work: &Work) -> Result<()> {
    let digits = bits * std::f64::consts::LOG10_2;
    if digits <= MAX_DIGITS && work.budget.allows((bits / 8.0 * copies as f64) as u64) {
        return Ok(());
    }
    Err(Error::Limit(Excess::Digits(format!(
        "the exact count would have about {digits:.1e} digits, which is too long to hold; count it modulo some number"
    ))))
}

impl Recurrence {
    pub(crate) fn far_term(&self, n: u64, modulus: Modulus, work: &Work) -> Result<UBig> {
        let order = self.order();
        let reduce = |value: IBig| match modulus {
            Some(modulus) => value.rem_euclid(IBig::from(modulus.get())).into(),
            None => value,
        };
        let dot = |a: &[IBig], b: &mut dyn Iterator<Item = &IBig>| a.iter().zip(b).map(|(a, b)| a * b).sum::<IBig>();
        let mut terms: Vec<_> = self.initial.iter().map(|term| reduce(term.clone().into())).collect();
        if n < terms.len() as u64 || order == 0 {
            return Ok(usize::try_from(n)
                .ok()
                .and_then(|n| terms.get(n))
                .map_or(UBig::ZERO, |term| term.unsigned_abs()));
        }
        let coefficients: Vec<_> = self.coefficients.iter().cloned().map(reduce).collect();
        // From here on, index 0 is the first term that the recurrence reads.
        let n = n - terms.drain(..terms.len() - order).count() as u64;
        for _ in 0..order {
            terms.push(reduce(dot(&coefficients, &mut terms.iter().rev())));
        }
        let (half, mut power) = (n / 2, vec![IBig::ZERO; order]);
        power[0] = IBig::ONE;
        let bits_of = |power: &[IBig]| power.iter().map(|it| it.unsigned_abs().bit_len()).max().unwrap_or(0);
        for bit in (0..u64::BITS - half.leading_zeros()).rev() {
            let bits = bits_of(&power);
            if bits > TELLING_BITS {
                check_length(bits as f64 * n as f64 / (half >> (bit + 1)) as f64, 4 * order + 16, work)?;
            }
            let mut square = work.pool.map(order * (64 + bits) > 20_000, 0..2 * order - 1, |degree| {
                work.advance(0.0)?;
                let pairs = degree.saturating_sub(order - 1)..degree.div_ceil(2);
                let twice = pairs.map(|i| &power[i] * &power[degree - i]).sum::<IBig>() << 1;
                Ok(if degree % 2 == 0 { twice + power[degree / 2].sqr() } else { twice })
            })?;
            if half >> bit & 1 == 1 {
                square.insert(0, IBig::ZERO);
            }
            while square.len() > order {
                let top = reduce(square.pop().expect("it is not empty"));
                square
                    .iter_mut()
                    .rev()
                    .zip(&coefficients)
                    .for_each(|(lower, coefficient)| *lower += &top * coefficient);
            }
            power = square.into_iter().map(reduce).collect();
        }
        let halfway = |k: usize| reduce(dot(&power, &mut terms[k + (n % 2) as usize..].iter()));
        let products = work.pool.map(bits_of(&power) > TELLING_BITS, 0..order, |k| Ok(&power[k] * halfway(k)))?;
        Ok(reduce(products.into_iter().sum()).unsigned_abs())
    }
}
