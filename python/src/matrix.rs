//! Models with no spec. Rows, columns and options are named by their places, from 0.

use coverc::Builder;
use pyo3::prelude::*;

use crate::call::Call;
use crate::model::Model;

/// `ones` are the places of the cells that hold a 1, counted row by row, in increasing order.
#[pyfunction]
pub fn from_ones(
    py: Python,
    ones: Vec<usize>,
    height: usize,
    width: usize,
    call: &Call,
) -> PyResult<Model> {
    call.run(py, move |_| {
        let mut builder = Builder::new();
        let names = Vec::from_iter((0..width).map(|column| format!("column {column}")));
        for name in &names {
            builder.item(name);
        }
        let mut rest = &ones[..];
        for row in 0..height {
            let first = row * width;
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&at| at < first + width));
            let option = builder.option(format_args!("row {row}"));
            option.covers(own.iter().map(|at| names[at - first].as_str()));
        }
        builder.build().map(Model)
    })
}

/// Each option is a list of places in `entries`, where an entry is an item and perhaps a colour.
#[pyfunction]
pub fn from_options(
    py: Python,
    primary: Vec<String>,
    secondary: Vec<String>,
    entries: Vec<(String, Option<String>)>,
    options: Vec<Vec<usize>>,
    call: &Call,
) -> PyResult<Model> {
    call.run(py, move |_| {
        let mut builder = Builder::new();
        for name in primary {
            builder.item(name);
        }
        for name in secondary {
            builder.secondary_item(name);
        }
        for (position, places) in options.into_iter().enumerate() {
            let option = builder.option(format_args!("option {position}"));
            for place in places {
                match &entries[place] {
                    (item, Some(colour)) => option.coloured(item, colour),
                    (item, None) => option.covers([item.as_str()]),
                };
            }
        }
        builder.build().map(Model)
    })
}
