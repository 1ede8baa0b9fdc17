//! Options that do not apply, time limits, and errors that can be matched on.

use boardcover::{Board, Counter, Engine, Error, ExactCover, Misuse, Result, Selection, Solution};
use std::ops::ControlFlow::Continue;
use std::time::Duration;

#[test]
fn an_option_that_does_not_apply_is_an_error() {
    let options = [
        ("mod", Counter::new().modulo(7.try_into().unwrap())),
        ("by", Counter::new().by("all")),
        ("engine", Counter::new().engine(Engine::Hashed)),
        ("distinct", Counter::new().distinct(true)),
        ("verify", Counter::new().verify(true)),
        ("unique", Counter::new().unique(true)),
        ("ways", Counter::new().ways(true)),
        ("seed", Counter::new().seed(1)),
    ];
    let board = &Board::open(2, 3).unwrap();
    let of_counts = "mod by engine distinct verify";
    type Ask<'a> = &'a dyn Fn(&Counter) -> Result<()>;
    let questions: [(&str, Ask); 10] = [
        (of_counts, &|it| it.count(board).map(drop)),
        (of_counts, &|it| it.series(2, 3, 4, |_, _| Continue(()))),
        (of_counts, &|it| it.rectangles(&[(2, 3), (2, 6)]).try_for_each(|count| count.map(drop))),
        ("engine verify", &|it| it.recurrence(2, 3).map(drop)),
        ("mod by engine distinct", &|it| it.explain(board).map(drop)),
        ("mod by engine distinct", &|it| it.split(&[board.into()], None, serde_json::Value::Null).map(drop)),
        ("verify", &|it| it.covers(board).map(drop)),
        ("verify unique seed", &|it| it.solve(board).map(drop)),
        ("verify ways", &|it| it.pack(board).map(drop)),
        ("", &|it| it.export(board).map(drop)),
    ];
    for (number, (taken, ask)) in questions.into_iter().enumerate() {
        for (name, counter) in &options {
            match ask(counter) {
                Err(Error::Unsupported(Misuse::Inapplicable { option, .. })) if !taken.contains(name) => {
                    assert_eq!(option, *name)
                }
                outcome => assert!(outcome.is_ok() && taken.contains(name), "question {number}, {name}: {outcome:?}"),
            }
        }
    }
}

#[test]
fn a_time_limit_has_its_own_error() {
    let (hasty, board) = (Counter::new().time_limit(Duration::ZERO), Board::open(24, 25).unwrap());
    assert_eq!(hasty.count(&board), Err(Error::Deadline));
    assert!(matches!(hasty.solve(&board), Ok(Solution::Unknown)));
    assert_eq!(hasty.select(&Counter::new().export(&board).unwrap()), Ok(Selection::Unknown));
}

#[test]
fn a_built_problem_is_the_one_of_its_text() {
    let builder = ExactCover::builder().optional_items(["c"]).items(["a", "b"]).option(["c", "a"]).option(["b"]);
    assert_eq!(builder.clone().build().unwrap().to_string(), "a b | c\nc a\nb\n");
    let faulty = [
        (builder.clone().option(["d"]), "d"),
        (builder.clone().option(["a", "a"]), "a"),
        (builder.clone().items(["c"]), "c"),
        (builder.clone().items(["x y"]), "x y"),
        (builder.items(["|"]), "|"),
    ];
    for (builder, culprit) in faulty {
        assert!(matches!(builder.build(), Err(Error::Unsupported(Misuse::Item { name, .. })) if name == culprit));
    }
}
