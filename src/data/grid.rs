//! The built-in `grid`: a puzzle as people type it.

use crate::source::{Diagnostic, Limits, Sources, Span};
use crate::value::{Evaluated, Grid, Value};

/// A line of this many characters is a whole square grid.
pub const FOLDED_LENGTHS: [usize; 3] = [81, 256, 625];

/// A part of the text, and where it stands in a file if that is known.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub span: Option<Span>,
}

impl<'a> Piece<'a> {
    /// `part` is a slice of this piece's text.
    #[inline]
    pub fn part(self, part: &'a str) -> Self {
        let place = |span: Span| {
            let start = span.start as usize + (part.as_ptr().addr() - self.text.as_ptr().addr());
            Span::new(span.file, start..start + part.len())
        };
        Self {
            text: part,
            span: self.span.map(place),
        }
    }

    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(move |line| self.part(line))
    }

    pub fn characters(self) -> impl Iterator<Item = Self> {
        self.text
            .split_inclusive(|_| true)
            .map(move |letter| self.part(letter))
    }

    #[inline]
    pub fn cell(self) -> Value {
        match self.text.as_bytes() {
            [] | [b'.' | b'?' | b'_'] => Value::None,
            _ => Value::from(self.text).at(self.span),
        }
    }

    pub fn blame(self, error: Diagnostic, label: impl Into<String>) -> Diagnostic {
        match self.span {
            Some(span) => error.label(span, label),
            None => error,
        }
    }
}

/// Box-drawing characters count as `|`, `-` and `+`.
fn plain(letter: char) -> char {
    match letter {
        '¦' | '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' => '|',
        '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' => '-',
        '\u{2500}'..='\u{257F}' => '+',
        _ => letter,
    }
}

fn is_bar(letter: char) -> bool {
    plain(letter) == '|'
}

/// Whether a line could be a rule between rows.
pub fn may_be_rule(line: &str) -> bool {
    let has_stroke = line
        .chars()
        .any(|letter| matches!(plain(letter), '-' | '+' | '='));
    has_stroke
        && line
            .chars()
            .all(|letter| matches!(plain(letter), '-' | '+' | '=' | '|' | ' '))
}

pub fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

/// The lines of a text. A block string has lost its indent, so each is looked for in the file.
fn located<'a>(text: &'a str, origin: Option<Span>, sources: &Sources) -> Vec<Piece<'a>> {
    let written = origin.map_or("", |span| sources.text(span));
    let mut from = Some(0);
    let locate = |line: &'a str| {
        let start = from.and_then(|from| Some(from + written[from..].find(line)?));
        from = start.map(|start| start + line.len());
        let found = start.map(|start| {
            Piece {
                text: written,
                span: origin,
            }
            .part(&written[start..start + line.len()])
        });
        Piece {
            text: line,
            span: found.and_then(|found| found.span),
        }
    };
    text.lines().map(locate).collect()
}

pub fn grid(
    text: &str,
    origin: Option<Span>,
    separator: Option<&str>,
    sources: &Sources,
    limits: &Limits,
) -> Evaluated {
    check_size(text, limits)?;
    let lines = located(text, origin, sources);
    let cut = |line: Piece<'_>| match separator {
        Some("") | None => line.characters().map(Piece::cell).collect(),
        Some(separator) => line
            .text
            .split(separator)
            .map(|field| line.part(field).cell())
            .collect(),
    };
    let grid = match separator {
        None => read(&lines)?,
        Some(_) => assemble(
            lines
                .iter()
                .map(|&line| Row {
                    line,
                    cells: cut(line),
                })
                .collect(),
        )?,
    };
    Ok(grid.into())
}

pub fn check_size(text: &str, limits: &Limits) -> Evaluated<()> {
    match text.len() > limits.list_len {
        true => Err(Limits::exceeded("this grid", limits.list_len, "characters")),
        false => Ok(()),
    }
}

pub struct Row<'a> {
    pub line: Piece<'a>,
    pub cells: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    Fields(char),
    Tokens,
    Characters,
}

