//! `--format text`: for people.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::goals::{penalty_rows, standing};
use super::picture::Painter;
use super::printer::{Case, Layout, Page, Shown, Writer};
use super::words::{Memo, amount, caption, label, title, undecided};
use crate::model::Model;
use crate::query::{Outcome, Status};
use crate::source::{Diagnostic, plural, printable};

/// One long name does not push every cost further right than this.
const WIDEST_COLUMN: usize = 72;
/// In bytes.
const LARGEST_QUOTED_PICTURE: usize = 8000;

pub struct Text {
    painter: Painter,
    list: List,
}

impl Text {
    pub fn new(model: &Model) -> Self {
        Self {
            painter: Painter::default(),
            list: List::new(model),
        }
    }
}

impl Writer for Text {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let layout = shown.layout;
        let out = &mut page.text;
        if shown.case.record > 1 || shown.number > 1 {
            out.push('\n');
        }
        if let Some(caption) = caption(shown) {
            write_line(layout, &caption, Style::new().bold(), out);
        }
        let Shown { model, found, .. } = shown;
        match self
            .painter
            .paint(model, &found.options, &model.problem.given)?
        {
            None => write_rows(layout, &self.list.rows(shown), out),
            Some(canvas) => {
                // What only `show` draws may leave the options unsaid.
                if model.picture().is_none() {
                    write_rows(layout, &self.list.rows(shown), out);
                    out.push('\n');
                }
                canvas.write_text(layout.colour, out);
            }
        }
        write_penalties(shown, out);
        if (self.list.has_costs || model.has_penalties()) && found.verdict.cost.is_none() {
            let _ = writeln!(out, "cost {}", amount(&found.cost(model)));
        }
        Ok(())
    }
}

fn write_penalties(shown: &Shown, out: &mut String) {
    let rows = penalty_rows(shown.model, &shown.found.penalties);
    let Some(width) = rows.iter().map(|(amount, _)| amount.len()).max() else {
        return;
    };
    out.push('\n');
    write_line(shown.layout, "penalties", Style::new().bold(), out);
    for (amount, what) in rows {
        let _ = writeln!(out, "  {amount:>width$}  {what}");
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
            let cost = || amount(&model.option_cost(*option));
            let note = match (given.contains(option), self.has_costs) {
                (true, true) => format!("given  {}", cost()),
                (true, false) => "given".into(),
                (false, true) => cost(),
                (false, false) => String::new(),
            };
            (name.into(), note)
        };
        let mut rows: Vec<_> = shown.found.options.iter().map(row).collect();
        if rows.is_empty() {
            let words = match model.has_rules() {
                true => "no options",
                false => "no options: nothing needs covering",
            };
            rows.push((words.into(), String::new()));
        }
        rows
    }
}

/// Names, each with its note to the right.
pub fn write_rows(layout: &Layout, rows: &[(String, String)], out: &mut String) {
    let widths = rows.iter().map(|(name, note)| name.width() + note.len());
    let edge = widths.max().unwrap_or(0).min(WIDEST_COLUMN);
    for (name, note) in rows {
        out.push_str(name);
        if !note.is_empty() {
            let spaces = edge.saturating_sub(name.width() + note.len()) + 2;
            out.extend(std::iter::repeat_n(' ', spaces));
        }
        write_line(layout, note, Style::new().dimmed(), out);
    }
}

/// Sums up an answer that has solutions.
pub fn end(
    layout: &Layout,
    case: &Case,
    model: Option<&Model>,
    outcome: &Outcome,
    out: &mut String,
) {
    let standing = model.and_then(|model| standing(model, &outcome.verdict));
    let count = layout.several.then(|| match outcome.stop {
        Some(_) => format!("stopped after {}", plural(outcome.found, "solution")),
        None => plural(outcome.found, "solution"),
    });
    let undecided = (layout.params.first()).and_then(|param| undecided(param, &case.undecided));
    let has_lines =
        undecided.is_some() || standing.as_ref().is_some_and(|text| text.contains('\n'));
    let separator = if has_lines { "\n" } else { ", " };
    let parts: Vec<_> = count.into_iter().chain(standing).chain(undecided).collect();
    if parts.is_empty() {
        return;
    }
    let is_settled = outcome.stop.is_none()
        || outcome.verdict.status == Status::Optimal && case.undecided.is_empty();
    write_summary(layout, &parts.join(separator), is_settled, out);
}

pub fn write_summary(layout: &Layout, summary: &str, is_settled: bool, out: &mut String) {
    let colour = if is_settled {
        AnsiColor::Green
    } else {
        AnsiColor::Yellow
    };
    if !layout.batch {
        out.push('\n');
    }
    write_line(layout, summary, colour.on_default().bold(), out);
}

/// Starts an answer that is no list of solutions.
pub fn start_answer(layout: &Layout, case: &Case, out: &mut String) {
    if case.record > 1 {
        out.push('\n');
    }
    if layout.batch {
        write_line(layout, &title(layout, case), Style::new().bold(), out);
    }
}

pub fn in_place(layout: &Layout, case: &Case, words: &str, out: &mut String) {
    start_answer(layout, case, out);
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
    let mut painter = Painter::default();
    let canvas = painter.paint(model, model.own(cover), &marked).ok()??;
    canvas.write_text(false, &mut text);
    (text.len() < LARGEST_QUOTED_PICTURE).then(|| text.trim_end().into())
}
