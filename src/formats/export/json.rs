//! The whole matrix as JSON, with the user's names and exact numbers.

use std::io::{self, Write};

use super::fates;
use crate::matrix::{Connection, Entry, ItemId, Literal};
use crate::model::Model;
use crate::value::json::{array, number, string, value};

/// The field that marks what rules added after the spec's `own` items or options.
fn helper(id: u32, own: usize) -> &'static str {
    if (id as usize) < own {
        ""
    } else {
        ", \"helper\": true"
    }
}

fn condition(when: Option<Literal>) -> String {
    when.map_or("true".into(), |Literal { option, chosen }| {
        format!("{{\"option\": {option}, \"chosen\": {chosen}}}")
    })
}

fn connection(connection: &Connection) -> String {
    let links = connection.links.iter().map(|link| {
        format!(
            "{{\"ends\": {:?}, \"when\": {}}}",
            link.ends,
            condition(link.when)
        )
    });
    format!(
        "{{\"when\": {}, \"nodes\": {}, \"links\": {}}}",
        condition(connection.guard),
        array(connection.nodes.iter().copied().map(condition)),
        array(links)
    )
}

pub fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let problem = &model.problem;
    let matrix = &model.problem.matrix;
    write!(
        out,
        "{{\n  \"format\": 1,\n  \"goal\": {},\n  \"items\": [",
        string(problem.goal.name())
    )?;
    let comma = |id: u32| if id == 0 { "" } else { "," };
    for item in 0..matrix.item_count() as ItemId {
        let kind = model.bounds(item).map_or("\"secondary\"".into(), |bounds| {
            format!(
                "\"primary\", \"min\": {}, \"max\": {}",
                number(&bounds.min),
                bounds.max.as_ref().map_or("null".into(), number)
            )
        });
        write!(
            out,
            "{}\n    {{\"name\": {}, \"kind\": {kind}{}}}",
            comma(item),
            string(&model.item_name(item).to_string()),
            helper(item, model.own_items())
        )?;
    }
    write!(out, "\n  ],\n  \"options\": [")?;
    let entry = |entry: Entry| match (matrix.item(entry.item).is_primary(), entry.colour()) {
        (true, _) => format!(
            "{{\"item\": {}, \"weight\": {}}}",
            entry.item,
            number(&model.weight(entry.item, entry.weight()))
        ),
        (false, 0) => format!("{{\"item\": {}}}", entry.item),
        (false, colour) => format!(
            "{{\"item\": {}, \"colour\": {}}}",
            entry.item,
            value(&model.colour(colour))
        ),
    };
    for (option, fate) in matrix.options().zip(fates(problem)) {
        let name = model.option_name(option);
        write!(
            out,
            "{}\n    {{\"name\": {}, \"index\": {}, \"cost\": {}, \"given\": {}, \"forbidden\": {}, \"entries\": {}{}}}",
            comma(option),
            string(name.family),
            array(name.index.iter().map(value)),
            number(&model.cost(matrix.cost(option))),
            fate.is_given,
            fate.is_barred,
            array(matrix.entries(option).map(entry)),
            helper(option, model.own_options()),
        )?;
    }
    write!(out, "\n  ]")?;
    if !matrix.connections().is_empty() {
        let connections = array(matrix.connections().iter().map(connection));
        write!(out, ",\n  \"connections\": {connections}")?;
    }
    writeln!(out, "\n}}")
}
