//! The size of a matrix, statement by statement.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::model::Model;
use crate::source::{grouped, printable};

pub fn sizes(model: &Model) -> String {
    let problem = &model.problem;
    let matrix = &problem.matrix;
    let mut rows = vec![["line", "statement", "items", "options", "entries"].map(String::from)];
    for size in model.sizes() {
        let line = model.sources.locate(size.span).line.to_string();
        let shown = |count: usize| match count {
            0 => "-".into(),
            _ => grouped(count as u64),
        };
        let [items, options, entries] = [size.items, size.options, size.entries].map(shown);
        rows.push([line, printable(&size.title).into(), items, options, entries]);
    }
    let totals = [
        matrix.item_count(),
        matrix.option_count(),
        matrix.entry_count(),
    ];
    let [items, options, entries] = totals.map(|count| grouped(count as u64));
    rows.push([String::new(), "total".into(), items, options, entries]);

    let mut text = table(&rows);
    let primary = matrix
        .items()
        .iter()
        .filter(|item| item.is_primary())
        .count();
    let _ = writeln!(
        text,
        "\ngoal {}; {} primary and {} secondary items; {} given and {} forbidden options",
        problem.goal.name(),
        grouped(primary as u64),
        grouped((matrix.item_count() - primary) as u64),
        distinct(&problem.given),
        distinct(&problem.forbidden),
    );
    text
}

fn distinct(options: &[u32]) -> String {
    grouped(options.iter().collect::<rustc_hash::FxHashSet<_>>().len() as u64)
}

/// The second column is text, and the others are numbers.
fn table(rows: &[[String; 5]]) -> String {
    let widest = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; 5] = std::array::from_fn(widest);
    let mut text = String::new();
    for row in rows {
        let cells = row
            .iter()
            .zip(widths)
            .enumerate()
            .map(|(column, (cell, width))| {
                let spaces = " ".repeat(width - cell.width());
                match column {
                    1 => format!("{cell}{spaces}"),
                    _ => format!("{spaces}{cell}"),
                }
            });
        let _ = writeln!(text, "{}", cells.collect::<Vec<_>>().join("  "));
    }
    text
}
