//! Every shape of so many cells.
//!
//! A shape has a cell that it can lose and stay in one piece, so adding each neighbour to each
//! shape of one size gives all of the next. The least of a shape's orientations stands for it.

use std::collections::BTreeSet;

use super::moves::Moves;
use super::{Position, value};
use crate::source::{Diagnostic, Limits, grouped};
use crate::value::{Evaluated, Value};

/// From so many shapes on, each size multiplies them by no less than the last did, rounded down.
const STEADY_GROWTH: usize = 300;

/// One shape of each kind, in order, each pushed up against the axes. `spend` is paid as it goes.
pub fn polyforms(
    size: usize,
    axes: usize,
    moves: Moves,
    limits: &Limits,
    spend: &mut dyn FnMut(usize) -> Evaluated<()>,
) -> Evaluated {
    let mut shapes = BTreeSet::from([vec![[0; 3]]]);
    let mut spent = 0;
    for reached in 2..=size {
        let mut grown = BTreeSet::new();
        let mut steps = 0;
        for shape in &shapes {
            let cost = grow(shape, axes, moves, &mut grown);
            spend(cost)?;
            steps += cost;
        }
        if grown.len() >= STEADY_GROWTH {
            let growth = grown.len() / shapes.len();
            let to_come = u32::try_from(size - reached).unwrap_or(u32::MAX);
            let factor = growth.saturating_pow(to_come);
            let count = grown.len().saturating_mul(factor);
            let so_far = |error: Diagnostic| {
                let known = grouped(grown.len() as u64);
                error.note(format!(
                    "there are {known} shapes of {reached} cells, \
                     and each further cell gives at least {growth} times as many"
                ))
            };
            if count.saturating_mul(size) > limits.list_len {
                let error = Limits::exceeded("this list of shapes", limits.list_len, "positions");
                return Err(so_far(error));
            }
            if steps.saturating_mul(factor).saturating_add(spent) as u64 > limits.steps {
                let error =
                    Limits::exceeded("listing these shapes", limits.steps as usize, "steps");
                return Err(so_far(error));
            }
        }
        spent += steps;
        shapes = grown;
    }
    let written = |mut shape: Vec<Position>| {
        let least = |axis: usize| shape.iter().map(|cell| cell[axis]).min().unwrap_or(0);
        let corner = [0, 1, 2].map(least);
        moves.slide_home(&mut shape, corner);
        Value::from_iter(shape.into_iter().map(|cell| value(cell, axes)))
    };
    Ok(shapes.into_iter().map(written).collect())
}

/// Adds the shapes that have one cell more. Gives the steps that it took.
fn grow(
    shape: &[Position],
    axes: usize,
    moves: Moves,
    grown: &mut BTreeSet<Vec<Position>>,
) -> usize {
    let around = shape
        .iter()
        .flat_map(|&cell| moves.lattice.around(cell, axes));
    let mut steps = 0;
    for cell in BTreeSet::from_iter(around.filter(|cell| !shape.contains(cell))) {
        let orientations = moves.orientations([shape, &[cell]].concat());
        steps += (orientations.len() * moves.generators.len() + 1) * (shape.len() + 1);
        grown.extend(orientations.into_iter().min());
    }
    steps
}
