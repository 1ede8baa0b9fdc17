//! Tries every list of tiles that one drawing could show.

use super::Settings;
use super::blocks::{Drawing, cell_marks};
use super::heading::Heading;
use super::layouts::is_cell;
use crate::drawing::{
    Fault, Layout, Reading, Sketch, Stack, has_pointers, is_pointer, list_readings, pointing_as_drawn,
};
use crate::grid::{Grid, Point};
use crate::tile::excerpt::{SpecError, falls_apart, spans_too_much};
use crate::tile::shape::Shape;
use std::collections::{BTreeMap, BTreeSet};

/// How the tiles of a drawing lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Alone,
    /// Blank columns split tiles.
    SideBySide,
    /// Blank columns split the layers of cubes.
    Layers,
    /// Each letter is a tile.
    Picture,
}

/// The tiles of one drawing.
pub struct Pieces {
    /// Each with the mark that it is drawn in, from left to right.
    pub shapes: Vec<(char, Shape)>,
    pub layout: Layout,
    pub arrangement: Arrangement,
}

pub struct Reader {
    pub settings: Settings,
    /// Whether the file has two marks with no blank between them.
    pub marks_touch: bool,
}

impl Reader {
    pub fn read(&self, drawing: &Drawing) -> Result<Pieces, SpecError> {
        self.the_only_reading(drawing).map_err(|fault| drawing.lines[fault.line].located(fault))
    }

