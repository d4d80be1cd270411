//! The answer to `possible` in each format.

use super::picture::{Drawing, Painter};
use super::printer::{Case, Format, Layout, Page, Printer};
use super::table::{self, Cell};
use super::words::{heading, label, short_label};
use super::{bare, json, sheet, text, workbook};
use crate::compile::Failure;
use crate::matrix::OptionId;
use crate::model::Model;
use crate::query::Possible;
use crate::search::setting::Presence;
use crate::source::{Diagnostic, grouped, plural, printable};

const PRESENCES: [Presence; 4] = [
    Presence::Always,
    Presence::Sometimes,
    Presence::Never,
    Presence::Undecided,
];

fn name(presence: Presence) -> &'static str {
    match presence {
        Presence::Always => "always",
        Presence::Sometimes => "sometimes",
        Presence::Never => "never",
        Presence::Undecided => "undecided",
    }
}

impl Layout {
    /// Writes what comes before all answers to `possible`. A table has a row for each option, even
    /// where solutions are records.
    pub fn start_possible(&mut self, model: Option<&Model>, page: &mut Page) {
        if let Some(model) = model.filter(|_| self.has_fields) {
            self.has_fields = false;
            self.columns = model.var_names().into_iter().map(String::from).collect();
        }
        if self.format.is_table() {
            let mut cells = table::headings(self);
            cells.push(Cell::Text(table::giving_way(
                "possible",
                &[&self.columns, &self.params],
            )));
            self.add_row(cells, page);
        }
    }
}

impl Printer {
    /// A run that was stopped early has no model.
    pub fn possible(
        &self,
        model: Option<&Model>,
        possible: &Possible,
        page: &mut Page,
    ) -> Result<(), Failure> {
        let Self { layout, case, .. } = self;
        let mut outcome = possible.outcome;
        // Bare rows could not say that they are not the last word.
        if outcome.stop.is_some() && matches!(layout.format, Format::Grid | Format::Line) {
            outcome.found = 0;
        }
        if layout.format == Format::Json {
            write_json(layout, case, model, possible, &mut page.text);
            return Ok(());
        }
        let Some(model) = model.filter(|_| outcome.found > 0) else {
            self.end(model, &outcome, page);
            return Ok(());
        };
        let answer = Answer {
            layout,
            case,
            model,
            possible,
        };
        let written = match layout.format {
            Format::Csv | Format::Xlsx => answer.write_table(page),
            Format::Grid | Format::Line => answer.write_bare(&mut page.text),
            Format::Svg => answer.draw(page),
            _ => answer.write_text(&mut page.text),
        };
        written.map_err(|error| Failure::new(error, &model.sources))
    }
}

fn write_json(
    layout: &Layout,
    case: &Case,
    model: Option<&Model>,
    possible: &Possible,
    out: &mut String,
) {
    let outcome = &possible.outcome;
    json::open(layout, case, model, &outcome.verdict, out);
    for presence in PRESENCES {
        if presence != Presence::Undecided || outcome.stop.is_some() {
            let options = Vec::from_iter(possible.options(presence));
            json::options(layout, name(presence), model, &options, out);
        }
    }
    json::close(layout, outcome.stop, out);
}

struct Answer<'a> {
    layout: &'a Layout,
    case: &'a Case,
    model: &'a Model,
    possible: &'a Possible,
}

impl Answer<'_> {
    /// The options that are always chosen, and the others that are not ruled out.
    fn candidates(&self) -> [Vec<OptionId>; 2] {
        let open = [Presence::Sometimes, Presence::Undecided];
        let mut open = Vec::from_iter(open.into_iter().flat_map(|it| self.possible.options(it)));
        open.sort_unstable();
        [self.possible.options(Presence::Always).collect(), open]
    }

    /// Each option's name with its presence, in the order of the presences.
    fn rows(&self) -> Vec<(String, String)> {
        let row = |option, presence| {
            let label = printable(&label(self.model, option)).into_owned();
            (label, name(presence).into())
        };
        let rows = |presence| (self.possible.options(presence)).map(move |it| row(it, presence));
        PRESENCES.into_iter().flat_map(rows).collect()
    }

    /// Such as "3 options are in every solution, 8 in some, 5 in none".
    fn summary(&self) -> String {
        let [always, sometimes, never, undecided] =
            PRESENCES.map(|presence| self.possible.options(presence).count() as u64);
        let known = format!(
            "{} in every solution, {} in some, {} in none",
            plural(always, "option"),
            grouped(sometimes),
            grouped(never)
        );
        match self.possible.outcome.stop {
            None => known,
            Some(_) => format!("stopped with {} undecided: {known}", grouped(undecided)),
        }
    }

    fn write_text(&self, out: &mut String) -> Result<(), Diagnostic> {
        let Self { layout, model, .. } = *self;
        text::start_answer(layout, self.case, out);
        let [always, open] = self.candidates();
        let mut painter = Painter::default();
        let canvas = painter.candidates(model, &always, &open)?;
        if canvas.is_none() || model.picture().is_none() {
            text::write_rows(layout, &self.rows(), out);
        }
        if let Some(canvas) = canvas {
            canvas.write_text(layout.colour, out);
        }
        let is_settled = self.possible.outcome.stop.is_none();
        text::write_summary(layout, &self.summary(), is_settled, out);
        Ok(())
    }

    /// With no picture, names stand in for its rows, with `?` after those that are not always chosen.
    fn write_bare(&self, out: &mut String) -> Result<(), Diagnostic> {
        let [always, open] = self.candidates();
        let mut painter = Painter::default();
        let canvas = painter.candidates(self.model, &always, &open)?;
        let name = |&option: &OptionId| short_label(self.model, option);
        let doubtful = open.iter().map(|option| name(option) + "?");
        let mut names = always.iter().map(name).chain(doubtful);
        bare::write_answer(self.layout, self.case, canvas, &mut names, out);
        Ok(())
    }

    fn draw(&self, page: &mut Page) -> Result<(), Diagnostic> {
        let [always, open] = self.candidates();
        let mut painter = Painter::default();
        let canvas = painter.candidates(self.model, &always, &open)?;
        let is_listed = canvas.is_none() || self.model.picture().is_none();
        let list = is_listed.then(|| Drawing::of_list(&self.rows()));
        let parts = canvas.map(|canvas| canvas.drawing()).into_iter();
        let doubt = self.possible.outcome.stop.map(|_| self.summary());
        let title = heading(self.layout, self.case);
        sheet::add_answer(title, &Vec::from_iter(parts.chain(list)), doubt, page)
    }

    fn write_table(&self, page: &mut Page) -> Result<(), Diagnostic> {
        for (option, &presence) in (0..).zip(&self.possible.presences) {
            let mut cells = table::case(self.layout, self.case);
            cells.extend(table::row(self.layout, self.model, option));
            cells.push(Cell::text(name(presence)));
            self.layout.add_row(cells, page);
        }
        workbook::check_room(page)
    }
}
