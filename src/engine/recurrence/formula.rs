//! A linear recurrence, and its written forms.

use crate::number::Count;
use dashu_int::{IBig, UBig, ops::UnsignedAbs};
use std::fmt::{self, Write};

/// A proved recurrence `a(n) = c₁ a(n−1) + … + c_order a(n−order)`, over the integers.
///
/// It displays as that formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub(super) coefficients: Vec<IBig>,
    /// The terms before the first that the recurrence gives.
    pub(super) initial: Vec<UBig>,
    pub(super) states: usize,
}

/// The last of `terms`, less what the recurrence makes of those before it.
pub(super) fn left_over(coefficients: &[IBig], terms: &[UBig]) -> IBig {
    let (last, earlier) = terms.split_last().expect("there is a term");
    last - coefficients.iter().zip(earlier.iter().rev()).map(|(coefficient, term)| coefficient * term).sum::<IBig>()
}

impl Recurrence {
    /// How many earlier terms each term depends on. It is 0 for a sequence that ends in zeros.
    pub fn order(&self) -> usize {
        self.coefficients.len()
    }

    /// The coefficients of a(n−1), a(n−2), …, in decimal.
    pub fn coefficients(&self) -> Vec<String> {
        self.coefficients.iter().map(IBig::to_string).collect()
    }

    /// The first n for which the recurrence holds.
    pub fn holds_from(&self) -> usize {
        self.initial.len()
    }

    /// The terms from a(0) that the recurrence does not give.
    pub fn initial_terms(&self) -> Vec<Count> {
        self.initial.iter().map(|term| Count(term.clone())).collect()
    }

    /// The bound on the order that the proof rests on: the recurrence was checked this often.
    pub fn order_bound(&self) -> usize {
        self.states
    }

    /// The sum of a(n) xⁿ as a fraction in lowest terms, as PARI/GP, SymPy and Sage read it.
    pub fn generating_function(&self) -> String {
        let power = |exponent: usize| match exponent {
            0 => String::new(),
            1 => "x".into(),
            _ => format!("x^{exponent}"),
        };
        let numerator = (0..self.initial.len()).map(|n| left_over(&self.coefficients, &self.initial[..=n]));
        let denominator = [IBig::ONE].into_iter().chain(self.coefficients.iter().map(|coefficient| -coefficient));
        format!("({})/({})", linear_form(numerator, power), linear_form(denominator, power))
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a(n) = {}", linear_form(self.coefficients.iter().cloned(), |back| format!("a(n-{})", back + 1)))
    }
}

/// Writes the sum of each coefficient times the symbol for its index.
fn linear_form(coefficients: impl Iterator<Item = IBig>, symbol: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (index, coefficient) in coefficients.enumerate().filter(|(_, coefficient)| !coefficient.is_zero()) {
        text += match (text.is_empty(), coefficient < IBig::ZERO) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let written = match (coefficient.unsigned_abs(), symbol(index)) {
            (size, symbol) if symbol.is_empty() => write!(text, "{size}"),
            (size, symbol) if size.is_one() => write!(text, "{symbol}"),
            (size, symbol) => write!(text, "{size}*{symbol}"),
        };
        written.expect("a string takes any text");
    }
    if text.is_empty() { "0".into() } else { text }
}
