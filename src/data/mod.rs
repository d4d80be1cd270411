//! Data files, grids and numbers as people save them. Every value remembers its place.

mod builder;
mod csv;
mod grid;
mod json;
mod number;
mod records;
mod saved_grid;
mod table;
mod toml;
mod xlsx;
mod yaml;

use std::path::Path;

pub use grid::grid;
pub use number::{decimal, number};
pub use records::{RecordKind, Records};

use self::builder::Builder;
use crate::control::Control;
use crate::source::{Diagnostic, Encoding, Limits, Sources};
use crate::value::Value;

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
    pub fn load(
        &mut self,
        name: &str,
        bytes: &[u8],
        sheet: Option<&str>,
    ) -> Result<Value, Diagnostic> {
        let format = Format::of(Path::new(name));
        let mut file = match (format, sheet) {
            (Format::Xlsx, _) => xlsx::as_csv(self, name, bytes, sheet)?,
            (_, None) => self.encoding.decode(name, bytes)?,
            (_, Some(_)) => {
                let error = Diagnostic::error("bad-data", format!("{name} has no sheets"));
                return Err(error.help("name a sheet only for an .xlsx workbook"));
            }
        };
        let (id, text) = (self.sources.add(file.clone()), file.text.clone());
        let mut builder = Builder::new(id, &text, self.limits, self.control, self.warnings);
        let separator = match format {
            Format::Json => return json::read(&mut builder),
            Format::JsonLines => return json::read_lines(&mut builder),
            Format::Toml => return toml::read(&mut builder),
            Format::Yaml => return yaml::read(&mut builder),
            Format::Text => return Ok(Value::from(&*text).at(builder.span(0..text.len()))),
            Format::Xlsx => Some(b','),
            Format::Tsv => text.contains('\t').then_some(b'\t'),
            Format::Csv => None,
        };
        let (rows, marks) = table::read(&mut builder, separator)?;
        file.decimal_marks = Some(marks.into());
        self.sources.replace(id, file);
        Ok(rows)
    }

    /// Reads a file of any kind as the value of the grid param `param`.
    pub fn grid_file(
        &mut self,
        name: &str,
        bytes: &[u8],
        param: &str,
        is_square: bool,
    ) -> Result<Value, Diagnostic> {
        let file = match Format::of(Path::new(name)) {
            Format::Xlsx => xlsx::as_csv(self, name, bytes, None)?,
            _ => self.encoding.decode(name, bytes)?,
        };
        let id = self.sources.add(file);
        self.saved_grid(id, param, is_square)
    }
}
