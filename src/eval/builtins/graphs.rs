//! Functions on what touches what.

use super::Call;
use crate::eval::{Evaluated, boards, compare};
use crate::value::{Distinct, Kind, Value};

/// What it costs to look up the few positions around one.
const STEPS_A_POSITION: usize = 16;

pub fn adjacent(call: &mut Call) -> Evaluated {
    let lattice = call.optional_text(1)?;
    let board = board(call, 0);
    call.spend(STEPS_A_POSITION * board.bulk().size as usize)?;
    boards::adjacent(&board, lattice, &call.machine.limits)
}

pub fn neighbours(call: &mut Call) -> Evaluated {
    let lattice = call.optional_text(2)?;
    let board = board(call, 1);
    let walked = match &board {
        Value::List(list) if list.first().is_some_and(|p| p.kind() == Kind::Tuple) => 1,
        other => other.bulk().size as usize,
    };
    call.spend(STEPS_A_POSITION * walked)?;
    boards::neighbours(&call.values[0], &board, lattice, &call.machine.limits)
}

/// A map stands for its keys, as it does in `for`.
fn board(call: &Call, argument: usize) -> Value {
    match &call.values[argument] {
        Value::Map(map) => Value::List(map.keys().clone()),
        other => other.clone(),
    }
}

pub fn connected(call: &mut Call) -> Evaluated {
    let mut nodes = Distinct::default();
    for node in call.elements(0)?.iter() {
        call.spend(node.bulk().size as usize)?;
        nodes.insert(&node);
    }
    // A forest with a tree for each part that the links so far have joined.
    let mut parents = Vec::from_iter(0..nodes.len());
    let mut parts = nodes.len();
    for link in call.elements(1)?.iter() {
        call.spend(link.bulk().size as usize)?;
        let Some(ends) = link.as_seq().filter(|ends| ends.len() == 2) else {
            let help =
                "a link is a tuple or a list of two nodes; `adjacent(board)` gives a board's";
            return Err(call.refuse("pairs as links", &link, 1).help(help));
        };
        let mut roots = [None; 2];
        for (end, found) in ends.iter().zip(&mut roots) {
            *found = nodes.position(&end).map(|node| root(&mut parents, node));
            // An end of another kind than the nodes is a mistake, as it is for `in`. A
            // solution has only some of the nodes, and its rules were checked against them all.
            if found.is_none() && call.machine.options.chosen.is_none() {
                let checked = compare::could_hold(&nodes, &end);
                checked.map_err(|mismatch| compare::sought_in_vain(&mismatch))?;
            }
        }
        if let [Some(a), Some(b)] = roots {
            parents[a] = b;
            parts -= usize::from(a != b);
        }
    }
    Ok((parts <= 1).into())
}

/// Halves the path on its way, which keeps the trees shallow.
fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}
