//! The results of a check, one by one and as a report.

use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{CheckFormat, CheckStatus, Disk, Error, FileSystem};
use crate::check::Finding;
use crate::check::formats::{self, Summary};

/// The result of one `expect`. [`Check`](crate::Check) also gives one for each warning, and for a
/// spec that is broken or claims nothing.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption only { a }\nexpect solutions == 2").compile()?;
/// let checked = &model.check(&Settings::new())[0];
/// assert_eq!((checked.claim(), checked.holds()), ("solutions == 2", false));
/// assert!(checked.failure().unwrap().to_string().contains("is 1"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checked {
    finding: Finding,
    diagnostic: Option<Error>,
}

impl Checked {
    pub(super) fn new(finding: Finding) -> Self {
        Self {
            diagnostic: Error::from_reports(finding.reports.clone()),
            finding,
        }
    }

    /// The claim as it is written, without `expect`.
    pub fn claim(&self) -> &str {
        &self.finding.name
    }

    /// How it came out.
    pub fn status(&self) -> CheckStatus {
        self.finding.status
    }

    /// False too if it is undecided or could not be evaluated.
    pub fn holds(&self) -> bool {
        !self.status().is_bad()
    }

    /// The evidence against it, why it is not known to hold, or the warning.
    pub fn failure(&self) -> Option<&Error> {
        self.diagnostic.as_ref()
    }

    /// The number of the record that it was judged for, from 1.
    pub fn record(&self) -> Option<u64> {
        self.finding.record
    }

    /// Its line in the log of `coverc check`. A warning has none, nor has a record that passed.
    pub fn log_line(&self, colour: bool) -> Option<String> {
        formats::text::line(&self.finding, colour)
    }
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Checked", 3)?;
        fields.serialize_field("claim", self.claim())?;
        fields.serialize_field("status", self.status().name())?;
        fields.serialize_field("failure", &self.diagnostic)?;
        fields.end()
    }
}

/// The results of a check, for people or for a CI system. [`Check`](crate::Check) has an example.
#[derive(Clone)]
pub struct CheckReport {
    format: CheckFormat,
    colour: bool,
    files: Arc<dyn FileSystem>,
    findings: Vec<Finding>,
    summary: Summary,
}

impl CheckReport {
    /// No results yet.
    pub fn new(format: CheckFormat) -> Self {
        Self {
            format,
            colour: false,
            files: Arc::new(Disk),
            findings: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// Whether text gets a terminal's colours. By default it does not.
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// Where the specs were read from, if not the disk. Paths are given from its working directory.
    pub fn files(mut self, files: impl FileSystem + 'static) -> Self {
        self.files = Arc::new(files);
        self
    }

    /// Adds a result.
    pub fn add(&mut self, checked: Checked) {
        self.summary.add(checked.status());
        // Text names only what went wrong, so a long batch takes no memory.
        if self.format != CheckFormat::Text || !checked.holds() {
            self.findings.push(checked.finding);
        }
    }

    /// Whether nothing failed, was broken or stayed undecided.
    pub fn is_ok(&self) -> bool {
        self.summary.is_ok()
    }

    /// The whole report. In text it is what follows the [log](Checked::log_line).
    pub fn render(&self) -> String {
        formats::write(
            self.format,
            &self.findings,
            &self.summary,
            self.colour,
            &*self.files,
        )
    }
}
