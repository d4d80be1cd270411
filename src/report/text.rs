//! `--format text`: for people.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::picture::Painter;
use super::printer::{Layout, Page, Shown, Writer};
use super::words::{Memo, amount, caption, label, standing};
use crate::model::Model;
use crate::query::{Outcome, Status};
use crate::source::{Diagnostic, plural, printable};

/// One long name does not push every cost further right than this.
const WIDEST_COLUMN: usize = 72;

pub struct Text {
    painter: Option<Painter>,
    list: List,
}

impl Text {
    pub fn new(model: &Model) -> Self {
        Self {
            painter: Painter::new(model),
            list: List::new(model),
        }
    }
}

impl Writer for Text {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let layout = shown.layout;
        let out = &mut page.text;
        if shown.record > 1 || shown.number > 1 {
            out.push('\n');
        }
        if layout.batch || layout.several {
            write_line(layout, &caption(shown), Style::new().bold(), out);
        }
        match &mut self.painter {
            Some(painter) => painter
                .paint(shown.model, shown.cover)
                .write_text(layout.colour, out),
            None => self.list.write(shown, out),
        }
        if self.list.has_costs && shown.verdict.cost.is_none() {
            let cost = shown.model.problem.matrix.total_cost(shown.cover);
            let _ = writeln!(out, "cost {}", amount(&shown.model.cost(cost)));
        }
        Ok(())
    }
}

/// The chosen options, one a line.
pub struct List {
    labels: Memo,
    has_costs: bool,
}

impl List {
    pub fn new(model: &Model) -> Self {
        Self {
            labels: Memo::default(),
            has_costs: model.has_costs(),
        }
    }

    /// Each option's name and, beside it, its cost and whether it is given.
    pub fn rows(&mut self, shown: &Shown) -> Vec<(String, String)> {
        let model = shown.model;
        let problem = &model.problem;
        let given: FxHashSet<_> = problem.given.iter().collect();
        let row = |option: &u32| {
            let name = self
                .labels
                .get(*option, || printable(&label(model, *option)).into());
            let cost = || amount(&model.cost(problem.matrix.cost(*option)));
            let note = match (given.contains(option), self.has_costs) {
                (true, true) => format!("given  {}", cost()),
                (true, false) => "given".into(),
                (false, true) => cost(),
                (false, false) => String::new(),
            };
            (name.into(), note)
        };
        let mut rows: Vec<_> = shown.cover.iter().map(row).collect();
        if rows.is_empty() {
            rows.push(("no options: nothing needs covering".into(), String::new()));
        }
        rows
    }

    fn write(&mut self, shown: &Shown, out: &mut String) {
        let rows = self.rows(shown);
        let widths = rows.iter().map(|(name, note)| name.width() + note.len());
        let edge = widths.max().unwrap_or(0).min(WIDEST_COLUMN);
        for (name, note) in &rows {
            out.push_str(name);
            if !note.is_empty() {
                let spaces = edge.saturating_sub(name.width() + note.len()) + 2;
                out.extend(std::iter::repeat_n(' ', spaces));
            }
            write_line(shown.layout, note, Style::new().dimmed(), out);
        }
    }
}

/// Sums up an answer that has solutions.
pub fn end(layout: &Layout, model: Option<&Model>, outcome: &Outcome, out: &mut String) {
    let standing = model.and_then(|model| standing(model, &outcome.verdict));
    let count = layout.several.then(|| match outcome.stop {
        Some(_) => format!("stopped after {}", plural(outcome.found, "solution")),
        None => plural(outcome.found, "solution"),
    });
    let parts: Vec<_> = count.into_iter().chain(standing).collect();
    if parts.is_empty() {
        return;
    }
    let is_settled = outcome.stop.is_none() || outcome.verdict.status == Status::Optimal;
    let colour = if is_settled {
        AnsiColor::Green
    } else {
        AnsiColor::Yellow
    };
    if !layout.batch {
        out.push('\n');
    }
    write_line(layout, &parts.join(", "), colour.on_default().bold(), out);
}

pub fn in_place(layout: &Layout, record: u64, words: &str, out: &mut String) {
    if record > 1 {
        out.push('\n');
    }
    if layout.batch {
        write_line(
            layout,
            &format!("record {record}"),
            Style::new().bold(),
            out,
        );
    }
    write_line(layout, words, AnsiColor::Red.on_default().bold(), out);
}

fn write_line(layout: &Layout, text: &str, style: Style, out: &mut String) {
    let _ = match layout.colour && !text.is_empty() {
        true => writeln!(out, "{style}{text}{style:#}"),
        false => writeln!(out, "{text}"),
    };
}

/// A solution's picture for a message, with the `marked` options in brackets. `None` if it is large.
pub fn marked_picture(model: &Model, cover: &[u32], marked: &[u32]) -> Option<String> {
    let mut text = String::new();
    let marked = Vec::from_iter(
        marked
            .iter()
            .copied()
            .filter(|option| cover.binary_search(option).is_ok()),
    );
    Painter::new(model)?
        .paint_marking(model, cover, &marked)
        .write_text(false, &mut text);
    (text.len() < 8000).then(|| text.trim_end().into())
}
