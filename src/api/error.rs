//! The library's one error type.

use std::fmt::{self, Debug, Display};
use std::io;
use std::path::Path;

use miette::{LabeledSpan, SourceCode};

use crate::compile::Failure;
use crate::control::Stop;
use crate::source::{Access, Diagnostic, Report, Sources};

/// A diagnostic: a mistake, a failed claim, a reason, or a run that was stopped.
///
/// It is a [`miette::Diagnostic`], with any further mistakes as its related ones. `Display` gives
/// the message, and `Debug` the whole report with its source lines. It serialises as a list of
/// diagnostics, each with the lines and columns of its labels.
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
    /// An error of the caller's own, which is then shown as the library's are.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self::of(Diagnostic::error(code, message))
    }

    /// The error that the library gives for a file on the disk that cannot be read.
    pub fn unreadable(path: impl AsRef<Path>, error: &io::Error) -> Self {
        Self::of(Access::default().unreadable(path.as_ref(), error))
    }

    /// Adds a line of context.
    pub fn with_note(mut self, note: impl AsRef<str>) -> Self {
        for report in &mut self.0 {
            report.add_note(note.as_ref());
        }
        self
    }

    /// Says what to do about it, in place of any earlier help.
    pub fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.0[0].set_help(help.as_ref());
        self
    }

    /// Makes it a warning.
    pub fn into_warning(mut self) -> Self {
        self.0.iter_mut().for_each(Report::demote);
        self
    }

    /// The stable code, such as `unknown-name`.
    pub fn code(&self) -> &str {
        self.0[0].diagnostic().code
    }

    /// Whether a limit or a [`Canceller`](crate::Canceller) ended the work, and nothing is wrong.
    pub fn is_stopped(&self) -> bool {
        self.stop().is_some()
    }

    /// What ended the work, if it [was stopped](Self::is_stopped).
    pub fn stop(&self) -> Option<Stop> {
        self.0.iter().find_map(|report| report.diagnostic().stop)
    }

    /// Each of its diagnostics as an error of its own, the first first.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        self.0.iter().map(|report| Self(vec![report.clone()]))
    }

    /// The whole report with its source lines, safe to print on a terminal.
    pub fn render(&self, colour: bool) -> String {
        Vec::from_iter(self.0.iter().map(|report| report.render(colour))).join("\n")
    }

    /// `None` if there is no report.
    pub(super) fn from_reports(reports: Vec<Report>) -> Option<Self> {
        (!reports.is_empty()).then_some(Self(reports))
    }

    pub(super) fn at(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self(vec![Report::new(diagnostic, sources)])
    }

    pub(super) fn of(failure: impl Into<Failure>) -> Self {
        let failure = failure.into();
        let report = |diagnostic| Report::new(diagnostic, &failure.sources);
        Self(failure.diagnostics.into_iter().map(report).collect())
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::of(Diagnostic::from(stop))
    }
}

/// For an error in writing results. Its code is `closed-pipe` if their reader has gone, and
/// otherwise `cannot-write`.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let code = match error.kind() {
            io::ErrorKind::BrokenPipe => "closed-pipe",
            _ => "cannot-write",
        };
        Self::new(code, format!("cannot write the results: {error}"))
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
