//! One function for each question. `boardcover/__init__.py` names their arguments and results.

use super::board::PyBoard;
use super::convert::{answer, input_error, int, named};
use super::cover::PyCover;
use super::exact_cover::PyExactCover;
use super::given::{Entry, Given};
use super::options::Options;
use super::tiles::{self, NamedCells};
use crate::parts::{self, CheckpointError, Part};
use crate::{Answer, Case, Counter, Feed, Grid, Report, Selection, Series, Solution, Uniqueness};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::ControlFlow::{self, Continue};
use std::time::Duration;

type Object<'py> = Bound<'py, PyAny>;

fn answers(python: Python<'_>, reports: Vec<crate::Result<Report>>) -> PyResult<Vec<Object<'_>>> {
    reports.into_iter().map(|report| answer(python, &report?)).collect()
}

/// The boards of a batch, and its options. A grid that the first board knows holds for all.
fn batch(boards: &[Object], keywords: &Bound<PyDict>) -> PyResult<(Vec<Given>, Options)> {
    let options = Options::new(keywords, boards.first().and_then(PyBoard::own_grid))?;
    let given = |board: &Object| match PyBoard::own_grid(board) {
        Some(grid) if grid != options.grid() && grid != Grid::Cube => {
            Err(input_error("the boards of a batch must share one grid"))
        }
        _ => Given::new(board, &options),
    };
    Ok((boards.iter().map(given).collect::<PyResult<_>>()?, options))
}

/// The entries of a batch that takes no case of BOARDCOVER2.
fn plain_entries(given: Vec<Given>) -> PyResult<Vec<Entry>> {
    given.into_iter().map(|given| given.into_entry(false)).collect()
}

fn feed(entries: Vec<Entry>) -> impl FnOnce(&Feed) {
    |feed| _ = entries.into_iter().try_for_each(|entry| entry.push_to(feed))
}

fn keep<T: Clone + Send>(kept: &mut Vec<crate::Result<T>>) -> impl FnMut(&[Answer<T>]) -> ControlFlow<()> + Send {
    |answers| {
        kept.extend(answers.iter().map(|answer| answer.report.clone()));
        // The first error is raised, so the answers after it are of no use.
        if answers.iter().all(|answer| answer.report.is_ok()) { Continue(()) } else { ControlFlow::Break(()) }
    }
}

#[pyfunction]
pub fn count<'py>(python: Python<'py>, board: &Object, keywords: &Bound<PyDict>) -> PyResult<Object<'py>> {
    let (given, Options { counter, watch, .. }) = Given::with_options(board, keywords)?;
    let subject = given.subject()?;
    let quick = counter.quick_report(subject);
    answer(python, &quick.map_or_else(|| PyResult::Ok(watch.run(python, || counter.report_on(subject))??), Ok)?)
}

#[pyfunction]
pub fn count_many<'py>(
    python: Python<'py>,
    boards: Vec<Object>,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<Object<'py>>> {
    let ((given, options), mut reports) = (batch(&boards, keywords)?, Vec::new());
    let cases = plain_entries(given)?;
    options.watch.run(python, || options.counter.batch(feed(cases), keep(&mut reports)))?;
    answers(python, reports)
}

