//! What items, options and colours are called, and where they were declared.

use std::fmt;

use rustc_hash::FxHashMap;

use super::atoms::{Atom, Atoms, FIRST_SPARE};
use super::family::Family;
use super::goals::Ranking;
use super::rules::RuleNames;
use super::{Mode, Picture};
use crate::matrix::{ItemId, OptionId};
use crate::source::Span;
use crate::value::{Distinct, Number, Value};

/// Stands for a loop variable whose value is not plain.
pub const NOT_PLAIN: Atom = FIRST_SPARE;

/// Displays as `cell[0,3]`, or with `{:#}` as `cell[0, 3]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// Empty for an option declared without a name.
    pub family: &'a str,
    pub index: Vec<Value>,
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.family)?;
        let comma = if out.alternate() { ", " } else { "," };
        for (place, value) in self.index.iter().enumerate() {
            write!(out, "{}{value}", if place == 0 { "[" } else { comma })?;
        }
        out.write_str(if self.index.is_empty() { "" } else { "]" })
    }
}

/// Displays as it is written in a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub min: Number,
    pub max: Option<Number>,
}

impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.min, &self.max) {
            (min, Some(max)) if min == max => write!(out, "exactly {min}"),
            (Number::Small(0), Some(max)) => write!(out, "at most {max}"),
            (min, Some(max)) => write!(out, "at least {min} at most {max}"),
            (min, None) => write!(out, "at least {min}"),
        }
    }
}

/// What one statement added to the matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatementSize {
    pub span: Span,
    /// Such as `item row, col` or `option queen`.
    pub title: String,
    pub items: usize,
    pub options: usize,
    pub entries: usize,
}

/// Any list may be short or empty. What has no name is `item[N]` or `option[N]`, counting from 1.
#[derive(Clone, Debug, Default)]
pub struct PlainNames {
    pub items: Vec<String>,
    pub options: Vec<String>,
    /// The name of colour 1 comes first.
    pub colours: Vec<String>,
    pub item_spans: Vec<Span>,
    pub option_spans: Vec<Span>,
    /// What a cost of 1 in the matrix stands for, if not 1.
    pub cost_unit: Option<Number>,
    /// The mode that a file was read in, which bounds its primary items.
    pub mode: Option<Mode>,
    /// The items that have bounds of their own instead, in increasing order.
    pub bounded: Vec<ItemId>,
}

/// The items that one REF declared with the same bounds.
#[derive(Debug)]
pub struct Declaration {
    pub family: usize,
    pub span: Span,
    /// `None` for secondary items.
    pub bounds: Option<Bounds>,
    pub follows_mode: bool,
}

/// The options that one statement made, which are consecutive.
#[derive(Debug)]
pub struct Batch {
    pub family: usize,
    pub span: Span,
    pub first_option: OptionId,
    pub first_member: usize,
    pub is_switch: bool,
    pub var_count: usize,
    /// For each option, one for each loop variable.
    pub vars: Vec<Atom>,
    pub columns: Vec<Column>,
}

/// A loop variable, or a field of the records that it holds.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    /// Its place among the statement's variables.
    pub variable: usize,
    pub field: Option<Value>,
}

#[derive(Debug, Default)]
pub struct SpecNames {
    pub mode: Mode,
    pub index_atoms: Atoms,
    pub var_atoms: Atoms,
    pub item_families: Vec<Family>,
    pub option_families: Vec<Family>,
    pub declarations: Vec<Declaration>,
    /// Each item's declaration, and its place in its family.
    pub items: Vec<(u32, u32)>,
    pub batches: Vec<Batch>,
    pub own_options: usize,
    pub has_rules: bool,
    pub rules: RuleNames,
    pub ranking: Option<Ranking>,
    pub colours: Distinct,
    pub has_costs: bool,
    pub cost_unit: Option<Number>,
    /// What a weight of 1 in the matrix stands for, where it is not 1.
    pub weight_units: FxHashMap<ItemId, Number>,
    pub picture: Option<Picture>,
    pub sizes: Vec<StatementSize>,
}

impl SpecNames {
    pub fn is_own_item(&self, item: ItemId) -> bool {
        (item as usize) < self.items.len()
    }

    fn is_own_option(&self, option: OptionId) -> bool {
        (option as usize) < self.own_options
    }

    pub fn declaration(&self, item: ItemId) -> &Declaration {
        &self.declarations[self.items[item as usize].0 as usize]
    }

    pub fn bounds(&self, item: ItemId) -> Option<&Bounds> {
        self.declaration(item).bounds.as_ref()
    }

    pub fn follows_mode(&self, item: ItemId) -> Option<Mode> {
        (self.is_own_item(item) && self.declaration(item).follows_mode).then_some(self.mode)
    }

