//! Keeps the values of loop variables, which name options and rules in what users see.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::{Clauses, Machine};
use crate::model::atoms::{Atom, Atoms};
use crate::model::names::{Batch, Column, NOT_PLAIN};
use crate::value::{Kind, List, Map, Value};

/// A map with more keys than this is a table to look things up in, and no record.
const MOST_FIELDS: usize = 64;
/// A list names a rule only if it has no more parts than this.
const LONGEST_LIST: u32 = 64;
/// So many records are remembered, to save picking their fields out again.
const REMEMBERED_RECORDS: usize = 1 << 16;

/// A number, a string, a boolean, or a tuple of those.
#[inline]
pub fn is_plain(value: &Value) -> bool {
    match value {
        Value::Tuple(parts, bulk) => bulk.size < 1 << 16 && parts.iter().all(is_plain),
        _ => matches!(
            value.kind(),
            Kind::Number | Kind::Text | Kind::Bool | Kind::Tuple
        ),
    }
}

/// A map's plain fields.
fn record(map: &Map) -> Option<Value> {
    if map.keys().len() > MOST_FIELDS {
        return None;
    }
    let is_field = |(key, value): &(&Value, &Value)| is_plain(key) && is_plain(value);
    if !map.keys().is_empty() && map.iter().all(|entry| is_field(&entry)) {
        return Some(Value::Map(map.clone()));
    }
    let fields = map.iter().filter(is_field);
    let (keys, values): (Vec<_>, Vec<_>) = fields
        .map(|(key, value)| (key.clone(), value.clone()))
        .unzip();
    (!keys.is_empty()).then(|| Value::Map(Map::new(List::new(keys).into(), values)))
}

/// As much of a loop variable's value as helps to name a binding of a rule or a penalty.
pub fn naming(value: &Value) -> Option<Value> {
    match value {
        Value::Map(map) => record(map),
        Value::Range(..) => Some(value.clone()),
        Value::List(_) if value.bulk().size <= LONGEST_LIST && !value.holds_open() => {
            Some(value.clone())
        }
        _ => is_plain(value).then(|| value.clone()),
    }
}

/// What one variable has held.
#[derive(Clone, Default)]
struct Seen {
    has_plain: bool,
    fields: IndexSet<Value>,
    /// A row of the first table, and the atom of each row that has been seen.
    rows: Option<(Map, Vec<Atom>)>,
}

/// The loop values of one statement, binding after binding.
pub struct Vars<'a> {
    variables: &'a [(String, usize)],
    pub atoms: Vec<Atom>,
    seen: Vec<Seen>,
    /// By variable and address. Holding the map keeps its address from being used again.
    records: FxHashMap<(usize, (usize, usize)), (Map, Atom)>,
}

impl<'a> Vars<'a> {
    pub fn new(clauses: &'a Clauses) -> Self {
        Self {
            variables: &clauses.variables,
            atoms: Vec::new(),
            seen: vec![Seen::default(); clauses.variables.len()],
            records: FxHashMap::default(),
        }
    }

    /// Adds the binding at hand. `other` gives what to keep of a value that is no record and not plain.
    #[inline(always)]
    pub fn add(
        &mut self,
        machine: &mut Machine,
        atoms: &mut Atoms,
        other: fn(&Value) -> Option<Value>,
    ) {
        for (variable, (_, local)) in self.variables.iter().enumerate() {
            let atom = match machine.local(*local) {
                value if matches!(value, Value::Int(..) | Value::Text(_)) || is_plain(value) => {
                    self.seen[variable].has_plain = true;
                    atoms.add(value)
                }
                Value::Map(map) => self.add_record(variable, map, atoms),
                value => other(value).map_or(NOT_PLAIN, |value| atoms.add(&value)),
            };
            self.atoms.push(atom);
        }
        machine.keep(self.variables.len() * size_of::<Atom>());
    }

    #[inline(never)]
    fn add_record(&mut self, variable: usize, map: &Map, atoms: &mut Atoms) -> Atom {
        let (table, row) = map.address();
        if let Some((first, rows)) = &mut self.seen[variable].rows
            && first.address().0 == table
        {
            rows.resize(rows.len().max(row + 1), NOT_PLAIN);
            if rows[row] == NOT_PLAIN {
                rows[row] = atoms.keep(Value::Map(map.clone()));
            }
            return rows[row];
        }
        // Every row of a table is a record as it stands, with the same fields.
        if map.is_row() && (1..=MOST_FIELDS).contains(&map.keys().len()) {
            (self.seen[variable].rows).get_or_insert_with(|| (map.clone(), Vec::new()));
        }
        if self.records.len() == REMEMBERED_RECORDS {
            self.records.clear();
        }
        let fields = &mut self.seen[variable].fields;
        let remembered = self
            .records
            .entry((variable, map.address()))
            .or_insert_with(|| {
                let record = record(map);
                // The rows of a table have the same keys in the same order, which is quick to see.
                if let Some(Value::Map(record)) =
                    record.as_ref().filter(|_| fields.len() <= MOST_FIELDS)
                    && !record.keys().iter().eq(fields.iter())
                {
                    fields.extend(
                        record
                            .keys()
                            .iter()
                            .filter(|key| key.kind() == Kind::Text)
                            .cloned(),
                    );
                }
                (
                    map.clone(),
                    record.map_or(NOT_PLAIN, |record| atoms.keep(record)),
                )
            });
        remembered.1
    }

    /// A column for each variable that has been plain, and for each field of a record. Both have
    /// the variable's name until `name_fields`.
    pub fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for (variable, ((name, _), seen)) in self.variables.iter().zip(&self.seen).enumerate() {
            let fields = seen
                .fields
                .iter()
                .filter(|_| seen.fields.len() <= MOST_FIELDS);
            let fields = seen
                .has_plain
                .then_some(None)
                .into_iter()
                .chain(fields.cloned().map(Some));
            columns.extend(fields.map(|field| Column {
                name: name.clone(),
                variable,
                field,
            }));
        }
        columns
    }
}

/// Calls each field by its own name, or `variable.field` where that alone would be ambiguous.
pub fn name_fields(batches: &mut [Batch]) {
    let mut owners = FxHashMap::<String, FxHashSet<Option<String>>>::default();
    for column in batches.iter().flat_map(|batch| &batch.columns) {
        let (name, owner) = match &column.field {
            Some(field) => (field.to_text().into(), Some(column.name.clone())),
            None => (column.name.clone(), None),
        };
        owners.entry(name).or_default().insert(owner);
    }
    for column in batches.iter_mut().flat_map(|batch| &mut batch.columns) {
        if let Some(field) = column.field.as_ref().map(Value::to_text) {
            column.name = match owners[&*field].len() {
                1 => field.into(),
                _ => format!("{}.{field}", column.name),
            };
        }
    }
}
