//! The lines between cells: hairlines, walls, and the dashes just inside a cage.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexMap;

use super::frame::{Frame, Shape};
use crate::report::picture::canvas::Region;
use crate::report::picture::drawing::{BOARD_WALL, Drawing, INK, TABLE_WALL};
use crate::report::picture::panel::Panel;
use crate::report::picture::tiling::{Point, sides};

pub const CAGE_INSET: usize = 4;

pub fn draw(panel: &Panel, frame: &Frame, drawing: &mut Drawing) {
    match &frame.shape {
        Shape::Squares { xs, ys } => draw_squares(panel, xs, ys, drawing),
        Shape::Tiles { .. } => draw_tiles(panel, frame, drawing),
    }
    drawing.dashes(&cages(panel, frame));
}

fn draw_squares(panel: &Panel, xs: &[usize], ys: &[usize], drawing: &mut Drawing) {
    let [hairlines, walls] = [false, true].map(|is_wall| {
        let wanted = |wall: bool, row, column| match is_wall {
            true => wall,
            false => !wall && panel.region(row, column) != Region::Outside,
        };
        let mut path = String::new();
        for (row, y) in ys.iter().enumerate() {
            let has_line = |column| wanted(panel.wall_above(row, column), row, column);
            for (start, end) in runs(panel.width, has_line) {
                let _ = write!(path, "M{} {y}H{}", xs[start], xs[end]);
            }
        }
        for (column, x) in xs.iter().enumerate() {
            let has_line = |row| wanted(panel.wall_left(row, column), row, column);
            for (start, end) in runs(panel.height(), has_line) {
                let _ = write!(path, "M{x} {}V{}", ys[start], ys[end]);
            }
        }
        path
    });
    drawing.hairlines(&hairlines);
    drawing.walls(
        &walls,
        if panel.is_table {
            TABLE_WALL
        } else {
            BOARD_WALL
        },
    );
}

/// The stretches of `0..len` on which `holds` is true, as their starts and ends.
fn runs(len: usize, holds: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = (next..len).find(|&at| holds(at))?;
        next = (start..len).find(|&at| !holds(at)).unwrap_or(len);
        Some((start, next))
    })
}

fn draw_tiles(panel: &Panel, frame: &Frame, drawing: &mut Drawing) {
    let mut hairlines = String::new();
    let mut walls = String::new();
    for (ends, edge) in panel.edges() {
        let [[x, y], [to_x, to_y]] = ends.map(|end| frame.on_page(end));
        let path = if edge.is_wall() {
            &mut walls
        } else {
            &mut hairlines
        };
        let _ = write!(path, "M{x} {y}L{to_x} {to_y}");
    }
    drawing.hairlines(&hairlines);
    drawing.strokes(&walls, INK, BOARD_WALL);
}

/// Two cells run along the side that they share in opposite ways. The other sides are the rim.
fn cages(panel: &Panel, frame: &Frame) -> String {
    let mut rims = IndexMap::<Region, BTreeSet<[Point; 2]>>::new();
    for (cell, square) in panel.board().filter(|(_, it)| it.cage.is_enclosed()) {
        let rim = rims.entry(square.cage).or_default();
        for [from, to] in sides(&frame.corners(cell)) {
            if !rim.remove(&[to, from]) {
                rim.insert([from, to]);
            }
        }
    }
    let mut path = String::new();
    for rim in rims.values_mut() {
        while let Some(ring) = take_ring(rim) {
            for (at, &corner) in ring.iter().enumerate() {
                let before = ring[(at + ring.len() - 1) % ring.len()];
                let [x, y] = inset(before, corner, ring[(at + 1) % ring.len()]);
                let _ = write!(path, "{}{x:.1} {y:.1}", if at == 0 { 'M' } else { 'L' });
            }
            path.push('z');
        }
    }
    path
}

/// Follows sides until it is back at the start. Where a cage touches itself at a corner, the
/// sharpest turn to the right stays with the same cell.
fn take_ring(rim: &mut BTreeSet<[Point; 2]>) -> Option<Vec<Point>> {
    let [start, mut here] = rim.pop_first()?;
    let mut ring = vec![start];
    while here != start {
        let [x, y] = direction(ring[ring.len() - 1], here);
        let turn = |side: &[Point; 2]| {
            let [to_x, to_y] = direction(here, side[1]);
            (x * to_y - y * to_x).atan2(x * to_x + y * to_y)
        };
        let ways = rim.range([here, [0; 2]]..=[here, [usize::MAX; 2]]).copied();
        let side = ways.max_by(|a, b| turn(a).total_cmp(&turn(b)))?;
        rim.remove(&side);
        ring.push(here);
        here = side[1];
    }
    Some(ring)
}

fn direction(from: Point, to: Point) -> [f64; 2] {
    let [x, y] = [0, 1].map(|axis| to[axis] as f64 - from[axis] as f64);
    [x, y].map(|part| part / x.hypot(y))
}

/// Where the two sides of a corner meet, once each has been moved to its right.
fn inset(before: Point, corner: Point, after: Point) -> [f64; 2] {
    let [in_x, in_y] = direction(before, corner);
    let [out_x, out_y] = direction(corner, after);
    let mitre = CAGE_INSET as f64 / (1.0 + in_x * out_x + in_y * out_y);
    [
        corner[0] as f64 - (in_y + out_y) * mitre,
        corner[1] as f64 + (in_x + out_x) * mitre,
    ]
}