impl Cut {
    fn cells(self, line: Piece) -> Vec<Value> {
        let is_gap = |letter: char| letter.is_whitespace() || is_bar(letter);
        let cell = |text: &str| line.part(text).cell();
        match self {
            Self::Characters => line
                .characters()
                .filter(|letter| !letter.text.starts_with(is_gap))
                .map(Piece::cell)
                .collect(),
            Self::Tokens => line
                .text
                .split(is_gap)
                .filter(|token| !token.is_empty())
                .map(cell)
                .collect(),
            Self::Fields('|') => {
                let inner = line.text.trim();
                let inner = inner.strip_prefix(is_bar).unwrap_or(inner);
                inner
                    .strip_suffix(is_bar)
                    .unwrap_or(inner)
                    .split(is_bar)
                    .map(str::trim)
                    .map(cell)
                    .collect()
            }
            Self::Fields(separator) => {
                let mut cells = Vec::new();
                for field in line.text.split(separator) {
                    let has_bar = field.contains(is_bar);
                    let parts = field
                        .split(is_bar)
                        .map(str::trim)
                        .filter(|part| !has_bar || !part.is_empty());
                    cells.extend(
                        parts
                            .map(|part| {
                                part.strip_prefix('"')
                                    .and_then(|part| part.strip_suffix('"'))
                                    .unwrap_or(part)
                            })
                            .map(cell),
                    );
                }
                cells
            }
        }
    }

    /// The rows under this reading, without the rules.
    fn rows<'a>(self, lines: &[Piece<'a>]) -> Vec<Row<'a>> {
        let lines = lines.iter().filter(|line| {
            !line.text.trim().is_empty() || self == Self::Fields('\t') && line.text.contains('\t')
        });
        let mut rows = Vec::from_iter(lines.map(|&line| Row {
            line,
            cells: self.cells(line),
        }));
        rows.retain(|row| {
            !(may_be_rule(row.line.text)
                && row.line.text.contains(|letter| {
                    plain(letter) == '+' || letter > '\u{7f}' && !is_bar(letter)
                }))
        });
        let is_sure: fn(&Row) -> bool = |row| !may_be_rule(row.line.text);
        if let Some(width) = rows
            .iter()
            .find(|row| is_sure(row))
            .map(|row| row.cells.len())
        {
            rows.retain(|row| is_sure(row) || row.cells.len() == width);
            let is_row: fn(&Row) -> bool = |row| {
                !may_be_rule(row.line.text)
                    || !row.line.text.contains("--") && !row.line.text.contains('=')
            };
            if let Some(keep) = [is_row, is_sure]
                .into_iter()
                .find(|keep| rows.iter().filter(|row| keep(row)).count() == width)
            {
                rows.retain(keep);
            }
        }
        rows
    }
}

fn separator(lines: &[Piece]) -> Option<char> {
    let any = |test: &dyn Fn(&str) -> bool| lines.iter().any(|line| test(line.text));
    let rows = || {
        lines
            .iter()
            .map(|line| line.text)
            .filter(|text| !text.is_empty() && !may_be_rule(text))
    };
    let is_tabbed = any(&|text| text.trim().contains('\t'))
        || lines.len() > 1 && rows().all(|text| text.matches('\t').count() + 1 == lines.len());
    // A ruled table shows its empty cells by the bars alone.
    let is_barred = || {
        let has_empty_cell = |text: &str| {
            text.split(is_bar)
                .skip(1)
                .zip(text.split(is_bar).skip(2))
                .any(|(field, _)| field.trim().is_empty() && !field.is_empty())
        };
        rows().any(has_empty_cell)
            && rows().all(|text| text.split(is_bar).all(|field| !field.trim().contains(' ')))
    };
    let marked = [';', ',']
        .into_iter()
        .find(|&mark| any(&|text| text.contains(mark)));
    is_tabbed
        .then_some('\t')
        .or(marked)
        .or_else(|| is_barred().then_some('|'))
}

/// The cells of a line of a spreadsheet's export.
pub fn fields(line: Piece, separator: char) -> Vec<Value> {
    Cut::Fields(separator).cells(line)
}

/// The square that spaces alone cut, whose cells may be lists such as `1,2,4`.
pub fn square_of_tokens(lines: &[Piece]) -> Option<Grid> {
    let rows = Cut::Tokens.rows(lines);
    let is_square = rows.len() > 1 && makes_square(&rows);
    is_square.then(|| folded(rows.into_iter().flat_map(|row| row.cells).collect()))
}

