//! SVG elements, and sheets of drawings.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

pub const TABLE_ROW: usize = 30;
pub const TABLE_WALL: f32 = 1.5;
pub const BOARD_WALL: f32 = 2.5;
pub const PADDING: usize = 9;
pub const GUTTER: usize = 28;
pub const TEXT_FONT: usize = 14;
pub const INK: &str = "#1c2128";
const CAPTION_INK: &str = "#57606a";
const CAPTION_COLUMNS: usize = 72;
const LINE_HEIGHT: usize = 26;
const MARGIN: usize = 12;

/// SVG elements within a box whose corner is the origin.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) body: String,
}

impl Drawing {
    /// A long one is broken between words.
    pub fn of_caption(text: &str) -> Self {
        let mut lines = vec![String::new()];
        for word in text.split_inclusive(' ') {
            match lines.last_mut() {
                Some(line) if line.is_empty() || line.width() + word.width() <= CAPTION_COLUMNS => {
                    line.push_str(word)
                }
                _ => lines.push(word.into()),
            }
        }
        let mut drawing = Self::default();
        let fill = format!(" fill=\"{CAPTION_INK}\"");
        for line in &lines {
            let middle = drawing.height + LINE_HEIGHT / 2;
            drawing.text(line, [0, middle], TEXT_FONT, &fill);
            drawing.width = drawing.width.max(text_width(line, TEXT_FONT));
            drawing.height += LINE_HEIGHT;
        }
        drawing
    }

    /// A caption after a sample of the line that it names.
    pub(super) fn of_key(text: &str, colour: &str) -> Self {
        let mut key = Self::default();
        key.strokes(
            &format!("M{PADDING} {}h{PADDING}", LINE_HEIGHT / 2),
            colour,
            MARGIN as f32,
        );
        key.place(&Self::of_caption(text), GUTTER + PADDING, 0);
        key
    }

    /// Ruled rows, each with a name on the left and a note on the right.
    pub fn of_list(rows: &[(String, String)]) -> Self {
        let width =
            |(name, note): &(String, String)| text_width(&format!("{name}{note}"), TEXT_FONT);
        let mut drawing = Self {
            width: rows.iter().map(width).max().unwrap_or(0) + 2 * PADDING,
            height: rows.len() * TABLE_ROW,
            body: String::new(),
        };
        let (right, bottom) = (drawing.width, drawing.height);
        let mut rules = String::new();
        for (at, (name, note)) in rows.iter().enumerate() {
            let y = at * TABLE_ROW + TABLE_ROW / 2;
            drawing.text(name, [PADDING, y], TEXT_FONT, "");
            if !note.is_empty() {
                drawing.text(
                    note,
                    [right - PADDING, y],
                    TEXT_FONT,
                    " text-anchor=\"end\"",
                );
            }
            let _ = write!(rules, "M0 {}H{right}", at * TABLE_ROW);
        }
        drawing.hairlines(&rules);
        drawing.walls(&format!("M0 0H{right}V{bottom}H0z"), TABLE_WALL);
        drawing
    }

    pub fn above(mut self, lower: &Self) -> Self {
        let gap = if lower.height == 0 { 0 } else { 4 };
        self.place(lower, 0, self.height + gap);
        self
    }

    fn place(&mut self, part: &Self, x: usize, y: usize) {
        let body = &part.body;
        let _ = writeln!(
            self.body,
            "<g transform=\"translate({x} {y})\">\n{body}</g>"
        );
        self.width = self.width.max(x + part.width);
        self.height = self.height.max(y + part.height);
    }

    pub fn in_rows(parts: &[Self], per_row: usize) -> Self {
        let pitch = parts.iter().map(|part| part.width).max().unwrap_or(0) + GUTTER;
        let mut whole = Self::default();
        for (at, row) in parts.chunks(per_row.max(1)).enumerate() {
            let y = if at == 0 { 0 } else { whole.height + GUTTER };
            for (column, part) in row.iter().enumerate() {
                whole.place(part, column * pitch, y);
            }
        }
        whole
    }

    /// `y` is the middle of the text: renderers disagree about `dominant-baseline`.
    pub(super) fn text(&mut self, text: &str, [x, y]: [usize; 2], size: usize, attributes: &str) {
        let y = y + size * 36 / 100;
        let text = quick_xml::escape::escape(text);
        let _ = writeln!(
            self.body,
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{attributes}>{text}</text>"
        );
    }

    pub(super) fn hairlines(&mut self, steps: &str) {
        self.path(
            steps,
            format_args!("fill=\"none\" stroke=\"{INK}\" stroke-opacity=\"0.2\""),
        );
    }

    pub(super) fn walls(&mut self, steps: &str, weight: f32) {
        let stroke = format!("stroke=\"{INK}\" stroke-width=\"{weight}\"");
        self.path(
            steps,
            format_args!("fill=\"none\" {stroke} stroke-linecap=\"square\""),
        );
    }

    pub(super) fn dashes(&mut self, steps: &str) {
        self.path(
            steps,
            format_args!("fill=\"none\" stroke=\"{INK}\" stroke-dasharray=\"3 2.5\""),
        );
    }

    /// Lines with round ends, so that one of no length is a dot.
    pub(super) fn strokes(&mut self, steps: &str, colour: &str, weight: f32) {
        let stroke = format!("stroke=\"{colour}\" stroke-width=\"{weight}\"");
        let round = "stroke-linecap=\"round\" stroke-linejoin=\"round\"";
        self.path(steps, format_args!("fill=\"none\" {stroke} {round}"));
    }

    pub(super) fn path(&mut self, steps: &str, attributes: std::fmt::Arguments) {
        if !steps.is_empty() {
            let _ = writeln!(self.body, "<path d=\"{steps}\" {attributes}/>");
        }
    }
}

/// Writes one document, with the drawings in rows on a sheet that is about square.
pub fn write_sheet(drawings: &[Drawing], out: &mut String) {
    let largest = |side: fn(&Drawing) -> usize| drawings.iter().map(side).max().unwrap_or(0);
    let shape = (
        largest(|one| one.height) + GUTTER,
        largest(|one| one.width) + GUTTER,
    );
    let per_row = (drawings.len() as f64 * shape.0 as f64 / shape.1 as f64).sqrt();
    let sheet = Drawing::in_rows(drawings, per_row.ceil() as usize);
    let (width, height) = (sheet.width + 2 * MARGIN, sheet.height + 2 * MARGIN);
    let _ = writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
         <g transform=\"translate({MARGIN} {MARGIN})\" fill=\"{INK}\">\n{}</g>\n</svg>",
        sheet.body
    );
}

/// No font is at hand, so this errs on the wide side.
pub fn text_width(text: &str, size: usize) -> usize {
    let broad = text.matches(['m', 'w', 'M', 'W', '@']).count();
    let capitals = text.matches(char::is_uppercase).count();
    (text.width() * 58 + capitals * 12 + broad * 28) * size / 100
}