/// The texts of all parts, which are kept in `folder`; or with no folder, that of one `part` of so many.
#[pyfunction]
pub fn count_in_parts(
    python: Python,
    boards: Vec<Object>,
    part: (usize, usize),
    folder: Option<std::path::PathBuf>,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<String>> {
    let (given, Options { counter, watch, .. }) = batch(&boards, keywords)?;
    let subjects = given.iter().map(Given::subject).collect::<PyResult<Vec<_>>>()?;
    // Planning is no share of the parts.
    watch.enter_stage(0, usize::MAX);
    let parts = watch.run(python, || {
        let split = counter.split(&subjects, folder.is_none().then_some(part.1), serde_json::Value::Null)?;
        match folder {
            Some(folder) => split.run_all(&folder, |done| watch.enter_stage(done, split.parts())),
            None => {
                watch.enter_stage(0, 1);
                Ok(vec![split.run(part.0)?])
            }
        }
    })?;
    let raise = |error| match error {
        CheckpointError::Count(error) => PyErr::from(error),
        CheckpointError::Io(_, error) => error.into(),
    };
    Ok(parts.map_err(raise)?.iter().map(Part::to_json).collect())
}

#[pyfunction]
pub fn merge(python: Python<'_>, texts: Vec<String>) -> PyResult<Vec<Object<'_>>> {
    let part = |(index, text): (usize, &String)| {
        Part::from_json(text).map_err(|error| input_error(format!("part at index {index}: {error}")))
    };
    answers(
        python,
        parts::merge(&texts.iter().enumerate().map(part).collect::<PyResult<Vec<_>>>()?).map_err(input_error)?,
    )
}

/// The method, the route, the widest frontier, the seconds, the bytes and the parts.
type Explained = (String, String, usize, Option<f64>, Option<u64>, Option<usize>);

#[pyfunction]
pub fn explain(python: Python, board: &Object, keywords: &Bound<PyDict>) -> PyResult<Explained> {
    let (given, options) = Given::with_options(board, keywords)?;
    let subject = given.subject()?;
    let plan = options.watch.run(python, || options.counter.explain(subject))??;
    Ok((plan.method.to_string(), plan.strategy, plan.frontier, plan.seconds, plan.bytes, plan.parts))
}

#[pyfunction]
pub fn series<'py>(
    python: Python<'py>,
    section: Vec<u64>,
    shape: Option<&str>,
    step: u64,
    length: u64,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<Object<'py>>> {
    let (options, mut reports) = (Options::new(keywords, None)?, Vec::new());
    let series = shape.map_or(Ok(Series::Strip { section, step }), |shape| named(shape).map(Series::Figure))?;
    let keep = |_, report| {
        reports.push(Ok(report));
        Continue(())
    };
    options.watch.run(python, || options.counter.terms(&series, length, keep))??;
    answers(python, reports)
}

#[pyfunction]
pub fn table<'py>(python: Python<'py>, sizes: Vec<(u64, u64)>, keywords: &Bound<PyDict>) -> PyResult<Vec<Object<'py>>> {
    let options = Options::new(keywords, None)?;
    let reports = options.watch.run(python, || options.counter.table(&sizes).collect::<crate::Result<Vec<_>>>())??;
    reports.iter().map(|report| answer(python, report)).collect()
}

/// The coefficients, the initial terms, the formula and the generating function.
#[pyfunction]
pub fn recurrence<'py>(
    python: Python<'py>,
    section: Vec<u64>,
    step: u64,
    keywords: &Bound<PyDict>,
) -> PyResult<(Vec<Object<'py>>, Vec<Object<'py>>, String, String)> {
    let options = Options::new(keywords, None)?;
    let found = options.watch.run(python, || options.counter.recurrence(&section[..], step))??;
    let signed = |text: &String| {
        let size = int(python, &text.trim_start_matches('-').parse().map_err(input_error)?)?;
        if text.starts_with('-') { size.neg() } else { Ok(size) }
    };
    let coefficients = found.coefficients().iter().map(signed).collect::<PyResult<_>>()?;
    let terms = found.initial_terms().iter().map(|term| int(python, term)).collect::<PyResult<_>>()?;
    Ok((coefficients, terms, found.to_string(), found.generating_function()))
}

/// Whether a second cover is wanted, the seed, and the time limit.
type Search = (bool, u64, Option<f64>);

fn searcher(options: &Options, (unique, seed, time_limit): Search) -> PyResult<Counter> {
    let time_limit = time_limit.map(Duration::try_from_secs_f64).transpose().map_err(input_error)?;
    Ok(options.counter.clone().unique(unique).seed(seed).time_limit(time_limit))
}

