//! Readers for other tools' matrix files.

mod dlx;
mod lists;
mod table;

use crate::compile::{Failure, Inputs, costs_too_fine, whole_costs};
use crate::matrix::{Entry, Goal, Item, Matrix, Problem};
use crate::model::{Mode, Model, PlainNames};
use crate::source::{Diagnostic, FileId, Limits, SourceFile, Sources, Span};
use crate::value::{Evaluated, Number};

/// How a plain matrix is written. [`Model::export`](crate::Model::export) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's format, with colours, bounds and costs
    Dlx,
    /// OR-Library set covering, item by item
    Scp,
    /// OR-Library set covering, option by option
    Rail,
    /// OR-Library set partitioning
    Spp,
    /// Steiner triple covering
    Steiner,
    /// PACE hitting set
    Hgr,
    /// Rows of 0 and 1
    Matrix,
}

/// A file being read, and the matrix so far.
struct Reader<'a> {
    text: &'a str,
    file: FileId,
    inputs: &'a Inputs,
    /// What an item with no bounds of its own asks.
    usual: Item,
    matrix: Matrix,
    names: PlainNames,
    /// Empty unless the file has costs.
    costs: Vec<Number>,
    warnings: Vec<Diagnostic>,
}

pub fn read(format: Format, file: SourceFile, inputs: &Inputs) -> Result<Model, Failure> {
    let text = file.text.clone();
    let mut sources = Sources::default();
    let is_exact = matches!(format, Format::Dlx | Format::Spp | Format::Matrix);
    let mode = inputs
        .mode
        .unwrap_or(if is_exact { Mode::Exact } else { Mode::Repeat });
    let usual = if mode == Mode::Exact {
        Item::EXACTLY_ONCE
    } else {
        Item::AT_LEAST_ONCE
    };
    let mut reader = Reader {
        text: &text,
        file: sources.add(file),
        inputs,
        usual,
        matrix: Matrix::default(),
        names: PlainNames {
            mode: Some(mode),
            ..PlainNames::default()
        },
        costs: Vec::new(),
        warnings: Vec::new(),
    };
    let read = match format {
        Format::Dlx => reader.dlx(),
        Format::Scp => reader.scp(),
        Format::Rail | Format::Spp => reader.rail(),
        Format::Steiner => reader.steiner(),
        Format::Hgr => reader.hgr(),
        Format::Matrix => reader.table(),
    };
    let costs = read.and_then(|()| whole_costs(&reader.costs).map_err(|_| costs_too_fine()));
    let (costs, unit) = costs.map_err(|error| Failure::new(error, &sources))?;
    let usual_goal = if mode == Mode::Repeat || !costs.is_empty() {
        Goal::MinCost
    } else {
        Goal::Any
    };
    reader.names.cost_unit = unit;
    reader.matrix.set_costs(costs);
    let problem = Problem::new(reader.matrix, inputs.goal.unwrap_or(usual_goal));
    let mut model = Model::plain(problem, sources, reader.names);
    model.warnings = reader.warnings;
    Ok(model)
}

/// If a spec failed because it is a plain matrix, leaves one error that names its format.
pub fn suggest_format(mut failure: Failure, inputs: &Inputs) -> Failure {
    // A spec's own text is the first that a compile reads.
    let Some(file) = failure.sources.first() else {
        return failure;
    };
    let is_statement = |line: &str| {
        ["item ", "option ", "let ", "param "]
            .iter()
            .any(|word| line.starts_with(word))
    };
    if failure.diagnostics[0].is_limit() || file.text.lines().any(is_statement) {
        return failure;
    }
    let fits = |format| {
        let model = read(format, file.clone(), inputs);
        model.is_ok_and(|model| model.problem.matrix.option_count() > 0)
    };
    // Rows of numbers may fit the later formats by chance, so the first that fits is named.
    let formats = [
        (Format::Hgr, "`--from hgr`"),
        (Format::Matrix, "`--from matrix`"),
        (Format::Scp, "`--from scp`"),
        (
            Format::Rail,
            "`--from rail` to cover, or `--from spp` to partition",
        ),
        (Format::Steiner, "`--from steiner`"),
        (Format::Dlx, "`--from dlx`"),
    ];
    if let Some((_, flag)) = formats.into_iter().find(|(format, _)| fits(*format)) {
        failure.diagnostics.truncate(1);
        failure.diagnostics[0].help = Some(format!("this is a plain matrix: read it with {flag}"));
    }
    failure
}

impl Reader<'_> {
    /// `part` is a slice of the text.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(self.file, start..start + part.len())
    }

    #[cold]
    fn error(&self, part: &str, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic::error("bad-matrix", message)
            .label(self.span(part), "here")
            .help(help)
    }

    fn within(&self, count: usize, limit: usize, things: &str, part: &str) -> Evaluated<()> {
        match count > limit {
            true => Err(Limits::exceeded("the matrix", limit, things).label(
                self.span(part),
                format!("{} {things}", crate::source::grouped(count as u64)),
            )),
            false => Ok(()),
        }
    }

    /// `place` is the option's own text.
    fn add_option(&mut self, entries: &[Entry], place: &str) -> Evaluated<()> {
        let limits = &self.inputs.limits;
        self.within(
            self.matrix.option_count() + 1,
            limits.options,
            "options",
            place,
        )?;
        self.within(
            self.matrix.entry_count() + entries.len(),
            limits.entries,
            "entries",
            place,
        )?;
        if self
            .matrix
            .add_option(entries.iter().copied(), 1)
            .is_multiple_of(1 << 12)
        {
            self.inputs.control.check()?;
        }
        self.names.option_spans.push(self.span(place));
        Ok(())
    }
}
