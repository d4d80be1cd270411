//! The words that flags take, and what each stands for in the library.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use coverc::{CheckFormat, Cpu, Engine, ExportFormat, Format, Goal, MatrixFormat, Mode};

/// Each word with its meaning and its line of help.
#[derive(Clone, Copy)]
pub struct Choices<T: 'static>(&'static [(&'static str, T, &'static str)]);

impl<T: Copy + PartialEq + Send + Sync> Choices<T> {
    pub fn parser(self) -> impl TypedValueParser<Value = T> {
        let words = self.0.iter().map(|&(word, _, help)| match help {
            "" => PossibleValue::new(word),
            _ => PossibleValue::new(word).help(help),
        });
        PossibleValuesParser::new(words).try_map(move |word| self.find(&word).ok_or("unknown"))
    }

    /// The one whose word is the file's ending, such as `svg` for `board.svg`.
    pub fn by_ending(self, path: &Path) -> Option<T> {
        self.find(path.extension()?.to_str()?)
    }

    pub fn word(self, meaning: T) -> &'static str {
        let choice = self.0.iter().find(|(_, own, _)| *own == meaning);
        choice.map_or("", |(word, ..)| word)
    }

    fn find(self, word: &str) -> Option<T> {
        let mut choices = self.0.iter();
        let (_, meaning, _) = choices.find(|(own, ..)| own.eq_ignore_ascii_case(word))?;
        Some(*meaning)
    }
}

#[rustfmt::skip]
pub const FORMATS: Choices<Format> = Choices(&[
    ("text", Format::Text, "For people: a picture, a table or a list of options"),
    ("json", Format::Json, "One object, or one a line under `--each`"),
    ("csv",  Format::Csv,  "A row for each chosen option"),
    ("xlsx", Format::Xlsx, "The same rows as an Excel workbook"),
    ("grid", Format::Grid, "The picture's bare rows, with `---` between answers"),
    ("line", Format::Line, "One answer a line"),
    ("svg",  Format::Svg,  "A picture to print; several solutions make a sheet"),
]);

#[rustfmt::skip]
pub const CHECK_FORMATS: Choices<CheckFormat> = Choices(&[
    ("text",   CheckFormat::Text,   "For people"),
    ("json",   CheckFormat::Json,   "One object"),
    ("junit",  CheckFormat::Junit,  "JUnit XML, for GitLab and Jenkins"),
    ("github", CheckFormat::Github, "Annotations for GitHub Actions"),
    ("sarif",  CheckFormat::Sarif,  "SARIF 2.1.0, for code scanning"),
]);

#[rustfmt::skip]
pub const MATRIX_FORMATS: Choices<MatrixFormat> = Choices(&[
    ("dlx",     MatrixFormat::Dlx,     "Knuth's format, with colours, bounds and costs"),
    ("scp",     MatrixFormat::Scp,     "OR-Library set covering, item by item"),
    ("rail",    MatrixFormat::Rail,    "OR-Library set covering, option by option"),
    ("spp",     MatrixFormat::Spp,     "OR-Library set partitioning"),
    ("steiner", MatrixFormat::Steiner, "Steiner triple covering"),
    ("hgr",     MatrixFormat::Hgr,     "PACE hitting set"),
    ("matrix",  MatrixFormat::Matrix,  "Rows of 0 and 1"),
]);

#[rustfmt::skip]
pub const EXPORT_FORMATS: Choices<ExportFormat> = Choices(&[
    ("dlx",  ExportFormat::Dlx,  "Knuth's format"),
    ("json", ExportFormat::Json, "Everything, with names"),
    ("lp",   ExportFormat::Lp,   "CPLEX LP, for integer programming solvers"),
    ("cnf",  ExportFormat::Cnf,  "DIMACS, for SAT solvers; variable N is option N"),
    ("opb",  ExportFormat::Opb,  "For pseudo-Boolean solvers, and for checking a `solve --proof`"),
]);

#[rustfmt::skip]
pub const ENGINES: Choices<Engine> = Choices(&[
    ("auto", Engine::Auto, "Chosen from the matrix"),
    ("dlx", Engine::Dlx, "Dancing links"),
    ("learn", Engine::Learn, "Search that learns from its conflicts"),
]);

pub const CPUS: Choices<Cpu> = Choices(&[
    ("portable", Cpu::Portable, ""),
    ("avx2", Cpu::Avx2, ""),
    ("avx512", Cpu::Avx512, ""),
]);

pub const MODES: Choices<Mode> =
    Choices(&[("exact", Mode::Exact, ""), ("repeat", Mode::Repeat, "")]);

pub const GOALS: Choices<Goal> = Choices(&[
    ("any", Goal::Any, ""),
    ("min", Goal::MinCost, ""),
    ("max", Goal::MaxCost, ""),
    ("irredundant", Goal::Irredundant, ""),
]);
