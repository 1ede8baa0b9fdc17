//! Keyword options, which keep the command's names.

use super::convert::{input_error, named};
use super::watch::Watch;
use crate::cli::values;
use crate::{Counter, Grid, Orientations, TileSet};
use hashbrown::HashMap;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::{Arc, Mutex};

const MOST_CACHED: usize = 64;

/// The counters of this process, by their tiles. They share one pool and one budget.
struct Cache {
    process: u32,
    base: Counter,
    by_tiles: HashMap<(Option<String>, Option<Grid>, u8), Counter>,
}

/// It is locked only under the GIL, so a fork never finds it locked.
static CACHE: Mutex<Option<Cache>> = Mutex::new(None);

pub struct Options {
    pub counter: Counter,
    pub watch: Arc<Watch>,
    /// The characters that are the cells of a drawing.
    pub cells: Option<String>,
}

fn counter_for(spec: Option<String>, grid: Option<Grid>, rule: Orientations) -> PyResult<Counter> {
    let mut cache = CACHE.lock().expect("no holder panics");
    // A child of a fork has none of its parent's threads, and must not wait for them to end.
    std::mem::forget(cache.take_if(|cache| cache.process != std::process::id()));
    let cache = cache.get_or_insert_with(|| Cache {
        process: std::process::id(),
        base: Counter::new(),
        by_tiles: HashMap::new(),
    });
    let key = (spec, grid, rule as u8);
    if let Some(counter) = cache.by_tiles.get(&key) {
        return Ok(counter.clone());
    }
    let counter = cache.base.clone().tiles(TileSet::from_options(key.0.as_deref(), grid, rule).map_err(input_error)?);
    // A file may change.
    if !key.0.as_ref().is_some_and(|spec| spec.contains('@')) {
        if cache.by_tiles.len() == MOST_CACHED {
            cache.by_tiles.clear();
        }
        cache.by_tiles.insert(key, counter.clone());
    }
    Ok(counter)
}

impl Options {
    /// `grid` is that of the board, if it knows its own.
    pub fn new(keywords: &Bound<PyDict>, mut grid: Option<Grid>) -> PyResult<Self> {
        let given = keywords.iter().filter(|(_, value)| !value.is_none());
        let given = given.map(|(name, value)| Ok((name.extract::<String>()?, value))).collect::<PyResult<Vec<_>>>()?;
        let (mut spec, mut rule, mut cells, mut callback) = (None, Orientations::default(), None, None);
        for (name, value) in &given {
            match name.as_str() {
                "tiles" => spec = Some(value.extract()?),
                "grid" => grid = Some(named(value.extract()?)?),
                "orientations" => rule = named(value.extract()?)?,
                "cells" => cells = Some(value.extract()?),
                "progress" => callback = Some(value.clone().unbind()),
                _ => {}
            }
        }
        let watch = Arc::new(Watch::new(callback));
        let mut counter = counter_for(spec, grid, rule)?.monitor(watch.clone());
        for (name, value) in &given {
            counter = match name.as_str() {
                "tiles" | "grid" | "orientations" | "cells" | "progress" => counter,
                "mod" => counter.modulo(values::modulus(&value.to_string()).map_err(input_error)?),
                "memory" => counter.memory(values::memory(&value.to_string()).map_err(input_error)?),
                "threads" => counter.threads(value.extract()?),
                "distinct" => counter.distinct(value.extract()?),
                "verify" => counter.verify(value.extract()?),
                "gaps" => counter.gaps(value.extract()?),
                "tatami" => counter.tatami(value.extract()?),
                "by" => counter.by(value.extract()?),
                "wrap" => counter.wrap(named(value.extract()?)?),
                "engine" => counter.engine(named(value.extract()?)?),
                _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument {name:?}"))),
            };
        }
        Ok(Self { counter, watch, cells })
    }

    pub fn grid(&self) -> Grid {
        self.counter.tile_set().grid()
    }
}
