//! How the values of separate units of work make a count. Part files store this, so its form is fixed.

use super::residue::Crt;
use super::{Counts, product};
use dashu_int::{UBig, ops::UnsignedAbs};
use serde::{Deserialize, Serialize};

/// Each leaf takes the next values, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Recipe {
    /// One value as it is.
    Value,
    Product(Vec<Recipe>),
    /// Terms with their weights, whose sum the divisor must divide.
    Sum {
        terms: Vec<(u64, Recipe)>,
        divisor: u64,
    },
    /// One value for each prime. The last is a spare, which the others must predict. If the number
    /// is `signed`, it is the one nearest to zero, and its size is the count.
    Residues {
        #[serde(with = "super::decimal::list")]
        primes: Vec<u64>,
        signed: bool,
    },
}

impl Recipe {
    /// How many values it takes.
    pub fn units(&self) -> usize {
        match self {
            Self::Value => 1,
            Self::Product(factors) => factors.iter().map(Self::units).sum(),
            Self::Sum { terms, .. } => terms.iter().map(|(_, term)| term.units()).sum(),
            Self::Residues { primes, .. } => primes.len(),
        }
    }

    /// The error says which check the values fail.
    pub fn cook(&self, values: &mut impl Iterator<Item = Counts>) -> Result<Counts, &'static str> {
        match self {
            Self::Value => values.next().ok_or("a value is missing"),
            Self::Product(factors) => {
                let counts = factors.iter().map(|factor| factor.cook(values)).collect::<Result<Vec<_>, _>>()?;
                Ok(if let [only] = &counts[..] {
                    only.clone()
                } else {
                    product(&Vec::from_iter(counts.iter().map(Counts::total)), None).into()
                })
            }
            Self::Sum { terms, divisor } => {
                let mut sum = Counts::default();
                for (weight, term) in terms {
                    sum = sum.plus(term.cook(values)?.map(|ways| ways * weight));
                }
                let divides = *divisor > 0 && sum.terms().iter().all(|ways| ways % divisor == 0);
                divides
                    .then(|| sum.map(|ways| ways / divisor))
                    .ok_or("the sum over the symmetries is no multiple of their number")
            }
            Self::Residues { primes, signed } => {
                let residues = Vec::from_iter(values.take(primes.len()));
                let terms = residues.iter().map(|it| it.terms().len()).max().unwrap_or(0);
                let residue = |index: usize, term: usize| {
                    residues.get(index).and_then(|it| it.terms().get(term)).map_or(0, |it| it % primes[index])
                };
                let are_usable = primes.is_sorted_by(|a, b| a > b)
                    && primes.iter().all(|&it| it < 1 << 62 && primal_check::miller_rabin(it));
                let spare =
                    primes.len().checked_sub(1).filter(|_| are_usable).ok_or("the moduli are not distinct primes")?;
                let term = |term| {
                    let mut known = Crt::default();
                    (0..spare).for_each(|index| known.include(residue(index, term), primes[index]));
                    let value = |crt: &Crt| if *signed { crt.signed() } else { crt.value.clone().into() };
                    let predicted = value(&known);
                    known.include(residue(spare, term), primes[spare]);
                    (predicted == value(&known))
                        .then(|| predicted.unsigned_abs())
                        .ok_or("the spare residue disagrees with the others")
                };
                (0..terms).map(term).collect::<Result<Vec<UBig>, _>>().map(Counts::from_iter)
            }
        }
    }
}

#[test]
fn a_wrong_residue_is_caught_by_the_spare() {
    let recipe = Recipe::Residues { primes: vec![101, 97, 89], signed: false };
    let cook = |residues: [u8; 3]| recipe.cook(&mut residues.map(|it| UBig::from(it).into()).into_iter());
    assert_eq!(cook([91, 30, 21]), Ok(UBig::from(1000u16).into()));
    assert!(cook([91, 31, 21]).is_err() && cook([91, 30, 22]).is_err());
}
