//! Functions on boards, grids and files.

use std::path::Path;

use super::Call;
use crate::data;
use crate::eval::{Evaluated, Machine, boards};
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
    paid(call, boards::shape(picture, &call.machine.limits)?)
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
