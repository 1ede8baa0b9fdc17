//! Series, tables, recurrences and long rectangles.

use crate::{seeded, tile_sets};
use boardcover::{Board, Count, Counter, Engine, Error, Method, Orientations, TileSet};
use num_bigint::BigInt;
use proptest::prelude::*;
use std::ops::ControlFlow::Continue;

fn series(counter: &Counter, width: u64, step: u64, length: u64) -> Vec<Count> {
    let mut terms = Vec::new();
    let visit = |n, count| {
        assert_eq!(n, terms.len() as u64);
        terms.push(count);
        Continue(())
    };
    counter.series(width, step, length, visit).unwrap();
    terms
}

fn of_board(counter: &Counter, height: u64, width: u64) -> Count {
    counter.count(&Board::open(height as usize, width as usize).unwrap()).unwrap()
}

#[test]
fn the_published_recurrences_come_out() {
    let recurrence = |width, step| Counter::new().recurrence(width, step).unwrap();
    assert_eq!(recurrence(4, 3).coefficients(), ["10", "-22", "-4"]);
    assert_eq!(recurrence(4, 3).generating_function(), "(1 - 6*x)/(1 - 10*x + 22*x^2 + 4*x^3)");
    assert_eq!(
        (recurrence(5, 3).coefficients(), recurrence(5, 3).holds_from()),
        (["2", "103", "280", "380"].map(String::from).into(), 5)
    );
    assert_eq!((recurrence(6, 1).order(), recurrence(7, 3).order()), (11, 17));
    assert_eq!(Counter::new().tiles("tetrominoes".parse().unwrap()).recurrence(4, 1).unwrap().order(), 35);
}

#[test]
fn meaningless_or_endless_requests_are_refused() {
    let modular = Counter::new().modulo(7.try_into().unwrap());
    for counter in [modular.clone(), Counter::new().distinct(true), Counter::new().engine(Engine::Backtrack)] {
        assert!(matches!(counter.recurrence(4, 3), Err(Error::Unsupported(_))));
    }
    for section in [&[][..], &[2, 2, 2]] {
        assert!(matches!(Counter::new().recurrence(section, 1), Err(Error::Unsupported(_))));
        let strip = boardcover::Series::Strip { section: section.into(), step: 1 };
        let terms = Counter::new().terms(&strip, 9, |_, _| std::ops::ControlFlow::Continue(()));
        assert!(matches!(terms, Err(Error::Unsupported(_))));
    }
    let endless = Counter::new().tiles("L3:1,V3".parse().unwrap());
    assert!(matches!(endless.recurrence(2, 3), Err(Error::Unsupported(_))));
    assert_eq!(series(&endless, 2, 3, 3), [0, 2, 4, 8]);
    for width in [6, 15] {
        assert!(matches!(
            Counter::new().rectangle(width, 10u64.pow(18)),
            Err(Error::Limit(boardcover::Excess::Digits(_)))
        ));
    }
    assert_eq!(Counter::new().tiles("O4".parse().unwrap()).rectangle(12, 10u64.pow(18)).unwrap().count, 1);
    assert!(modular.rectangle(300, 10u64.pow(18)).is_err());
}

#[test]
fn a_far_term_is_confirmed_by_another_recurrence() {
    let report = Counter::new()
        .modulo(10_000_000.try_into().unwrap())
        .verify(true)
        .rectangle(7, 999_999_999_999_999_999)
        .unwrap();
    assert_eq!((report.method, report.confirmed_by.unwrap().method), (Method::Recurrence, Method::Recurrence));
}

#[test]
fn a_long_rectangle_with_no_cheap_recurrence_keeps_its_orientation() {
    let counter = Counter::new().tiles(TileSet::parse("L4,domino,monomino", Orientations::Fixed).unwrap());
    let modular = counter.clone().modulo(u64::MAX.try_into().unwrap());
    assert_ne!(of_board(&counter, 6, 200), of_board(&counter, 200, 6));
    for counter in [counter, modular] {
        for (height, width) in [(6, 200), (200, 6)] {
            let report = counter.rectangle(height, width).unwrap();
            assert_ne!(report.method, Method::Recurrence);
            assert_eq!(report.count, of_board(&counter, height, width));
        }
    }
}

#[test]
fn packed_and_hashed_strips_agree() {
    for (spec, width) in [("L3", 12), ("domino", 9), ("L3,O4,monomino", 3)] {
        let terms = |engine| series(&Counter::new().tiles(spec.parse().unwrap()).engine(engine), width, 1, 60);
        assert_eq!(terms(Engine::Packed), terms(Engine::Hashed));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn series_tables_and_single_counts_agree(tiles in tile_sets(true), width in 0..6u64, step in 1..4u64, modulus in prop_oneof![Just(0), 1..100u64, any::<u64>()]) {
        let counter = Counter::new().tiles(tiles);
        let counter = modulus.try_into().map_or(counter.clone(), |modulus| counter.modulo(modulus));
        let sizes: Vec<_> = (0..=5).flat_map(|n| [(step * n, width), (width, step * n)]).collect();
        let singles: Vec<_> = sizes.iter().map(|&(height, width)| of_board(&counter, height, width)).collect();
        prop_assert_eq!(series(&counter, width, step, 5), Vec::from_iter(singles.iter().step_by(2).cloned()));
        prop_assert_eq!(counter.rectangles(&sizes).collect::<Result<Vec<_>, _>>().unwrap(), singles);
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn recurrences_hold_past_their_proof_and_give_far_terms(tiles in tile_sets(true), width in 1..4u64, step in 1..4u64, far in 200..700u64, modulus in 1..=u64::MAX) {
        prop_assume!(tiles.tiles().iter().all(|tile| tile.copies().min == 0 || tile.copies().max.is_some()));
        let counter = Counter::new().tiles(tiles);
        let big = |text: String| text.parse::<BigInt>().unwrap();
        let recurrence = counter.recurrence(width, step).unwrap();
        let terms: Vec<_> = series(&counter, width, step, 2 * recurrence.order_bound() as u64 + 9).iter().map(|term| big(term.to_string())).collect();
        let coefficients: Vec<_> = recurrence.coefficients().into_iter().map(big).collect();
        let holds = |n: usize| terms[n] == coefficients.iter().zip(terms[..n].iter().rev()).map(|(a, b)| a * b).sum::<BigInt>();
        prop_assert!((recurrence.holds_from()..terms.len()).all(holds));
        prop_assert!(recurrence.holds_from() == recurrence.order() || !holds(recurrence.holds_from() - 1));
        for counter in [counter.clone(), counter.modulo(modulus.try_into().unwrap())] {
            prop_assert_eq!(counter.rectangle(width, far).unwrap().count, of_board(&counter, width, far));
        }
    }
}

#[test]
fn a_series_that_is_wider_than_long_takes_no_strip() {
    let last_method = |width, length| {
        let (series, mut last) = (boardcover::Series::Strip { section: vec![width], step: 1 }, None);
        let keep = |_, report: boardcover::Report| {
            last = Some(report.method);
            std::ops::ControlFlow::Continue(())
        };
        Counter::new().terms(&series, length, keep).unwrap();
        last.unwrap()
    };
    assert_eq!(last_method(6, 6), boardcover::Method::Strip);
    assert_ne!(last_method(12, 6), boardcover::Method::Strip);
}
