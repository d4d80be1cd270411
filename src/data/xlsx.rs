//! Reads one sheet of a workbook into typed cells.

use std::io::{self, BufReader, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::Event;

use super::Loader;
use super::sheet::{Cell, Content, Sheet};
use crate::source::{Diagnostic, Limits, closest, normalise};
use crate::value::Evaluated;

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;
const SECONDS_A_DAY: u64 = 86_400;
/// The days up to the year 9999, where a spreadsheet's dates end.
const DATES: std::ops::Range<f64> = 0.0..3e6;
const NOT_CALCULATED: &str = "#NOT CALCULATED";

fn damaged(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad-data", format!("{name} is not a whole .xlsx workbook"))
        .note(cause.to_string())
        .help("save it again as .xlsx with no password, or as CSV")
}

struct Workbook<'a> {
    name: &'a str,
    xlsx: Xlsx<Cursor<&'a [u8]>>,
}

/// A sheet's cells that are not empty, and which of them hold formulas and dates.
#[derive(Default)]
struct Cells {
    all: Vec<Cell>,
    formulas: Vec<usize>,
    dates: Vec<(usize, ExcelDateTime)>,
}

/// The sheet that is named, or else the first visible one that holds anything.
pub fn read(
    loader: &mut Loader,
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Evaluated<Sheet> {
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    check_unpacked_size(loader, name, &mut archive)?;
    let xlsx = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    let mut workbook = Workbook { name, xlsx };
    let mut sheets = workbook.sheet_names(wanted)?.into_iter();
    while let Some(sheet) = sheets.next() {
        let mut cells = workbook.cells(loader, &sheet, usize::MAX)?;
        if cells.all.is_empty() {
            continue;
        }
        for other in sheets.by_ref() {
            if !workbook.cells(loader, &other, 1)?.all.is_empty() {
                let message = format!("{name} has several sheets, and only \"{sheet}\" is read");
                let help = format!("name the sheet, as in `load(path, \"{sheet}\")`");
                let warning = Diagnostic::warning("several-sheets", message).help(help);
                loader.warnings.push(warning);
                break;
            }
        }
        workbook.show_times(&sheet, &mut cells)?;
        if !cells.formulas.is_empty() && awaits_calculation(&mut archive) {
            loader.warnings.extend(cells.mark_uncalculated(name));
        }
        let merged = workbook.xlsx.merge_cells_by_sheet_name(&sheet);
        let merged = merged.map_err(|error| damaged(name, error))?;
        let merged = Vec::from_iter(merged.iter().map(|area| area.start..=area.end));
        return Sheet::new(name, cells.all, &merged, loader.limits);
    }
    Sheet::new(name, Vec::new(), &[], loader.limits)
}

/// Unpacks every part once and keeps none, since an archive's own sizes may lie.
fn check_unpacked_size(loader: &Loader, name: &str, archive: &mut Archive) -> Evaluated<()> {
    let limit = loader.limits.data_bytes;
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

/// Whether the program that wrote the workbook left its formulas for a spreadsheet to work out.
fn awaits_calculation(archive: &mut Archive) -> bool {
    let Ok(part) = archive.by_name("xl/workbook.xml") else {
        return false;
    };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.local_name().as_ref() == "calcPr" => {
                return tag.attributes().flatten().any(|flag| {
                    matches!(
                        (flag.key.as_ref(), &*flag.value),
                        ("fullCalcOnLoad", "1" | "true")
                            | ("calcOnSave" | "calcCompleted", "0" | "false")
                    )
                });
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

impl Workbook<'_> {
    fn sheet_names(&self, wanted: Option<&str>) -> Evaluated<Vec<String>> {
        let sheets = self.xlsx.sheets_metadata().iter();
        let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let Some(wanted) = wanted else {
            let visible = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
            return Ok(visible.map(|sheet| sheet.name.clone()).collect());
        };
        let names = Vec::from_iter(sheets.map(|sheet| sheet.name.clone()));
        if let Some(found) = names.iter().find(|name| normalise(name) == wanted) {
            return Ok(vec![found.clone()]);
        }
        let meant = closest(wanted, &names).map(String::as_str);
        let help = match meant {
            Some(meant) => format!("did you mean \"{meant}\"?"),
            None => format!("its sheets are: {}", names.join(", ")),
        };
        let message = format!("{} has no sheet \"{wanted}\"", self.name);
        Err(Diagnostic::error("bad-data", message)
            .slip(wanted, meant)
            .help(help))
    }

    /// The first `most` cells that are not empty.
    fn cells(&mut self, loader: &Loader, sheet: &str, most: usize) -> Evaluated<Cells> {
        let name = self.name;
        let reader = self.xlsx.worksheet_cells_reader(sheet);
        let mut reader = reader.map_err(|error| damaged(name, error))?;
        let mut cells = Cells::default();
        let mut size = 0;
        while cells.all.len() < most
            && let Some(cell) = reader
                .next_cell_with_formula_metadata()
                .map_err(|error| damaged(name, error))?
        {
            if cell.pos.0 >= MOST_ROWS || cell.pos.1 >= MOST_COLUMNS {
                return Err(damaged(name, "a cell lies outside the sheet"));
            }
            let content = match &cell.value {
                DataRef::Empty if cell.formula.is_some() => Content::Text(NOT_CALCULATED.into()),
                value => content(value),
            };
            size += content.text().len() + size_of::<Cell>();
            if size > loader.limits.data_bytes {
                return Err(Limits::exceeded(
                    name,
                    loader.limits.data_bytes,
                    "bytes of cells",
                ));
            }
            if cells.all.len() % 4096 == 1 {
                loader.control.check()?;
            }
            if content.text().is_empty() {
                continue;
            }
            let at = cells.all.len();
            cells.formulas.extend(cell.formula.map(|_| at));
            if let DataRef::DateTime(moment) = cell.value {
                cells
                    .dates
                    .extend(moment.is_datetime().then_some((at, moment)));
            }
            cells.all.push(Cell {
                position: cell.pos,
                content,
            });
        }
        Ok(cells)
    }

    /// A cell that is formatted as a time of day shows no date, however many days it holds.
    fn show_times(&mut self, sheet: &str, cells: &mut Cells) -> Evaluated<()> {
        if cells.dates.is_empty() {
            return Ok(());
        }
        let name = self.name;
        let reader = self.xlsx.worksheet_cells_reader(sheet);
        let mut reader = reader.map_err(|error| damaged(name, error))?;
        let is_time = Vec::from_iter(reader.styles().iter().map(|style| {
            let format = style.number_format.as_ref();
            format.is_some_and(|format| shows_only_time(&format.format_code))
        }));
        let mut times = rustc_hash::FxHashSet::default();
        while let Some((row, column, style)) =
            reader.next_style_id().map_err(|e| damaged(name, e))?
        {
            times.extend(is_time[style].then_some((row, column)));
        }
        for (at, moment) in &cells.dates {
            let cell = &mut cells.all[*at];
            if times.contains(&cell.position) && DATES.contains(&moment.as_f64()) {
                cell.content = Content::Text(clock(seconds(moment) % SECONDS_A_DAY));
            }
        }
        Ok(())
    }
}

impl Cells {
    /// A program that cannot calculate stores 0 for each formula. If it stored other values too,
    /// a 0 may be true, and gets a warning in place of the mark.
    fn mark_uncalculated(&mut self, name: &str) -> Option<Diagnostic> {
        let is_zero = |cell: &Cell| {
            let zeros = ["0", "00:00", NOT_CALCULATED];
            zeros.contains(&cell.content.text())
        };
        let formulas = self.formulas.iter().map(|&at| &self.all[at]);
        if formulas.clone().all(is_zero) {
            for &at in &self.formulas {
                self.all[at].content = Content::Text(NOT_CALCULATED.into());
            }
            return None;
        }
        let row = formulas.clone().find(|cell| is_zero(cell))?.position.0 + 1;
        let message = format!("a formula in row {row} of {name} may never have been calculated");
        let help = "open the workbook in a spreadsheet, and save it again";
        Some(Diagnostic::warning("not-calculated", message).help(help))
    }
}

fn content(value: &DataRef) -> Content {
    let text = match value {
        DataRef::Int(whole) => return Content::Number(whole.to_string()),
        // A spreadsheet shows 15 digits, which hides the error of binary fractions.
        DataRef::Float(real) => {
            let rounded: f64 = format!("{real:.14e}").parse().unwrap_or(*real);
            return Content::Number(rounded.to_string());
        }
        DataRef::Empty => String::new(),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::SharedString(text) => normalise(text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            normalise(text).into()
        }
        DataRef::DateTime(moment) => iso_8601(moment),
        DataRef::Error(error) => error.to_string(),
    };
    Content::Text(text)
}

/// Whether a number format has hours or seconds, and neither days nor years.
fn shows_only_time(format: &str) -> bool {
    // Text in quotes, and a locale or a colour in brackets, are no part of it.
    let unquoted = String::from_iter(format.split('"').step_by(2));
    let codes = String::from_iter(unquoted.split(['[', ']']).step_by(2)).to_lowercase();
    codes.contains(['h', 's']) && !codes.contains(['d', 'y'])
}

fn seconds(moment: &ExcelDateTime) -> u64 {
    (moment.as_f64() * SECONDS_A_DAY as f64).round() as u64
}

fn clock(seconds: u64) -> String {
    let hours = seconds / 3600;
    let minutes = seconds / 60 % 60;
    match seconds % 60 {
        0 => format!("{hours:02}:{minutes:02}"),
        seconds => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

fn iso_8601(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if !DATES.contains(&days) {
        return days.to_string();
    }
    if moment.is_duration() || days < 1.0 {
        return clock(seconds(moment));
    }
    let (year, month, day, hours, minutes, seconds, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let seconds = u64::from(hours) * 3600 + u64::from(minutes) * 60 + u64::from(seconds);
    match (seconds + u64::from(milli >= 500)).min(SECONDS_A_DAY - 1) {
        0 => date,
        seconds => format!("{date} {}", clock(seconds)),
    }
}
