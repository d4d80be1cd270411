//! `coverc example`.

use anstyle::Style;
use coverc::{Error, Example};

use super::{Exit, Output};

pub fn run(name: Option<&str>) -> Result<Exit, Error> {
    let output = Output::stdout();
    match name {
        Some(name) => output.print(Example::named(name)?.text())?,
        None => output.print(&list(output.has_colour()))?,
    }
    output.finish()?;
    Ok(Exit::Success)
}

fn list(colour: bool) -> String {
    let style = match colour {
        true => Style::new().bold(),
        false => Style::new(),
    };
    let lengths = Example::all().map(|example| example.name().len());
    let width = lengths.max().unwrap_or(0);
    let line = |example: Example| {
        format!(
            "{style}{:width$}{style:#}  {}\n",
            example.name(),
            example.summary()
        )
    };
    Example::all().map(line).collect()
}
