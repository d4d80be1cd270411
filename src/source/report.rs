//! A diagnostic with the text that it points at, ready to be shown.

use std::fmt::{self, Display};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{Diagnostic, Location, Severity, Sources, printable};

const MOST_LABELS: usize = 100;
/// In characters. A message can quote a value of any size.
const LONGEST_SENTENCE: usize = 1000;

/// Holds only the lines that it shows, so it may outlive its [`Sources`]. All its text is printable.
#[derive(Clone, Debug)]
pub struct Report {
    diagnostic: Diagnostic,
    locations: Vec<Location>,
    excerpt: Box<Excerpt>,
}

/// Keeps the line breaks, and cuts the middle out of a very long line.
fn tidy(text: &mut String) {
    let lines = text.split('\n').map(|line| {
        let head = line.char_indices().nth(LONGEST_SENTENCE * 3 / 4);
        let tail = line.char_indices().nth_back(LONGEST_SENTENCE / 4);
        match (head, tail) {
            (Some((head, _)), Some((tail, _))) if head < tail => {
                format!("{}…{}", printable(&line[..head]), printable(&line[tail..]))
            }
            _ => printable(line).into_owned(),
        }
    });
    *text = lines.collect::<Vec<_>>().join("\n");
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Report {
    pub fn new(mut diagnostic: Diagnostic, sources: &Sources) -> Self {
        let details = &mut *diagnostic;
        details.labels.truncate(MOST_LABELS);
        tidy(&mut details.message);
        details.notes.iter_mut().for_each(tidy);
        details.help.iter_mut().for_each(tidy);
        for label in &mut details.labels {
            tidy(&mut label.text);
        }
        let spans = details.labels.iter().map(|label| label.span);
        Self {
            locations: spans.map(|span| sources.locate(span)).collect(),
            excerpt: Box::new(Excerpt::new(&details.labels, sources)),
            diagnostic,
        }
    }

    pub fn add_note(&mut self, note: &str) {
        self.diagnostic.notes.push(printable(note).into());
    }

    pub fn set_help(&mut self, help: &str) {
        self.diagnostic.help = Some(printable(help).into());
    }

    pub fn demote(&mut self) {
        self.diagnostic.severity = Severity::Warning;
    }

    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// The place of each label, the main one first.
    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// Ends with a line break. Sentences are not wrapped, so that logs can be searched for them.
    pub fn render(&self, colour: bool) -> String {
        let theme = match colour {
            true => GraphicalTheme::unicode(),
            false => GraphicalTheme::unicode_nocolor(),
        };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        let mut drawn = String::new();
        let result = handler.with_links(false).render_report(&mut drawn, self);
        result.expect("every label lies in the excerpt");

        // miette's heading is the bare code and a blank line. Ours also gives the severity.
        let body = drawn.split_once("\n\n").map_or(&*drawn, |(_, body)| body);
        let severity = self.diagnostic.severity;
        let code = self.diagnostic.code;
        let style = match severity {
            _ if !colour => anstyle::Style::new(),

            Severity::Warning => anstyle::AnsiColor::Yellow.on_default().bold(),
            Severity::Error => anstyle::AnsiColor::Red.on_default().bold(),
        };
        let mut text = format!("{style}{}[{code}]{style:#}\n", severity.name());
        for line in body.lines() {
            text += line.trim_end_matches(' ');
            text += "\n";
        }
        text
    }
}

/// The message, then each note on a line of its own.
impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.diagnostic.message)?;
        let mut notes = self.diagnostic.notes.iter();
        notes.try_for_each(|note| write!(out, "\n{note}"))
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.diagnostic.code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.diagnostic.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&*self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{SourceFile, Span};

    fn span_of(sources: &mut Sources, file: SourceFile, needle: &str) -> Span {
        let start = file.text.find(needle).unwrap();
        Span::new(sources.add(file), start..start + needle.len())
    }

    #[test]
    fn shows_labels_in_several_files_with_their_own_line_numbers() {
        let mut sources = Sources::default();
        let mut fence = SourceFile::new("README.md", "item a\n\ngiven é, x\n");
        fence.first_line = 98;
        let given = span_of(&mut sources, fence, "x");
        let table = SourceFile::new("staff.csv", "name,away\nA,\nB,mon\nC,\nD,");
        let cell = span_of(&mut sources, table, "mon");
        let diagnostic = Diagnostic::error("clash", "it clashes")
            .label(cell, "this cell")
            .label(given, "this line")
            .note("when p = 1")
            .help("drop one");
        let expected = "\
error[clash]
  × it clashes
  │ when p = 1
   ╭─[staff.csv:3:3]
 2 │ A,
 3 │ B,mon
   ·   ─┬─
   ·    ╰── this cell
 4 │ C,
   ╰────
     ╭─[README.md:100:10]
  99 │
 100 │ given é, x
     ·          ┬
     ·          ╰── this line
     ╰────
  help: drop one
";
        assert_eq!(Report::new(diagnostic, &sources).render(false), expected);
    }

    #[test]
    fn clips_a_long_line_and_keeps_its_true_column() {
        let mut sources = Sources::default();
        let text = format!("{0}bad{0}", "é,".repeat(50_000));
        let span = span_of(&mut sources, SourceFile::new("wide.json", text), "bad");
        let diagnostic = Diagnostic::error("code", "wide").label(span, "here");
        let shown = Report::new(diagnostic, &sources).render(false);
        assert!(shown.contains("[wide.json:1:100001]"), "{shown}");
        assert!(shown.contains("é,badé,") && shown.len() < 500, "{shown}");
    }

    #[test]
    fn any_spans_in_any_text_render_without_control_characters() {
        let pieces = [
            "a", "東", "\n", "\n", "\t", "\r", "\x1b[2J", "e\u{301}", " ",
        ];
        let long = "xé".repeat(150);
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut sources = Sources::default();
            let mut diagnostic = Diagnostic::warning("code", "\x1b[1m").help("\x07");
            for _ in 0..2 {
                let mut piece = || pieces.get(rng.usize(..10)).copied().unwrap_or(&long);
                let text: String = (0..seed % 40).map(|_| piece()).collect();
                let length = text.len();
                let file = sources.add(SourceFile::new("\x1bname", text));
                for number in 0..rng.u8(..4) {
                    let start = rng.usize(..length + 3);
                    let end = start + [0, 1, 7, 2000][rng.usize(..4)];
                    let span = Span::new(file, start..end);
                    diagnostic = diagnostic.label(span, format!("label {number}\x08"));
                }
            }
            let shown = Report::new(diagnostic, &sources).render(false);
            let is_raw = |character: char| character.is_control() && character != '\n';
            assert!(!shown.contains(is_raw), "seed {seed}: {shown:?}");
            assert!(!shown.contains("Failed to read"), "seed {seed}: {shown}");
        }
    }
}
