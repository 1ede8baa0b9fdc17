//! Parsers for the values of options.

use crate::Figure;
use clap::{ValueEnum, builder::RangedU64ValueParser};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub fn between(low: u64, high: u64) -> RangedU64ValueParser<usize> {
    (low..=high).into()
}

/// The sides of an open board, or of a strip's section.
#[derive(Clone)]
pub struct Sides(pub Vec<u64>);

fn sides(text: &str) -> Option<Sides> {
    text.split(['x', 'X', '×', ',']).map(|side| side.trim().parse().ok()).collect::<Option<_>>().map(Sides)
}

pub fn rect(text: &str) -> Result<Sides, &'static str> {
    let sides = sides(text).filter(|sides| (2..=3).contains(&sides.0.len()));
    sides.ok_or("expected HEIGHTxWIDTH or LAYERSxHEIGHTxWIDTH, like 24x24, with sides below 2^64")
}

pub fn section(text: &str) -> Result<Sides, &'static str> {
    sides(text).filter(|sides| sides.0.len() <= 2).ok_or("expected a width, or HEIGHTxWIDTH for a box of cubes")
}

pub fn shape(text: &str) -> Result<(Figure, u64), String> {
    let (name, size) = text.split_once(':').ok_or("expected NAME:N, like aztec:10")?;
    let names =
        || Vec::from_iter(Figure::value_variants().iter().map(|it| format!("{it:?}").to_lowercase())).join(", ");
    let figure = Figure::from_str(name.trim(), true).map_err(|_| format!("the shapes are {}", names()))?;
    Ok((figure, size.trim().parse().map_err(|_| "expected a whole number after the colon")?))
}

/// A whole number, a power such as `2^61` or `1e9`, or a power plus or minus a whole number.
pub fn modulus(text: &str) -> Result<NonZeroU64, &'static str> {
    let text = text.replace(' ', "").replace("**", "^").to_lowercase();
    let (power, offset) = text.split_at(text.rfind(['+', '-']).filter(|&at| at > 0).unwrap_or(text.len()));
    let value = || {
        let power = match (power.split_once('^'), power.split_once('e')) {
            (Some((base, exponent)), _) => base.parse::<i128>().ok()?.checked_pow(exponent.parse().ok()?)?,
            (_, Some((digits, zeros))) => 10i128.checked_pow(zeros.parse().ok()?)?.checked_mul(digits.parse().ok()?)?,
            _ => power.parse().ok()?,
        };
        NonZeroU64::new(power.checked_add(if offset.is_empty() { 0 } else { offset.parse().ok()? })?.try_into().ok()?)
    };
    value().ok_or("expected a whole number from 1 to 2^64 - 1, like 998244353, 1e9+7 or 2^61-1")
}

pub fn memory(text: &str) -> Result<u64, String> {
    let bytes = text.parse::<bytesize::ByteSize>()?.as_u64();
    // A bare number that small is no number of bytes that anyone means.
    if bytes < 1_000_000 && !text.contains(char::is_alphabetic) {
        return Err(format!("give a unit, like {text}M or {text}G"));
    }
    Ok(bytes)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("pictures are SVG, so the name must end in .svg") }
}
