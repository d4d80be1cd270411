//! Data files, grids and numbers as people save them. Every value remembers its place.

mod builder;
mod csv;
mod date;
mod field;
mod grid;
mod headings;
mod json;
pub mod literal;
mod number;
mod records;
mod saved_grid;
mod sheet;
mod sheet_grid;
mod table;
mod test_reports;
mod toml;
mod xlsx;
mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use date::{date, day};
pub use field::{fields, unquoted};
pub use grid::{Piece, grid};
pub use number::{decimal, number};
pub use records::{RecordKind, Records};
pub use test_reports::{junit, lcov};

use self::builder::Builder;
use self::table::Table;
use crate::control::Control;
use crate::source::{Diagnostic, Encoding, FileId, Limits, SourceFile, Sources, Span};
use crate::value::{Evaluated, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Json,
    JsonLines,
    Toml,
    Yaml,
    Csv,
    Tsv,
    Xlsx,
    Text,
}

impl Format {
    fn of(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str().unwrap_or_default() {
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "xlsx" | "xlsm" => Self::Xlsx,
            _ => Self::Text,
        }
    }
}

/// Whether `load` gives more than a string for a file of this name.
pub fn is_data_file(path: &Path) -> bool {
    Format::of(path) != Format::Text
}

/// Whether the spans of such a file lie in a listing of its cells, and not in the file itself.
pub fn is_workbook(path: &Path) -> bool {
    Format::of(path) == Format::Xlsx
}

/// Whether `new` is still one string if it replaces `old` in such a file, with no quotes of its own.
pub fn fits_unquoted(path: &Path, old: &str, new: &str) -> bool {
    let adds = |marks: &str| (marks.chars()).any(|mark| new.contains(mark) && !old.contains(mark));
    match Format::of(path) {
        Format::Csv | Format::Tsv => !adds(",;"),
        Format::Yaml => {
            let is_constant = matches!(&*new.to_lowercase(), "true" | "false" | "null");
            new.starts_with(char::is_alphabetic) && !is_constant && !adds("',:#[]{}")
        }
        // It may be a part of a longer string, which the spec cuts up.
        _ => !adds("',;| "),
    }
}

/// Reads files into values, and adds their texts to `sources`.
pub struct Loader<'a> {
    pub sources: &'a mut Sources,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub encoding: Encoding,
}

impl Loader<'_> {
    /// Reads a file in the format that its name's ending gives.
    pub fn load(&mut self, name: &str, bytes: &[u8], sheet: Option<&str>) -> Evaluated {
        self.load_as(Format::of(Path::new(name)), name, bytes, sheet)
    }

    /// Reads what coverc itself has written, which is known by its content. The JSON of a batch
    /// has an object on each line.
    pub fn load_results(&mut self, name: &str, bytes: &[u8]) -> Evaluated {
        if bytes.starts_with(b"PK") {
            return self.workbook(name, bytes, None);
        }
        let text = self.encoding.decode(name, bytes)?.text;
        let is_object = |line: &&str| *line == "{" || line.starts_with("{\"");
        let format = match text.lines().map(str::trim).find(is_object) {
            Some(line) if line.ends_with('}') => Format::JsonLines,
            Some(_) => Format::Json,
            None => Format::Csv,
        };
        self.load_as(format, name, bytes, None)
    }

    fn load_as(
        &mut self,
        format: Format,
        name: &str,
        bytes: &[u8],
        sheet: Option<&str>,
    ) -> Evaluated {
        let read = match (format, sheet) {
            (Format::Xlsx, _) => return self.workbook(name, bytes, sheet),
            (_, Some(_)) => {
                let error = Diagnostic::error("bad-data", format!("{name} has no sheets"));
                return Err(error.help("name a sheet only for an .xlsx workbook"));
            }
            (Format::Csv | Format::Tsv, _) => return self.csv(name, bytes, format),
            (Format::Json, _) => json::read,
            (Format::JsonLines, _) => json::read_lines,
            (Format::Toml, _) => toml::read,
            (Format::Yaml, _) => yaml::read,
            (Format::Text, _) => as_text,
        };
        let (file, text) = self.add(self.encoding.decode(name, bytes)?);
        read(&mut self.builder(file, &text))
    }

    /// Reads a file of any kind as the value of the grid param `param`.
    pub fn grid_file(
        &mut self,
        name: &str,
        bytes: &[u8],
        param: &str,
        is_square: bool,
    ) -> Evaluated {
        if Format::of(Path::new(name)) == Format::Xlsx {
            let sheet = xlsx::read(self, name, bytes, None)?;
            grid::check_size(&sheet.listing, self.limits)?;
            let (file, _) = self.add(SourceFile::new(name, &*sheet.listing));
            return sheet_grid::in_workbook(&sheet, file, is_square).map(Value::from);
        }
        let (file, _) = self.add(self.encoding.decode(name, bytes)?);
        self.saved_grid(file, param, is_square)
    }

    fn add(&mut self, file: SourceFile) -> (FileId, Arc<str>) {
        let text = file.text.clone();
        (self.sources.add(file), text)
    }

    fn builder<'b>(&'b mut self, file: FileId, text: &'b str) -> Builder<'b> {
        Builder::new(file, text, self.limits, self.control, self.warnings)
    }

    fn csv(&mut self, name: &str, bytes: &[u8], format: Format) -> Evaluated {
        let (file, text) = self.add(self.encoding.decode(name, bytes)?);
        let has_tabs = format == Format::Tsv && text.contains('\t');
        let mut rows = csv::Rows::new(&text, has_tabs.then_some(b'\t'));
        let separator = rows.separator;
        let table = table::read(
            &mut self.builder(file, &text),
            &mut |row, builder| rows.read(row).map_err(|flaw| flaw.explained(builder)),
            separator,
        )?;
        Ok(self.keep(file, table))
    }

    fn workbook(&mut self, name: &str, bytes: &[u8], sheet: Option<&str>) -> Evaluated {
        let sheet = xlsx::read(self, name, bytes, sheet)?;
        let (file, text) = self.add(SourceFile::new(name, &*sheet.listing));
        let mut rows = 0..sheet.height();
        let table = table::read(
            &mut self.builder(file, &text),
            &mut |row, _| {
                row.clear();
                Ok(rows.next().map(|at| row.extend(sheet.fields(at))).is_some())
            },
            b',',
        )?;
        Ok(self.keep(file, table))
    }

    /// Gives a table's rows, and keeps with its file what was learnt of it.
    fn keep(&mut self, id: FileId, table: Table) -> Value {
        let mut file = self.sources.file(id).clone();
        file.decimal_marks = Some(table.decimal_marks.into());
        for (at, assumed) in table.doubts {
            let line = self.sources.locate(Span::new(id, at..at)).line;
            file.notes
                .push(format!("{}:{line}: this row {assumed}", file.name));
        }
        self.sources.replace(id, file);
        table.rows
    }
}

fn as_text(builder: &mut Builder) -> Evaluated {
    Ok(Value::from(builder.text).at(builder.span(0..builder.text.len())))
}