/// How many cells a lone row has, where single characters are the cells if they can be.
pub fn width(line: &str) -> usize {
    let line = Piece {
        text: line,
        span: None,
    };
    let has_lone_character = || {
        Cut::Tokens
            .cells(line)
            .iter()
            .any(|cell| cell.as_str().is_none_or(|text| text.chars().count() == 1))
    };
    let cut = match separator(&[line]) {
        Some(separator) => Cut::Fields(separator),
        None if line.text.contains('\t') && line.text.trim().chars().count() < 3 => {
            Cut::Fields('\t')
        }
        None if line.text.trim().contains(' ') && has_lone_character() => Cut::Tokens,
        None => Cut::Characters,
    };
    cut.cells(line).len()
}

fn is_even(rows: &[Row]) -> bool {
    rows.iter()
        .all(|row| row.cells.len() == rows[0].cells.len())
}

fn makes_square(rows: &[Row]) -> bool {
    match rows {
        [only] => is_square(only.cells.len()),
        _ => rows.iter().all(|row| row.cells.len() == rows.len()),
    }
}

/// Reads lines with no separator given.
pub fn read(lines: &[Piece]) -> Evaluated<Grid> {
    fold_or_assemble(match separator(lines) {
        Some(separator) => Cut::Fields(separator).rows(lines),
        None => by_spaces_or_characters(lines)?,
    })
}

/// One row with a square number of cells is a whole grid.
pub fn fold_or_assemble(mut rows: Vec<Row>) -> Evaluated<Grid> {
    match &mut rows[..] {
        [only] if is_square(only.cells.len()) => Ok(folded(std::mem::take(&mut only.cells))),
        _ => assemble(rows),
    }
}

pub fn folded(cells: Vec<Value>) -> Grid {
    let side = cells.len().isqrt();
    Grid::new(side, side, cells)
}

fn by_spaces_or_characters<'a>(lines: &[Piece<'a>]) -> Evaluated<Vec<Row<'a>>> {
    let letters = Cut::Characters.rows(lines);
    let has_spaces = letters
        .iter()
        .any(|row| row.line.text.trim().contains(char::is_whitespace));
    if !has_spaces || matches!(&letters[..], [only] if FOLDED_LENGTHS.contains(&only.cells.len())) {
        return Ok(letters);
    }
    let tokens = Cut::Tokens.rows(lines);
    if makes_square(&tokens) {
        return Ok(tokens);
    }
    if makes_square(&letters) {
        return Ok(letters);
    }
    let hides_a_blank = |cell: &Value| {
        cell.as_str()
            .is_some_and(|text| text.contains(['.', '?', '_']))
    };
    match tokens
        .iter()
        .find(|row| row.cells.iter().any(hides_a_blank))
    {
        Some(row) if is_even(&tokens) && is_even(&letters) => {
            let message = format!(
                "this grid could have {} tokens or {} characters a row",
                row.cells.len(),
                letters[0].cells.len()
            );
            let error = Diagnostic::error("ambiguous-grid", message)
                .help("give `grid` a separator: `grid(text, \" \")` for tokens, or drop the spaces for characters");
            Err(row.line.blame(error, "either reading fits"))
        }
        _ => Ok(tokens),
    }
}

fn assemble(rows: Vec<Row>) -> Evaluated<Grid> {
    let mut widths = Vec::from_iter(rows.iter().map(|row| row.cells.len()));
    widths.sort_unstable();
    let usual = widths
        .get(widths.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0);
    let with_width = |is_usual: bool| {
        rows.iter()
            .find(|row| (row.cells.len() == usual) == is_usual)
    };
    if let (Some(odd), Some(other)) = (with_width(false), with_width(true)) {
        let message = format!(
            "the rows of this grid have {usual} and {} cells",
            odd.cells.len()
        );
        let error = Diagnostic::error("ragged-grid", message)
            .help("give every row the same number of cells, with `.` for an empty one");
        let error = odd
            .line
            .blame(error, crate::source::plural(odd.cells.len() as u64, "cell"));
        return Err(other
            .line
            .blame(error, crate::source::plural(usual as u64, "cell")));
    }
    Ok(Grid::new(
        rows.len(),
        usual,
        rows.into_iter().flat_map(|row| row.cells).collect(),
    ))
}
