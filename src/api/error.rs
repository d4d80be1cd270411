//! The library's one error type.

use std::fmt::{self, Debug, Display};

use miette::{LabeledSpan, SourceCode};

use crate::compile::Failure;
use crate::control::Stop;
use crate::source::{Diagnostic, Report, Sources};

/// A diagnostic: a mistake, a failed claim, a reason, or a run that was stopped.
///
/// It is a [`miette::Diagnostic`], with any further mistakes as its related ones. `Display` gives
/// the message, and `Debug` the whole report with its source lines.
///
/// ```
/// let error = coverc::Spec::from_text("item row[digts]").compile().unwrap_err();
/// assert_eq!(error.code(), "unknown-name");
/// assert!(!error.is_stopped());
/// assert!(format!("{error:?}").contains("item row[digts]"));
/// ```
#[derive(Clone)]
pub struct Error(Vec<Report>);

impl Error {
    /// `reports` is not empty.
    pub(super) fn new(reports: Vec<Report>) -> Self {
        Self(reports)
    }

    pub(super) fn at(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self(vec![Report::new(diagnostic, sources)])
    }

    pub(super) fn of(failure: impl Into<Failure>) -> Self {
        let Failure {
            sources,
            diagnostics,
        } = failure.into();
        Self(
            diagnostics
                .into_iter()
                .map(|diagnostic| Report::new(diagnostic, &sources))
                .collect(),
        )
    }

    pub(super) fn stopped(stop: Stop) -> Self {
        Self::of(Diagnostic::from(stop))
    }

    /// The stable code, such as `unknown-name`.
    pub fn code(&self) -> &str {
        self.0[0].diagnostic().code
    }

    /// Whether a timeout or a [`Canceller`](crate::Canceller) ended the work, and nothing is wrong.
    pub fn is_stopped(&self) -> bool {
        self.0
            .iter()
            .any(|report| report.diagnostic().stop.is_some())
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(&self.0[0], out)
    }
}

impl Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|report| writeln!(out, "{}", report.render(false)))
    }
}

impl std::error::Error for Error {}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(crate::check::formats::diagnostic_json))
    }
}

impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.0[0].code()
    }

    fn severity(&self) -> Option<miette::Severity> {
        self.0[0].severity()
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.0[0].help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0[0].source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0[0].labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(
            self.0[1..]
                .iter()
                .map(|report| report as &dyn miette::Diagnostic),
        ))
    }
}
