//! The few lines that a diagnostic shows, copied out of their files.
//!
//! miette draws one source, and panics on a label past column 65,535. So the labelled lines of all
//! files are joined into one short text, with long lines clipped, that knows where each came from.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::location::{clamp, line_start};
use super::printable::is_hidden;
use super::{FileId, Label, Location, Sources, printable};

/// A line of more bytes than this is clipped to the parts around its labels.
const LONGEST_LINE: usize = 200;
/// The bytes that a clipped line keeps on each side of a label's start and end.
const MARGIN: usize = 32;
/// A label on more lines than this is drawn on its first.
const TALLEST_LABEL: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    text: String,
    snippets: Vec<Snippet>,
    marks: Vec<(LabeledSpan, Location)>,
}

/// Consecutive lines of one file.
#[derive(Clone, Debug)]
struct Snippet {
    name: String,
    first_line: usize,
    range: Range<usize>,
}

/// A label on its way into the excerpt.
struct Mark {
    /// Its place among the diagnostic's labels.
    rank: usize,
    file: FileId,
    range: Range<usize>,
    /// Its lines, and one more on each side.
    context: Range<usize>,
    text: String,
    location: Location,
}

impl Mark {
    fn new(rank: usize, label: &Label, sources: &Sources) -> Self {
        let text = &*sources.file(label.span.file).text;
        let mut range = clamp(text, label.span);
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at);
        if text[range.clone()].lines().nth(TALLEST_LABEL).is_some() {
            range.end = line_end(range.start);
        }
        range.end = range.start + text[range.clone()].trim_end_matches('\n').len();
        let above = line_start(text, line_start(text, range.start).saturating_sub(1));
        let below = match line_end(range.end) {
            end if end + 1 < text.len() => line_end(end + 1),
            end => end,
        };
        Self {
            rank,
            file: label.span.file,
            range,
            context: above..below,
            text: label.text.clone(),
            location: sources.locate(label.span),
        }
    }
}

/// Gathers marks whose lines touch, and puts the group with the main label first.
fn group(mut marks: Vec<Mark>) -> Vec<Vec<Mark>> {
    marks.sort_by_key(|mark| (mark.file, mark.range.start, mark.range.end));
    marks.dedup_by(|later, kept| {
        let same = (later.file, &later.range) == (kept.file, &kept.range);
        if same && !later.text.is_empty() && !kept.text.lines().any(|line| line == later.text) {
            let separator = if kept.text.is_empty() { "" } else { "\n" };
            kept.text = format!("{}{separator}{}", kept.text, later.text);
        }
        same
    });
    let mut groups: Vec<Vec<Mark>> = Vec::new();
    for mark in marks {
        let touches =
            |other: &Mark| other.file == mark.file && mark.context.start <= other.context.end + 1;
        match groups.last_mut() {
            Some(last) if last.iter().any(touches) => last.push(mark),
            _ => groups.push(vec![mark]),
        }
    }
    groups.sort_by_key(|group| group.iter().map(|mark| mark.rank).min());
    groups
}

/// The parts of a line to show, in order. `anchors` are the sorted offsets where labels start or end.
fn visible_parts(text: &str, line: Range<usize>, anchors: &[usize]) -> Vec<Range<usize>> {
    if line.len() <= LONGEST_LINE {
        return vec![line];
    }
    let mut parts: Vec<Range<usize>> = Vec::new();
    for &anchor in anchors {
        if (line.start..=line.end).contains(&anchor) {
            let start = text.floor_char_boundary(anchor.saturating_sub(MARGIN).max(line.start));
            let end = text.ceil_char_boundary((anchor + MARGIN).min(line.end));
            match parts.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => parts.push(start..end),
            }
        }
    }
    if parts.is_empty() {
        parts.push(line.start..text.ceil_char_boundary(line.start + 2 * MARGIN));
    }
    parts
}

