//! Reads the `.xmpuzzle` files of BurrTools: XML, most often compressed by gzip.

use super::{Kit, fault};
use crate::board::{Board, ReadError};
use crate::grid::{Extent, Grid, point_at};
use crate::tile::{Copies, ListedTile, TileReader};
use flate2::read::MultiGzDecoder;
use roxmltree::{Document, Node};
use std::io::{self, Read};

/// The most bytes of XML. Stored solutions can take far more, and BurrTools can delete them.
const MAX_BYTES: u64 = 100_000_000;
/// The bytes that parsing takes for each byte of XML.
const PARSED_BYTES: u64 = 12;
const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// The grids that BurrTools numbers from 1.
const OTHER_GRIDS: [&str; 4] = ["triangular prisms", "spheres", "rhombic tetrahedra", "tetrahedra and octahedra"];

/// A shape as BurrTools stores it: `#` for a cube, `+` for an optional one and `_` for none.
struct Voxels {
    extent: Extent,
    marks: Vec<u8>,
}

impl Kit {
    /// The problems of a BurrTools file, with their optional cells and their ranges of copies.
    /// Reading takes at most about `memory` bytes.
    ///
    /// Only assemblies are counted: whether they can be taken apart plays no part.
    ///
    /// # Errors
    /// A [`ReadError`] that names the cause, also for colours and for other grids than cubes.
    pub fn from_burrtools(source: impl Read, reader: TileReader, memory: u64) -> Result<Vec<Self>, ReadError> {
        let text = unpacked(source, memory)?;
        let document = Document::parse(&text).map_err(|error| {
            let line = error.pos().row;
            fault(format!("this is not a file of BurrTools: {error}"), line.into(), line_of(&text, line))
        })?;
        let root = document.root_element();
        if !root.has_tag_name("puzzle") {
            return Err(fault_at(root, "this is not a file of BurrTools, which starts with <puzzle>"));
        }
        for grid in children(root, "gridType") {
            if let Some(other) = number(grid, "type")?.checked_sub(1) {
                let name = OTHER_GRIDS.get(other as usize).unwrap_or(&"an unknown kind");
                return Err(fault_at(grid, format!("this puzzle's grid is of {name}, and only cubes are read")));
            }
        }
        let shapes = Vec::from_iter(children(root, "shapes").flat_map(|shapes| children(shapes, "voxel")));
        let problems = children(root, "problems").flat_map(|problems| children(problems, "problem"));
        let kits = problems.map(|problem| kit(problem, &shapes, reader)).collect::<Result<Vec<_>, _>>()?;
        if kits.is_empty() {
            return Err(fault_at(root, "this file has no problem: in BurrTools, choose a result and its pieces"));
        }
        Ok(kits)
    }
}

fn unpacked(mut source: impl Read, memory: u64) -> io::Result<String> {
    let (mut head, mut bytes) = (Vec::new(), Vec::new());
    source.by_ref().take(2).read_to_end(&mut head)?;
    let whole = head.as_slice().chain(source);
    let unpacked: Box<dyn Read> =
        if head == GZIP_MARK { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) };
    let most = MAX_BYTES.min(memory / PARSED_BYTES);
    if unpacked.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let cause =
            format!("it has more than the {most} bytes of XML that fit; delete its stored solutions in BurrTools");
        return Err(io::Error::new(io::ErrorKind::OutOfMemory, cause));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn kit(problem: Node, shapes: &[Node], reader: TileReader) -> Result<Kit, ReadError> {
    let shape = |node: Node| {
        let id = number(node, "id")?;
        shapes.get(id as usize).map(|shape| (id, *shape)).ok_or_else(|| fault_at(node, "no shape has this id"))
    };
    let result = children(problem, "result").next().ok_or_else(|| fault_at(problem, "this problem has no result"))?;
    let (_, result) = shape(result)?;
    let board = Voxels::of(result)?.board().map_err(|error| fault_at(result, error.to_string()))?;
    let mut tiles = Vec::new();
    for entry in children(problem, "shapes").flat_map(|shapes| children(shapes, "shape")) {
        let (id, node) = shape(entry)?;
        let voxels = Voxels::of(node)?;
        if voxels.marks.contains(&b'+') {
            return Err(fault_at(node, "this piece has optional cubes, which only a result may have"));
        }
        let [min, max] = if entry.has_attribute("count") { ["count"; 2] } else { ["min", "max"] };
        let copies = Copies { min: number(entry, min)?, max: Some(number(entry, max)?) };
        let name = node.attribute("name").filter(|name| !name.is_empty()).map_or(format!("S{}", id + 1), String::from);
        let [.., width] = voxels.extent;
        let cubes = (0..voxels.marks.len()).filter(|&index| voxels.marks[index] == b'#');
        let points = cubes.map(|index| point_at((index / width, index % width), voxels.extent)).collect();
        tiles.push(ListedTile { name: Some(name), points, copies });
    }
    let has_ranges = tiles.iter().any(|tile| tile.copies.max != Some(tile.copies.min));
    if has_ranges && problem.has_attribute("maxHoles") && number(problem, "maxHoles")? < board.optional_area() as u64 {
        return Err(fault_at(problem, "this problem limits its holes, which is not read: clear that limit"));
    }
    let tiles = reader.grid(Grid::Cube).listed(tiles).map_err(|error| fault_at(problem, error.fault.cause))?;
    Ok(Kit { board, tiles, note: None })
}

impl Voxels {
    fn of(node: Node) -> Result<Self, ReadError> {
        let [z, y, x] = ["z", "y", "x"].map(|axis| number(node, axis).map(|side| side.min(1 << 31) as usize));
        let extent = [z?, y?, x?];
        let marks = Vec::from_iter(node.text().unwrap_or("").bytes().filter(|byte| !byte.is_ascii_whitespace()));
        if marks.iter().any(u8::is_ascii_digit) {
            Err(fault_at(node, "this shape has colours, which are not read: remove them in BurrTools"))
        } else if !marks.iter().all(|mark| b"#+_".contains(mark)) {
            Err(fault_at(node, "a shape is written in `#`, `+` and `_`"))
        } else if marks.is_empty() || extent.iter().fold(1usize, |all, &side| all.saturating_mul(side)) != marks.len() {
            Err(fault_at(node, "this shape does not have one mark for each of its x × y × z cubes"))
        } else {
            Ok(Self { extent, marks })
        }
    }

    fn board(&self) -> crate::error::Result<Board> {
        let [layers, height, width] = self.extent;
        let mark = |row: usize, column: usize| self.marks[row * width + column];
        let board = Board::from_fn(layers * height, width, |row, column| mark(row, column) != b'_')?;
        board.with_optional(|row, column| mark(row, column) == b'+').in_layers(layers)
    }
}

fn children<'a, 'text>(node: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn number(node: Node, attribute: &str) -> Result<u64, ReadError> {
    let number = node.attribute(attribute).and_then(|text| text.trim().parse().ok());
    number.ok_or_else(|| fault_at(node, format!("expected a whole number as its `{attribute}`")))
}

fn line_of(text: &str, line: u32) -> &str {
    text.lines().nth(line.saturating_sub(1) as usize).unwrap_or("")
}

fn fault_at(node: Node, cause: impl Into<String>) -> ReadError {
    let (document, start) = (node.document(), node.range().start);
    fault(cause, document.text_pos_at(start).row.into(), line_of(&document.input_text()[start..], 1))
}
