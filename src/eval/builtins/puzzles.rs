//! Functions on boards, grids and files.

use std::path::Path;

use super::Call;
use crate::data;
use crate::eval::boards::{self, Moves};
use crate::eval::{Evaluated, Machine};
use crate::source::Diagnostic;
use crate::value::Value;

fn paid(call: &mut Call, value: Value) -> Evaluated {
    call.spend(value.bulk().size as usize).map(|()| value)
}

pub fn box_of(call: &mut Call) -> Evaluated {
    paid(call, boards::box_of(call.values, &call.machine.limits)?)
}

pub fn cells(call: &mut Call) -> Evaluated {
    let wanted = call
        .values
        .get(1)
        .map(|list| {
            list.as_seq()
                .ok_or_else(|| call.needs("a list of symbols", 1))
        })
        .transpose()?;
    call.spend(
        call.values
            .get(1)
            .map_or(0, |list| list.bulk().size as usize),
    )?;
    Ok(boards::cells(call.grid(0)?, wanted))
}

pub fn symbols(call: &mut Call) -> Evaluated {
    Ok(boards::symbols(call.grid(0)?))
}

pub fn shape(call: &mut Call) -> Evaluated {
    let picture = call.text(0)?;
    if boards::has_inner_blank_line(picture) {
        warn_of_blank_line(call);
    }
    paid(call, boards::shape(picture, 2, &call.machine.limits)?)
}

/// Once for a call, however often it runs.
fn warn_of_blank_line(call: &mut Call) {
    const CODE: &str = "blank-line";
    let span = call.nodes[0].span;
    let warnings = &mut call.machine.warnings;
    if (warnings.iter()).any(|known| known.code == CODE && known.labels[0].span == span) {
        return;
    }
    let warning = Diagnostic::warning(CODE, "this shape has a blank line inside it")
        .label(span, "the line is read as an empty row")
        .help("for layers, use `solid(...)`; for an empty row, write a `.` in it");
    warnings.push(call.values[0].traced(warning));
}

pub fn solid(call: &mut Call) -> Evaluated {
    let picture = call.text(0)?;
    paid(call, boards::shape(picture, 3, &call.machine.limits)?)
}

pub fn polyominoes(call: &mut Call) -> Evaluated {
    let moves = square_moves(call, 2)?;
    polyforms(call, 2, moves)
}

pub fn polycubes(call: &mut Call) -> Evaluated {
    let moves = square_moves(call, 3)?;
    polyforms(call, 3, moves)
}

pub fn polyhexes(call: &mut Call) -> Evaluated {
    polyforms(call, 2, Moves::named(Some("hex"), 2)?)
}

pub fn polyiamonds(call: &mut Call) -> Evaluated {
    polyforms(call, 2, Moves::named(Some("tri"), 2)?)
}

fn square_moves(call: &mut Call, axes: usize) -> Evaluated<Moves> {
    let function = match call.optional_text(1)? {
        Some("hex") => "polyhexes",
        Some("tri") => "polyiamonds",
        name => return Moves::named(name, axes),
    };
    let message = format!(
        "`{}` move by \"flip\", \"turn\" or \"slide\"",
        call.builtin.name
    );
    let error = call.values[1].blamed("bad-board", message, call.nodes[1].span);
    Err(error.help(format!("for pieces of that lattice, write `{function}(n)`")))
}

fn polyforms(call: &mut Call, axes: usize, moves: Moves) -> Evaluated {
    let size = call.values[0].as_int().filter(|&size| size > 0);
    let Some(size) = size.map(|size| usize::try_from(size).unwrap_or(usize::MAX)) else {
        let name = call.builtin.name;
        let message = format!("`{name}` needs a whole number from 1 up");
        let error = call.values[0].blamed("wrong-kind", message, call.nodes[0].span);
        return Err(error.help(format!("give the cells of a piece, as in `{name}(4)`")));
    };
    let limits = call.machine.limits.clone();
    let shapes = boards::polyforms(size, axes, moves, &limits, &mut |steps| call.spend(steps))?;
    paid(call, shapes)
}

pub fn placements(call: &mut Call) -> Evaluated {
    let moves = call.optional_text(2)?;
    let piece = &call.values[0];
    let board = &call.values[1];
    call.spend(16 * (piece.bulk().size as usize + board.bulk().size as usize))?;
    paid(
        call,
        boards::placements(
            piece,
            board,
            moves,
            &call.machine.limits,
            &call.machine.control,
        )?,
    )
}

pub fn grid(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    let separator = call.optional_text(1)?;
    call.spend(4 * text.len())?;
    data::grid(
        text,
        call.values[0].origin(),
        separator,
        &call.machine.sources,
        &call.machine.limits,
    )
}

pub fn load(call: &mut Call) -> Evaluated {
    let path = call.text(0)?;
    let sheet = call.optional_text(1)?;
    let machine = &mut *call.machine;
    let folder = machine
        .folders
        .get(&call.span.file)
        .map_or(Path::new(""), |folder| folder);
    let key = (folder.join(path), sheet.map(String::from));
    if let Some(value) = machine.loaded.get(&key) {
        return Ok(value.clone());
    }
    let bytes = machine.access.read(&key.0, machine.limits.data_bytes)?;
    let value = machine
        .loader()
        .load(&key.0.to_string_lossy(), &bytes, sheet)?;
    machine.loaded.insert(key, value.clone());
    call.spend(1000 + bytes.len()).map(|()| value)
}

impl Machine {
    pub fn loader(&mut self) -> data::Loader<'_> {
        data::Loader {
            sources: &mut self.sources,
            warnings: &mut self.warnings,
            limits: &self.limits,
            control: &self.control,
            encoding: self.encoding,
        }
    }
}
