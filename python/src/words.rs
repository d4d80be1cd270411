//! The strings that arguments take, and what each stands for in the library.

use coverc::{Engine, ExportFormat, Format, Goal, MatrixFormat, Mode};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// An argument's name, and its words.
pub struct Words<T: 'static>(&'static str, &'static [(&'static str, T)]);

impl<T: Copy> Words<T> {
    pub fn find(&self, word: &str) -> Option<T> {
        let mut choices = self.1.iter();
        let &(_, meaning) = choices.find(|(own, _)| own.eq_ignore_ascii_case(word))?;
        Some(meaning)
    }

    pub fn read(&self, word: &str) -> PyResult<T> {
        self.find(word).ok_or_else(|| {
            let words = Vec::from_iter(self.1.iter().map(|(own, _)| format!("'{own}'")));
            let (name, words) = (self.0, words.join(", "));
            PyValueError::new_err(format!("{name} must be one of {words}, not {word:?}"))
        })
    }
}

pub const ENGINES: Words<Engine> = Words(
    "engine",
    &[
        ("auto", Engine::Auto),
        ("dlx", Engine::Dlx),
        ("learn", Engine::Learn),
    ],
);

pub const MODES: Words<Mode> = Words("mode", &[("exact", Mode::Exact), ("repeat", Mode::Repeat)]);

pub const GOALS: Words<Goal> = Words(
    "goal",
    &[
        ("any", Goal::Any),
        ("min", Goal::MinCost),
        ("max", Goal::MaxCost),
        ("irredundant", Goal::Irredundant),
    ],
);

pub const FORMATS: Words<Format> = Words(
    "format",
    &[
        ("text", Format::Text),
        ("json", Format::Json),
        ("csv", Format::Csv),
        ("xlsx", Format::Xlsx),
        ("grid", Format::Grid),
        ("line", Format::Line),
        ("svg", Format::Svg),
    ],
);

pub const EXPORT_FORMATS: Words<ExportFormat> = Words(
    "format",
    &[
        ("dlx", ExportFormat::Dlx),
        ("json", ExportFormat::Json),
        ("lp", ExportFormat::Lp),
        ("cnf", ExportFormat::Cnf),
        ("opb", ExportFormat::Opb),
    ],
);

pub const MATRIX_FORMATS: Words<MatrixFormat> = Words(
    "matrix",
    &[
        ("dlx", MatrixFormat::Dlx),
        ("scp", MatrixFormat::Scp),
        ("rail", MatrixFormat::Rail),
        ("spp", MatrixFormat::Spp),
        ("steiner", MatrixFormat::Steiner),
        ("hgr", MatrixFormat::Hgr),
        ("matrix", MatrixFormat::Matrix),
    ],
);