    fn the_only_reading(&self, drawing: &Drawing) -> Result<Pieces, Fault> {
        let (stack, grid) = (drawing.stack()?, self.settings.grid);
        let marks = cell_marks(&drawing.lines);
        if marks == BTreeSet::from(['0', '1']) {
            let cause =
                "it is unclear whether 0 or 1 marks the cells, or these are coordinates: write `.` for the gaps";
            return Err(Fault::new(0, "", cause));
        } else if stack.layers > 1 && grid != Grid::Cube {
            return Err(Fault::new(0, "|", "only cubes come in layers"));
        } else if grid != Grid::Triangle && marks.len() > 1 && has_pointers(marks.iter().copied()) {
            return Err(Fault::new(0, "", "`^` and `v` draw triangles, which need --grid triangle"));
        }
        if has_pointers(marks.iter().copied())
            && let Some(&odd) = marks.iter().find(|&&mark| !is_pointer(mark))
        {
            let line = drawing.lines.iter().position(|line| line.text.contains(odd)).unwrap_or(0);
            return Err(Fault::new(
                line,
                odd,
                format!("unexpected character {odd:?} among triangles: write `.` for gaps"),
            ));
        }
        let mut attempts = Vec::new();
        for (layout, sketch) in drawing.layouts(&stack, grid, self.marks_touch)? {
            attempts.extend(self.arrangements(drawing, &stack, layout, sketch)?);
        }
        let (mut readings, mut first_fault) = (Vec::<Pieces>::new(), None);
        for attempt in attempts {
            match attempt {
                Ok(pieces) if readings.iter().any(|other| other.sorted_shapes() == pieces.sorted_shapes()) => {}
                Ok(pieces) => readings.push(pieces),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        if readings.len() > 1 {
            let readings = list_readings(&Vec::from_iter(readings.iter().map(|pieces| pieces.reading(grid))));
            return Err(Fault::new(0, "", format!("this drawing can be read in several ways; redraw it{readings}")));
        }
        readings.pop().ok_or_else(|| first_fault.expect("a drawing has a layout"))
    }

    /// The tiles of a sketch, for each thing that its blank columns could split.
    fn arrangements(
        &self,
        drawing: &Drawing,
        stack: &Stack,
        layout: Layout,
        sketch: Sketch,
    ) -> Result<Vec<Result<Pieces, Fault>>, Fault> {
        let runs = sketch.runs().len();
        let side_by_side =
            self.pieces(&sketch, stack, layout, if runs > 1 { Arrangement::SideBySide } else { Arrangement::Alone });
        let names = Heading(drawing.heading).parts(runs);
        if self.settings.grid != Grid::Cube || sketch.layers > 1 || runs < 2 || matches!(names, Some((_, true))) {
            return Ok(vec![side_by_side]);
        }
        let layers = sketch.runs_as_layers().map(|layers| self.pieces(&layers, stack, layout, Arrangement::Layers));
        let has_one_name = drawing.heading.is_some() && names.is_none() && cell_marks(&drawing.lines).len() == 1;
        match layers {
            Some(layers) if has_one_name => Ok(vec![layers]),
            None if has_one_name => {
                let cause = "drawings side by side under one name are layers, but these differ in width: put `|` \
                             between layers, or give each tile a name";
                Err(Fault::new(0, "", cause))
            }
            layers => Ok([side_by_side].into_iter().chain(layers).collect()),
        }
    }

    /// One tile for each letter of each run of columns.
    fn pieces(
        &self,
        sketch: &Sketch,
        stack: &Stack,
        layout: Layout,
        arrangement: Arrangement,
    ) -> Result<Pieces, Fault> {
        let runs = sketch.runs();
        let run_of = |column: usize| runs.partition_point(|run| run.end <= column);
        let marks = BTreeSet::from_iter(sketch.marks().map(|(_, mark)| mark).filter(|&mark| is_cell(mark)));
        let points_as_drawn = self.settings.grid == Grid::Triangle && has_pointers(marks.iter().copied());
        let has_letters = marks.len() > 1 && !points_as_drawn;
        let mut groups = BTreeMap::<(usize, char), Vec<Point>>::new();
        for (point, mark) in sketch.points().filter(|&(_, mark)| is_cell(mark)) {
            groups
                .entry((run_of(point[2] as usize), if points_as_drawn { '^' } else { mark }))
                .or_default()
                .push(point);
        }
        let filled_runs = BTreeSet::from_iter(groups.keys().map(|&(run, _)| run)).len();
        if filled_runs < runs.len().max(1) {
            return Err(Fault::new(0, "", "this drawing has no cell: a tile's own cells are `#`"));
        }
        let filled_layers =
            BTreeSet::from_iter(sketch.points().map(|([layer, _, column], _)| (run_of(column as usize), layer)));
        if runs.len() > 1 && filled_layers.len() < runs.len() * sketch.layers {
            return Err(Fault::new(0, "", "these layers do not line up: write `.` for each gap, and no blank"));
        }
        let arrangement = match arrangement {
            Arrangement::Alone | Arrangement::SideBySide if groups.len() > filled_runs => Arrangement::Picture,
            _ => arrangement,
        };
        let mut shapes = Vec::new();
        for ((run, mark), mut points) in groups {
            if points_as_drawn {
                let alone = sketch.rearranged(|(_, column), _| runs[run].contains(&column).then_some(column));
                let pointed = pointing_as_drawn(&alone, stack, is_cell)?.unwrap_or(alone);
                points = pointed.points().filter(|&(_, mark)| is_cell(mark)).map(|(point, _)| point).collect();
            }
            let line = stack.rows.iter().position(|row| row.contains(mark)).map_or(0, |row| stack.lines[row]);
            let shape = self.checked(Shape::new(self.settings.grid, points), has_letters.then_some(mark));
            shapes.push((mark, shape.map_err(|cause| Fault::new(line, "", cause))?));
        }
        Ok(Pieces { shapes, layout, arrangement })
    }

    /// The shape, if it can be a tile. It has a `letter` if its drawing has several.
    fn checked(&self, shape: Shape, letter: Option<char>) -> Result<Shape, String> {
        let Settings { grid, allows_disconnected, longest_side } = self.settings;
        match letter {
            _ if shape.extent().iter().any(|&side| side > longest_side) => Err(spans_too_much()),
            Some(mark) if !mark.is_alphanumeric() => {
                Err(format!("in a picture each letter is one tile, and {mark:?} is no letter: write `.` for gaps"))
            }
            _ if !allows_disconnected && !shape.is_connected(grid) => Err(falls_apart(&shape, grid)),
            _ => Ok(shape),
        }
    }
}

impl Pieces {
    fn sorted_shapes(&self) -> Vec<&Shape> {
        let mut shapes = Vec::from_iter(self.shapes.iter().map(|(_, shape)| shape));
        shapes.sort_unstable();
        shapes
    }

    fn reading(&self, grid: Grid) -> Reading {
        let picked_by = match (self.arrangement, self.layout) {
            (Arrangement::Layers, _) => "with `|` between the layers",
            (_, Layout::Staggered) => "with a blank between every two hexagons",
            (_, Layout::Spaced) => "with no blanks between the cells",
            (Arrangement::Alone, _) => "with `.` for each gap",
            _ => "with blank lines between the tiles",
        };
        let pictures = Vec::from_iter(self.shapes.iter().map(|(_, shape)| shape.picture(grid)));
        Reading { picked_by: picked_by.into(), picture: pictures.join("\n") }
    }
}
