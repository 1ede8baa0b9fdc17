//! What an explanation says. How long it takes is for the benchmark "random".

use boardcover::{Board, Counter, Engine, Method, Question, Search, Series};

fn counter(spec: &str) -> Counter {
    Counter::new().tiles(spec.parse().unwrap())
}

#[test]
fn every_question_names_its_route() {
    let (small, wide) = (Board::open(4, 6).unwrap(), Board::open(9, 9).unwrap());
    let (series, section) = (Series::Strip { section: vec![4], step: 3 }, 4.into());
    let questions = [
        (Question::Count((&small).into()), Method::Quick),
        (Question::Covers((&small).into()), Method::Quick),
        (Question::Solve((&small).into()), Method::Search(Search::Complete)),
        (Question::Pack((&wide).into()), Counter::new().pack(&wide).unwrap().method),
        (Question::Series(&series, 10), Method::Strip),
        (Question::Table(&[(4, 6), (4, 9)]), Method::Strip),
        (Question::Recurrence(&section, 3), Method::Recurrence),
    ];
    for (question, method) in questions {
        assert_eq!(Counter::new().explain(question).unwrap().method, method, "{question:?}");
    }
}

#[test]
fn what_cannot_be_told_is_not() {
    // Each of these would run for minutes, or outgrow the memory.
    let plain = Counter::new().engine(Engine::Plain).explain(&Board::open(30, 30).unwrap()).unwrap();
    assert_eq!((plain.method, plain.seconds, plain.bytes), (Method::Plain, None, None));
    assert_eq!(counter("rectangles:0-1").explain(&Board::open(8, 8).unwrap()).unwrap().bytes, None);
}
