//! A workbook's sheet, written out as CSV with a line for each row so that errors can point at it.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::Loader;
use crate::source::{Diagnostic, Limits, SourceFile, closest, normalise};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// A row and a column from 0, and the text there.
type Cell = ((u32, u32), String);

/// The most rows and columns that a sheet can have.
const EXTENT: (u32, u32) = (1 << 20, 1 << 14);

fn damaged(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad-data", format!("{name} is not a whole .xlsx workbook"))
        .note(cause.to_string())
        .help("save it again as .xlsx with no password, or as CSV")
}

/// The sheet that is named, or else the first visible one that holds anything.
pub fn as_csv(
    loader: &mut Loader,
    name: &str,
    bytes: &[u8],
    sheet: Option<&str>,
) -> Result<SourceFile, Diagnostic> {
    check_unpacked_size(loader, name, bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|each| each.typ == SheetType::WorkSheet);
    if let Some(wanted) = sheet {
        let names = Vec::from_iter(sheets.iter().map(|each| each.name.clone()));
        sheets.retain(|each| normalise(&each.name) == wanted);
        if sheets.is_empty() {
            let help = match closest(wanted, &names) {
                Some(meant) => format!("did you mean \"{meant}\"?"),
                None => format!("its sheets are: {}", names.join(", ")),
            };
            let message = format!("{name} has no sheet \"{wanted}\"");
            return Err(Diagnostic::error("bad-data", message).help(help));
        }
    } else {
        sheets.retain(|each| each.visible == SheetVisible::Visible);
    }
    let mut found: Option<(&str, Vec<Cell>)> = None;
    for each in &sheets {
        let most = if found.is_some() { 1 } else { usize::MAX };
        let cells = cells(loader, name, &mut workbook, &each.name, most)?;
        match &found {
            _ if cells.is_empty() => {}
            None => found = Some((&each.name, cells)),
            Some((first, _)) => {
                let message = format!("{name} has several sheets, and only \"{first}\" is read");
                let help = format!("name the sheet, as in `load(path, \"{first}\")`");
                loader
                    .warnings
                    .push(Diagnostic::warning("several-sheets", message).help(help));
                break;
            }
        }
    }
    let cells = found.map(|(_, cells)| cells).unwrap_or_default();
    Ok(SourceFile::new(name, write(name, cells, loader.limits)?))
}

/// Unpacks every part once and keeps none, since an archive's own sizes may lie.
fn check_unpacked_size(loader: &Loader, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    let limit = loader.limits.data_bytes;
    let archive = zip::ZipArchive::new(Cursor::new(bytes));
    let mut archive = archive.map_err(|error| damaged(name, error))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut part = archive
            .by_index(index)
            .map_err(|error| damaged(name, error))?;
        loop {
            loader.control.check()?;
            let copied = io::copy(&mut part.by_ref().take(1 << 22), &mut io::sink());
            match copied.map_err(|error| damaged(name, error))? {
                0 => break,
                size => total += size as usize,
            }
            if total > limit {
                return Err(Limits::exceeded(
                    &format!("{name}, unpacked,"),
                    limit,
                    "bytes",
                ));
            }
        }
    }
    Ok(())
}

/// The first `most` cells that are not empty.
fn cells(
    loader: &Loader,
    name: &str,
    workbook: &mut Workbook,
    sheet: &str,
    most: usize,
) -> Result<Vec<Cell>, Diagnostic> {
    let reader = workbook.worksheet_cells_reader(sheet);
    let mut reader = reader.map_err(|error| damaged(name, error))?;
    let (mut cells, mut size) = (Vec::new(), 0);
    while cells.len() < most
        && let Some(cell) = reader
            .next_cell_with_formula_metadata()
            .map_err(|error| damaged(name, error))?
    {
        let (row, column) = cell.pos;
        if row >= EXTENT.0 || column >= EXTENT.1 {
            return Err(damaged(name, "a cell lies outside the sheet"));
        }
        let text = match cell.value {
            DataRef::Empty if cell.formula.is_some() && most > 1 => "#NOT CALCULATED".into(),
            value => shown(value),
        };
        size += text.len() + size_of::<Cell>();
        if size > loader.limits.data_bytes {
            return Err(Limits::exceeded(
                name,
                loader.limits.data_bytes,
                "bytes of cells",
            ));
        }
        if !text.is_empty() {
            cells.push((cell.pos, text));
        }
        if cells.len() % 4096 == 1 {
            loader.control.check()?;
        }
    }
    Ok(cells)
}

fn shown(value: DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(whole) => whole.to_string(),
        // A spreadsheet shows 15 digits, which hides the error of binary fractions.
        DataRef::Float(real) => format!("{real:.14e}").parse().unwrap_or(real).to_string(),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::SharedString(text) => text.into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::DateTime(moment) => iso_8601(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

fn iso_8601(moment: ExcelDateTime) -> String {
    const DAY: u64 = 86_400;
    let days = moment.as_f64();
    if !(0.0..3e6).contains(&days) {
        return days.to_string();
    }
    let clock = |seconds: u64| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (hours, minutes, 0) => format!("{hours:02}:{minutes:02}"),
        (hours, minutes, seconds) => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    if moment.is_duration() || days < 1.0 {
        return clock((days * DAY as f64).round() as u64);
    }
    let (year, month, day, hours, minutes, seconds, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let seconds = u64::from(hours) * 3600 + u64::from(minutes) * 60 + u64::from(seconds);
    match (seconds + u64::from(milli >= 500)).min(DAY - 1) {
        0 => date,
        seconds => format!("{date} {}", clock(seconds)),
    }
}

fn write(name: &str, mut cells: Vec<Cell>, limits: &Limits) -> Result<String, Diagnostic> {
    cells.sort_by_key(|(place, _)| *place);
    cells.dedup_by_key(|(place, _)| *place);
    let last_column = cells.iter().map(|((_, column), _)| *column).max();
    let last_column = last_column.unwrap_or(0) as usize;
    let height = cells.last().map_or(0, |((row, _), _)| *row as usize + 1);
    if height * last_column > limits.data_values {
        return Err(Limits::exceeded(
            name,
            limits.data_values,
            "cells, empty ones included",
        ));
    }
    let (mut text, mut cells) = (String::new(), cells.into_iter().peekable());
    for row in 0..height as u32 {
        for column in 0..=last_column as u32 {
            if let Some((_, cell)) = cells.next_if(|(place, _)| *place == (row, column)) {
                let cell = normalise(&cell);
                if cell.contains([',', '"', '\n']) {
                    text.extend(["\"", &cell.replace('"', "\"\"").replace('\n', "\r"), "\""]);
                } else {
                    text.push_str(&cell);
                }
            }
            text.push(if column as usize == last_column {
                '\n'
            } else {
                ','
            });
        }
    }
    Ok(text)
}
