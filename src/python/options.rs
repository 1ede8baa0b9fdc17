//! Keyword options, which keep the command's names.

use super::convert::{input_error, named, number_text};
use super::tiles;
use super::watch::Watch;
use crate::cli::values;
use crate::{Counter, Grid, Layout, Reader, TileReader};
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
    by_tiles: HashMap<(Option<String>, TileReader), Counter>,
}

/// It is locked only under the GIL, so a fork never finds it locked.
static CACHE: Mutex<Option<Cache>> = Mutex::new(None);

pub struct Options {
    pub counter: Counter,
    pub watch: Arc<Watch>,
    pub drawing: Drawing,
    pub tile_reader: TileReader,
    /// Whether `tiles` or `orientations` was given.
    pub names_tiles: bool,
}

/// How the text of a board is read.
#[derive(Default)]
pub struct Drawing {
    pub cells: Option<String>,
    layout: Option<Layout>,
    placed: bool,
}

impl Drawing {
    pub fn reader<'a>(&self, text: &'a str, counter: &Counter) -> Reader<&'a [u8]> {
        let mut reader = counter.reader(text.as_bytes()).placed(self.placed);
        if let Some(cells) = &self.cells {
            reader = reader.cells(cells);
        }
        if let Some(layout) = self.layout {
            reader = reader.layout(layout);
        }
        reader
    }
}

fn counter_for(spec: Option<String>, reader: TileReader) -> PyResult<Counter> {
    let mut cache = CACHE.lock().expect("no holder panics");
    // A child of a fork has none of its parent's threads, and must not wait for them to end.
    std::mem::forget(cache.take_if(|cache| cache.process != std::process::id()));
    let cache = cache.get_or_insert_with(|| Cache {
        process: std::process::id(),
        base: Counter::new(),
        by_tiles: HashMap::new(),
    });
    let key = (spec, reader);
    if let Some(counter) = cache.by_tiles.get(&key) {
        return Ok(counter.clone());
    }
    let tiles = key.0.as_deref().map_or_else(|| Ok(reader.usual()), |spec| reader.spec(spec));
    let counter = cache.base.clone().tiles(tiles.map_err(input_error)?);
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
    pub fn new(keywords: &Bound<PyDict>, grid: Option<Grid>) -> PyResult<Self> {
        let mut tile_reader = grid.map_or(TileReader::new(), |grid| TileReader::new().grid(grid));
        let (mut tiles, mut drawing, mut callback, mut others) = (None, Drawing::default(), None, Vec::new());
        let mut names_tiles = false;
        for (name, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
            let name = name.extract::<String>()?;
            names_tiles |= name == "tiles" || name == "orientations";
            match name.as_str() {
                "tiles" => tiles = Some(value),
                "grid" => tile_reader = tile_reader.grid(named(value.extract()?)?),
                "orientations" => tile_reader = tile_reader.orientations(named(value.extract()?)?),
                "disconnected" => tile_reader = tile_reader.disconnected(value.extract()?),
                "cells" => drawing.cells = Some(value.extract()?),
                "layout" => drawing.layout = Some(named(value.extract()?)?),
                "placed" => drawing.placed = value.extract()?,
                "progress" => callback = Some(value.unbind()),
                _ => others.push((name, value)),
            }
        }
        let counter = match tiles.map(|tiles| tiles.extract::<String>().map_err(|_| tiles)).transpose() {
            Ok(spec) => counter_for(spec, tile_reader)?,
            Err(cells) => counter_for(None, tile_reader)?.tiles(tiles::of_cells(&cells, tile_reader)?),
        };
        let watch = Arc::new(Watch::new(callback));
        let mut counter = counter.monitor(watch.clone());
        for (name, value) in &others {
            counter = match name.as_str() {
                "mod" => counter.modulo(values::modulus(&number_text(value)?).map_err(input_error)?),
                "memory" => counter.memory(values::memory(&number_text(value)?).map_err(input_error)?),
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
        Ok(Self { counter, watch, drawing, tile_reader, names_tiles })
    }

    pub fn grid(&self) -> Grid {
        self.counter.tile_set().grid()
    }
}
