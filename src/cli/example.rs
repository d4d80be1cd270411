//! `coverc example`: the specs that the binary carries.

use anstyle::Style;

use super::{Abort, Exit, Output};
use crate::source::{Diagnostic, closest};

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../specs/", $name, ".cover")))),*]
    };
}

const SPECS: &[(&str, &str)] = bundle![
    "calendar",
    "code-owners",
    "colouring",
    "domination",
    "dominoes",
    "hitting-sets",
    "killer",
    "knuth",
    "langford",
    "matchsticks",
    "pairwise",
    "pentominoes",
    "queens",
    "rota",
    "soma",
    "sudoku",
    "test-selection",
    "tetrahexes",
    "word-square"
];

pub fn run(name: Option<&str>) -> Result<Exit, Abort> {
    let output = Output::open(None)?;
    match name {
        Some(name) => output.print(find(name)?)?,
        None => output.print(&list(output.has_colour()))?,
    }
    output.finish()?;
    Ok(Exit::Success)
}

/// The bundled spec with this name, with or without its ending.
pub fn text(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(".cover").unwrap_or(name);
    let spec = SPECS.iter().find(|(known, _)| *known == name);
    spec.map(|&(_, text)| text)
}

fn find(name: &str) -> Result<&'static str, Diagnostic> {
    text(name).ok_or_else(|| {
        let error = Diagnostic::error("unknown-example", format!("no example is called `{name}`"));
        match closest(name, SPECS.iter().map(|(name, _)| name)) {
            Some(meant) => error.help(format!("did you mean `{meant}`?")),
            None => error.help("`coverc example` lists them"),
        }
    })
}

fn list(colour: bool) -> String {
    let style = if colour {
        Style::new().bold()
    } else {
        Style::new()
    };
    let width = SPECS.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line =
        |(name, text): &(&str, &str)| format!("{style}{name:width$}{style:#}  {}\n", summary(text));
    SPECS.iter().map(line).collect()
}

/// The first sentence of the opening comment.
fn summary(spec: &str) -> String {
    let comment: Vec<_> = spec
        .lines()
        .map_while(|line| line.strip_prefix("# "))
        .collect();
    let comment = comment.join(" ") + " ";
    let mut sentences = comment
        .split_inclusive(". ")
        .flat_map(|part| part.split_inclusive("? "));
    sentences.next().unwrap_or_default().trim_end().into()
}