impl Excerpt {
    pub fn new(labels: &[Label], sources: &Sources) -> Self {
        let marks = labels.iter().enumerate();
        let marks = marks.map(|(rank, label)| Mark::new(rank, label, sources));
        let mut excerpt = Self::default();
        for marks in group(marks.collect()) {
            excerpt.add_snippet(marks, sources);
        }
        excerpt
    }

    fn add_snippet(&mut self, marks: Vec<Mark>, sources: &Sources) {
        let first = &marks[0];
        let file = sources.file(first.file);
        let end = marks.iter().map(|mark| mark.context.end).max();
        let lines = first.context.start..end.unwrap_or(first.context.end);
        let lines_above = file.text[lines.start..first.range.start].matches('\n');
        let first_line = first.location.line - lines_above.count();

        let ends = marks
            .iter()
            .flat_map(|mark| [mark.range.start, mark.range.end]);
        let mut anchors: Vec<usize> = ends.collect();
        anchors.sort_unstable();
        let start = self.text.len();
        let moved = self.copy_lines(&file.text, lines, &anchors);
        self.snippets.push(Snippet {
            name: printable(&file.name).into_owned(),
            first_line,
            range: start..self.text.len(),
        });

        let new_offset = |old| moved[anchors.partition_point(|&anchor| anchor < old)];
        let main = marks.iter().map(|mark| mark.rank).min();
        for mark in marks {
            let text = Some(mark.text).filter(|text| !text.is_empty());
            let span = new_offset(mark.range.start)..new_offset(mark.range.end);
            let label = match Some(mark.rank) == main {
                true => LabeledSpan::new_primary_with_span(text, span),
                false => LabeledSpan::new_with_span(text, span),
            };
            self.marks.push((label, mark.location));
        }
    }

    /// Appends the lines, clipped and printable. Returns the new offset of each anchor.
    fn copy_lines(&mut self, text: &str, lines: Range<usize>, anchors: &[usize]) -> Vec<usize> {
        let mut moved = Vec::with_capacity(anchors.len());
        let mut start = lines.start;
        for line in text[lines].split('\n') {
            let line = start..start + line.len();
            let mut copied = line.start;
            for part in visible_parts(text, line.clone(), anchors) {
                if part.start > copied {
                    self.text.push('…');
                }
                for (at, character) in text[part.clone()].char_indices() {
                    let reached = anchors.partition_point(|&anchor| anchor <= part.start + at);
                    moved.resize(reached, self.text.len());
                    match character != '\t' && is_hidden(character) {
                        true => self.text.extend(character.escape_default()),
                        false => self.text.push(character),
                    }
                }
                copied = part.end;
            }
            if copied < line.end {
                self.text.push('…');
            }
            let reached = anchors.partition_point(|&anchor| anchor <= line.end);
            moved.resize(reached, self.text.len());
            self.text.push('\n');
            start = line.end + 1;
        }
        moved
    }

    pub fn labels(&self) -> impl Iterator<Item = LabeledSpan> + '_ {
        self.marks.iter().map(|(label, _)| label.clone())
    }
}

impl SourceCode for Excerpt {
    /// With context, gives the span's whole snippet. Without, gives a label's true line and column.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let wanted = span.offset()..span.offset() + span.len();
        let holds = |snippet: &&Snippet| {
            snippet.range.contains(&wanted.start) && wanted.end <= snippet.range.end
        };
        let snippet = self.snippets.iter().find(holds);
        let snippet = snippet.ok_or(MietteError::OutOfBounds)?;
        let mut marks = self.marks.iter();
        let mark = marks.find(|(label, _)| label.offset() == wanted.start);
        let (range, line, column) = match mark {
            Some((_, at)) if lines_before + lines_after == 0 => (wanted, at.line, at.column),
            _ => (snippet.range.clone(), snippet.first_line, 1),
        };
        let data = &self.text.as_bytes()[range.clone()];
        let line_count = data.iter().filter(|&&byte| byte == b'\n').count();
        Ok(Box::new(MietteSpanContents::new_named(
            snippet.name.clone(),
            data,
            range.into(),
            line.saturating_sub(1),
            column - 1,
            line_count,
        )))
    }
}