    /// An option's batch, and its place there.
    pub fn batch(&self, option: OptionId) -> (&Batch, usize) {
        let after = self.batches.partition_point(|b| b.first_option <= option);
        let batch = &self.batches[after - 1];
        (batch, (option - batch.first_option) as usize)
    }

    pub fn member<'a>(&self, family: &'a Family, member: usize) -> Name<'a> {
        Name {
            family: &family.name,
            index: self.index_atoms.values(family.index(member)),
        }
    }

    pub fn item(&self, item: ItemId) -> Name<'_> {
        let family = &self.item_families[self.declaration(item).family];
        self.member(family, self.items[item as usize].1 as usize)
    }

    pub fn option(&self, option: OptionId) -> Name<'_> {
        let (batch, place) = self.batch(option);
        let family = &self.option_families[batch.family];
        self.member(family, batch.first_member + place)
    }

    pub fn is_nameless(&self, option: OptionId) -> bool {
        if !self.is_own_option(option) {
            return false;
        }
        let family = &self.option_families[self.batch(option).0.family];
        family.width() == 0 && (family.len() > 1 || family.name.is_empty())
    }

    fn cell(&self, batch: &Batch, place: usize, column: &Column) -> Option<Value> {
        let atom = batch.vars[place * batch.var_count + column.variable];
        let value = (atom != NOT_PLAIN).then(|| self.var_atoms.value(atom))?;
        match (value, &column.field) {
            (Value::Map(record), Some(field)) => record.get(field).cloned(),
            (Value::Map(_), None) | (_, Some(_)) => None,
            (plain, None) => Some(plain),
        }
    }

    pub fn vars(&self, option: OptionId) -> Vec<(&str, Value)> {
        if !self.is_own_option(option) {
            return Vec::new();
        }
        let (batch, place) = self.batch(option);
        let columns = batch.columns.iter();
        let cells =
            columns.filter_map(|column| Some((&*column.name, self.cell(batch, place, column)?)));
        cells.collect()
    }

    pub fn var_names(&self) -> Vec<&str> {
        let columns = self.batches.iter().flat_map(|batch| &batch.columns);
        let names = indexmap::IndexSet::<_>::from_iter(columns.map(|column| column.name.as_str()));
        names.into_iter().collect()
    }
}

#[derive(Debug)]
pub enum Names {
    Spec(Box<SpecNames>),
    Plain(PlainNames),
}

fn listed<'a>(names: &'a [String], id: u32, fallback: &'static str) -> Name<'a> {
    let (family, index) = match names.get(id as usize) {
        Some(name) if !name.is_empty() => (name.as_str(), Vec::new()),
        _ => (fallback, vec![Value::int(i64::from(id) + 1)]),
    };
    Name { family, index }
}

impl Names {
    pub fn item(&self, item: ItemId) -> Name<'_> {
        match self {
            Self::Spec(names) if names.is_own_item(item) => names.item(item),
            Self::Spec(names) => listed(&[], item - names.items.len() as u32, "_rule"),
            Self::Plain(names) => listed(&names.items, item, "item"),
        }
    }

    pub fn option(&self, option: OptionId) -> Name<'_> {
        match self {
            Self::Spec(names) if names.is_own_option(option) => names.option(option),
            Self::Spec(names) => listed(&[], option - names.own_options as u32, "_helper"),
            Self::Plain(names) => listed(&names.options, option, "option"),
        }
    }

    pub fn item_span(&self, item: ItemId) -> Option<Span> {
        match self {
            Self::Spec(names) if names.is_own_item(item) => Some(names.declaration(item).span),
            Self::Spec(names) => names.rules.item_span(item as usize - names.items.len()),
            Self::Plain(names) => names.item_spans.get(item as usize).copied(),
        }
    }

    pub fn option_span(&self, option: OptionId) -> Option<Span> {
        match self {
            Self::Spec(names) => names
                .is_own_option(option)
                .then(|| names.batch(option).0.span),
            Self::Plain(names) => names.option_spans.get(option as usize).copied(),
        }
    }

    pub fn colour(&self, colour: u32) -> Value {
        let place = (colour as usize).wrapping_sub(1);
        let named = match self {
            Self::Spec(names) => names.colours.get(place).cloned(),
            Self::Plain(names) => names.colours.get(place).map(|name| name.as_str().into()),
        };
        named.unwrap_or(Value::int(colour.into()))
    }

    pub fn cost_unit(&self) -> Option<&Number> {
        match self {
            Self::Spec(names) => names.cost_unit.as_ref(),
            Self::Plain(names) => names.cost_unit.as_ref(),
        }
    }
}
