//! A sheet's cells as rows of fields, with a listing of them for diagnostics to point at.

use std::ops::RangeInclusive;

use super::field::{Field, Merged};
use crate::source::Limits;
use crate::value::Evaluated;

/// A row and a column, from 0.
type Position = (u32, u32);

/// In `Sheet::slots`, a position with no cell.
const EMPTY: u32 = u32::MAX;

pub struct Cell {
    pub position: Position,
    pub content: Content,
}

pub enum Content {
    Text(String),
    /// Written with a decimal point.
    Number(String),
}

impl Content {
    pub fn text(&self) -> &str {
        let (Self::Text(text) | Self::Number(text)) = self;
        text
    }
}

pub struct Sheet {
    /// A line for each row, with commas between the cells. It is shown, and never read.
    pub listing: String,
    cells: Vec<Cell>,
    width: usize,
    /// For each position, row by row, its place in `cells`. A merged cell has several.
    slots: Vec<u32>,
    /// Where each row starts in the listing.
    starts: Vec<usize>,
}

impl Sheet {
    pub fn new(
        name: &str,
        cells: Vec<Cell>,
        merged: &[RangeInclusive<Position>],
        limits: &Limits,
    ) -> Evaluated<Self> {
        let extent = |axis: fn(&Cell) -> u32| cells.iter().map(axis).max().map_or(0, |n| n + 1);
        let height = extent(|cell| cell.position.0);
        let width = extent(|cell| cell.position.1);
        let too_large = || Limits::exceeded(name, limits.data_values, "cells, empty ones included");
        if u64::from(height) * u64::from(width) > limits.data_values as u64 {
            return Err(too_large());
        }
        let slot = |(row, column): Position| row as usize * width as usize + column as usize;
        let mut slots = vec![EMPTY; height as usize * width as usize];
        for (at, cell) in (0..).zip(&cells) {
            slots[slot(cell.position)] = at;
        }
        let mut spanned = 0;
        for area in merged {
            let (top, left) = *area.start();
            let (bottom, right) = *area.end();
            if top >= height || left >= width {
                continue;
            }
            for row in top..=bottom.min(height - 1) {
                for column in left..=right.min(width - 1) {
                    slots[slot((row, column))] = slots[slot((top, left))];
                    spanned += 1;
                }
            }
            // Only areas that overlap could come to more.
            if spanned > limits.data_values {
                return Err(too_large());
            }
        }
        let mut sheet = Self {
            listing: String::new(),
            cells,
            width: width as usize,
            slots,
            starts: Vec::new(),
        };
        for row in 0..height as usize {
            sheet.list(row);
            if sheet.listing.len() > limits.data_bytes {
                return Err(Limits::exceeded(name, limits.data_bytes, "bytes of cells"));
            }
        }
        Ok(sheet)
    }

    /// Adds a row to the listing. Each cell keeps its length, so that its place can be counted.
    fn list(&mut self, row: usize) {
        let texts = self
            .row(row)
            .map(|cell| cell.map_or("", |cell| cell.content.text()));
        let line = Vec::from_iter(texts).join(",").replace('\n', " ");
        self.starts.push(self.listing.len());
        self.listing.extend([&line, "\n"]);
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Option<&Cell>> {
        let slots = &self.slots[row * self.width..][..self.width];
        slots.iter().map(|&at| self.cells.get(at as usize))
    }

    pub fn height(&self) -> usize {
        self.starts.len()
    }

    /// One field for each column, with its place in the listing.
    pub fn fields(&self, row: usize) -> impl Iterator<Item = Field<'_>> {
        let mut start = self.starts[row];
        (0..).zip(self.row(row)).map(move |(column, cell)| {
            let text = cell.map_or("", |cell| cell.content.text());
            let mut field = Field::trimmed(text, start);
            start += text.len() + 1;
            if let Some(Cell { position, content }) = cell {
                field.is_number = matches!(content, Content::Number(_));
                field.merged = match *position {
                    (_, first) if first != column => Some(Merged::Left),
                    (first, _) if first as usize != row => Some(Merged::Above),
                    _ => None,
                };
            }
            field
        })
    }
}
