//! The determinant against closed formulas.

use boardcover::{Board, Counter, Figure, Grid, Method};
use num_bigint::BigUint;
use std::f64::consts::PI;

fn determinant(spec: &str, board: &Board) -> String {
    let report = Counter::new().tiles(spec.parse().unwrap()).report_on(board).unwrap();
    assert_eq!(report.method, Method::Determinant);
    report.count.to_string()
}

#[test]
fn rectangles_match_kasteleyns_product() {
    for (height, width) in [(30, 30), (26, 41), (64, 50)] {
        let cosines =
            |side: usize| (1..=side).map(move |it| (2.0 * (PI * it as f64 / (side + 1) as f64).cos()).powi(2));
        let logarithm: f64 = cosines(height).flat_map(|a| cosines(width).map(move |b| (a + b).log10() / 4.0)).sum();
        let count = determinant("domino", &Board::open(height, width).unwrap());
        let found = count[..15].parse::<f64>().unwrap().log10() + (count.len() - 15) as f64;
        assert!((found - logarithm).abs() < 1e-9, "{height}x{width}");
    }
}

#[test]
fn aztec_diamonds_are_powers_of_two() {
    for order in [15u64, 32] {
        let expected = BigUint::from(1u8) << (order * (order + 1) / 2);
        assert_eq!(determinant("domino", &Figure::Aztec.board(Grid::Square, order).unwrap()), expected.to_string());
    }
}

#[test]
fn hexagons_match_macmahon() {
    for side in [14, 50] {
        let sums = || (1..=side).flat_map(|i| (1..=side).map(move |j| i + j - 1));
        let expected = sums().map(|sum| sum + side).product::<BigUint>() / sums().product::<BigUint>();
        assert_eq!(determinant("lozenge", &Figure::Hexagon.board(Grid::Triangle, side).unwrap()), expected.to_string());
    }
}