/// The status, a cover, the reason for none, whether the cover is unique, and a second.
type Verdict<T> = (&'static str, Option<T>, Option<String>, Option<bool>, Option<T>);

#[pyfunction]
pub fn solve_many(
    python: Python,
    boards: Vec<Object>,
    search: Search,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<Verdict<PyCover>>> {
    let (given, options) = batch(&boards, keywords)?;
    let (cases, counter, mut solutions) = (plain_entries(given)?, searcher(&options, search)?, Vec::new());
    options
        .watch
        .run(python, || counter.each(|counter, board, _| counter.solve(board), feed(cases), keep(&mut solutions)))?;
    let verdict = |solution| {
        let of = |cover| Some(PyCover { cover });
        match solution {
            Solution::Covered { cover, uniqueness: Some(Uniqueness::Second(second)), .. } => {
                ("covered", of(cover), None, Some(false), of(second))
            }
            Solution::Covered { cover, uniqueness, .. } => {
                ("covered", of(cover), None, matches!(uniqueness, Some(Uniqueness::Unique)).then_some(true), None)
            }
            Solution::Impossible(proof) => ("impossible", None, Some(proof.to_string()), None, None),
            Solution::Unknown => ("unknown", None, None, None, None),
        }
    };
    solutions.into_iter().map(|solution| Ok(verdict(solution?))).collect()
}

#[pyfunction]
pub fn select(
    python: Python,
    problem: &PyExactCover,
    search: Search,
    keywords: &Bound<PyDict>,
) -> PyResult<Verdict<Vec<Vec<String>>>> {
    let options = Options::new(keywords, None)?;
    let (counter, (unique, ..)) = (searcher(&options, search)?, search);
    let items = |chosen: Vec<usize>| {
        chosen.into_iter().map(|option| problem.0.option(option).map(String::from).collect()).collect()
    };
    Ok(match options.watch.run(python, || counter.select(&problem.0))?? {
        Selection::Covered { options, second } => {
            ("covered", Some(items(options)), None, unique.then_some(second.is_none()), second.map(items))
        }
        Selection::Impossible => ("impossible", None, Some(crate::Proof::Search.to_string()), None, None),
        Selection::Unknown => ("unknown", None, None, None, None),
    })
}

/// The number of tiles, the number of ways, and a packing.
type Packed<'py> = (usize, Option<Object<'py>>, Option<PyCover>);

#[pyfunction]
pub fn pack_many<'py>(
    python: Python<'py>,
    boards: Vec<Object>,
    ways: bool,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<Packed<'py>>> {
    let ((given, options), mut packings) = (batch(&boards, keywords)?, Vec::new());
    let cases = given.into_iter().map(|given| given.into_entry(true)).collect::<PyResult<Vec<_>>>()?;
    if options.names_tiles && cases.iter().any(|entry| matches!(entry, Entry::Case(Case { tile: Some(_), .. }))) {
        return Err(input_error("a case of BOARDCOVER2 has its own tile, so the options for tiles do not apply"));
    }
    let counter = options.counter.ways(ways);
    options
        .watch
        .run(python, || counter.each(|counter, board, _| counter.pack(board), feed(cases), keep(&mut packings)))?;
    let packed = |packing: crate::Packing| {
        let ways = packing.ways.map(|ways| int(python, &ways)).transpose()?;
        Ok((packing.tiles, ways, packing.cover.map(|cover| PyCover { cover })))
    };
    packings.into_iter().map(|packing| packed(packing?)).collect()
}

#[pyfunction]
pub fn export(python: Python, board: &Object, keywords: &Bound<PyDict>) -> PyResult<PyExactCover> {
    let (given, options) = Given::with_options(board, keywords)?;
    let board = given.into_board()?;
    Ok(PyExactCover(options.watch.run(python, || options.counter.export(&board))??.into()))
}

#[pyfunction]
pub fn list_tiles<'py>(python: Python<'py>, keywords: &Bound<PyDict>) -> PyResult<Vec<NamedCells<'py>>> {
    let options = Options::new(keywords, None)?;
    if options.counter.tile_set().depends_on_board() {
        return Err(input_error("a family such as `squares` is all that fit a board, so it has no list of its own"));
    }
    tiles::list(python, options.counter.tile_set())
}
