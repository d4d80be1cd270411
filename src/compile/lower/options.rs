//! `option` statements.

use super::vars::{Vars, is_plain};
use super::{Lowering, too_many};
use crate::compile::program::{self, Options};
use crate::eval::{Evaluated, Machine};
use crate::matrix::{Entry, ItemId, OptionId, Tag};
use crate::model::names::{Batch, SpecNames};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::Usage;
use crate::value::{Kind, Number, Value};

/// In the matrix and in its family, apart from its entries, its index and its cost.
const BYTES_PER_OPTION: usize = 16;

impl Lowering {
    pub fn add_options(
        &mut self,
        machine: &mut Machine,
        options: &Options,
        span: Span,
    ) -> Evaluated<()> {
        let before = self.counts();
        let family = options.reference.family;
        self.names.batches.push(Batch {
            family,
            span: options.head,
            first_option: self.matrix.option_count() as OptionId,
            first_member: self.names.option_families[family].len(),
            is_switch: options.is_switch,
            var_count: options.clauses.variables.len(),
            vars: Vec::new(),
            columns: Vec::new(),
        });
        let mut vars = Vars::new(&options.clauses);
        let mut are_plain = vec![true; options.entries.len()];
        let result = machine.each(&options.clauses, "`option`", |machine| {
            let most = machine.limits.entries;
            if vars.atoms.len() > most {
                return Err(too_many(
                    "loop values",
                    most,
                    &options.clauses,
                    options.head,
                ));
            }
            self.add_option(machine, options, &mut are_plain)?;
            vars.add(machine, &mut self.names.var_atoms, |_| None);
            Ok(())
        });
        let batch = self.names.batches.last_mut().expect("it was added above");
        batch.columns = vars.columns();
        batch.vars = vars.atoms;
        self.record_size(
            span,
            format!("option {}", self.names.option_families[family].name),
            before,
        );
        result
    }

    /// `are_plain` says for each entry whether its REF has always named one item by plain parts.
    fn add_option(
        &mut self,
        machine: &mut Machine,
        options: &Options,
        are_plain: &mut [bool],
    ) -> Evaluated<()> {
        if self.matrix.option_count() == machine.limits.options {
            return Err(too_many(
                "options",
                machine.limits.options,
                &options.clauses,
                options.head,
            ));
        }
        self.entries.clear();
        for (entry, is_plain_ref) in options.entries.iter().zip(are_plain) {
            machine.each(&entry.clauses, "an entry", |machine| {
                self.add_entries(machine, entry, is_plain_ref)
            })?;
        }
        if self.matrix.entry_count() + self.entries.len() > machine.limits.entries {
            return Err(too_many(
                "entries",
                machine.limits.entries,
                &options.clauses,
                options.head,
            ));
        }
        let cost = options
            .cost
            .as_ref()
            .map(|cost| machine.number(cost, "a cost"))
            .transpose()?
            .or(self.is_free_by_default.then_some(Number::ZERO));
        self.name_option(machine, options)?;
        let entry_bytes = if self.matrix.is_plain() {
            size_of::<ItemId>()
        } else {
            size_of::<ItemId>() + size_of::<Tag>()
        };
        let cost_bytes = usize::from(cost.is_some()) * size_of::<Number>();
        machine.keep(
            BYTES_PER_OPTION
                + cost_bytes
                + entry_bytes * self.entries.len()
                + size_of_val(&self.index.atoms[..]),
        );
        self.costs.extend(cost);
        let option = self.matrix.add_option(self.entries.iter().copied(), 1);
        self.marks.draw(machine, &options.marks, option)
    }

    fn name_option(&mut self, machine: &mut Machine, options: &Options) -> Evaluated<()> {
        let reference = &options.reference;
        let id = self.matrix.option_count() as OptionId;
        self.index.values.clear();
        for node in &reference.index {
            let values = &mut self.index.values;
            let add = |_: &Machine, value: &Value| (!splice(value, values)).then(|| value.clone());
            if let Some(value) = machine.with_value(node, add)? {
                let value = machine.known(value, "an index", node.span)?;
                let help = "index it by numbers, strings, booleans or tuples of those; or leave the index out";
                return Err(value
                    .blamed(
                        "wrong-kind",
                        "an option's own index names one option",
                        node.span,
                    )
                    .help(help));
            }
        }
        machine.spend(self.index.values.len(), reference.span)?;
        let family = &mut self.names.option_families[reference.family];
        self.index
            .encode(family, &mut self.names.index_atoms, reference.span)?;
        if self.index.atoms.is_empty() {
            family.push(&[], id);
        } else if let Some(twin) = family.insert(&self.index.atoms, id) {
            let (batch, _) = self.names.batch(twin);
            let error = Diagnostic::error(
                "declared-twice",
                format!("{:#} is declared twice", self.names.option(twin)),
            );
            let mut error = error.label(reference.span, "two options have this name");
            if batch.span != options.head {
                error = error.label(batch.span, "first here");
            }
            let error = self
                .index
                .values
                .iter()
                .fold(error, |error, value| value.traced(error));
            return Err(
                error.help("put every loop variable in the index, or drop repeats with `unique`")
            );
        }
        Ok(())
    }

    #[inline]
    fn add_entries(
        &mut self,
        machine: &mut Machine,
        entry: &program::Entry,
        is_plain_ref: &mut bool,
    ) -> Evaluated<()> {
        let Self {
            names,
            index,
            entries,
            places,
            matrix,
            weights,
            ..
        } = self;
        let reference = &entry.reference;
        // A weight of 0 is a tag of 0.
        let tag = match &entry.usage {
            Usage::Plain => 1,
            Usage::Weight(node) => match machine.amount(node, "a weight")? {
                Number::Small(small @ (0 | 1)) => small as u64,
                weight => weights.insert(&weight.into()).0 as u64 + 2,
            },
            Usage::Colour(node) => match machine.eval_known(node, "a colour")? {
                colour if is_plain(&colour) => names.colours.insert(&colour).0 as u64 + 1,
                other => return Err(not_a_colour(&other, node.span)),
            },
        };
        let family = &names.item_families[reference.family];
        let mut add = |item: ItemId| {
            let new = match (&entry.usage, matrix.item(item).is_primary()) {
                (Usage::Plain, _) => Entry::plain(item),
                (Usage::Weight(_), true) if tag == 0 => return Ok(()),
                (Usage::Weight(_), true) => Entry::weighted(item, tag),
                (Usage::Colour(_), false) => Entry::coloured(item, tag as u32),
                _ => return Err(wrong_usage(names, item, reference.span)),
            };
            let place = &mut places[item as usize];
            match entries.get(*place as usize).filter(|old| old.item == item) {
                None => {
                    *place = entries.len() as u32;
                    entries.push(new);
                }
                Some(&old) => {
                    let is_enough = |entry: Entry| {
                        entry.weight() == 1
                            || weights[entry.weight() as usize - 2].as_number() >= Some(Number::ONE)
                    };
                    let is_harmless = match names.bounds(item) {
                        None => old == new && new.colour() != 0,
                        Some(bounds) => {
                            bounds.min == Number::ONE
                                && bounds.max.is_none()
                                && is_enough(old)
                                && is_enough(new)
                        }
                    };
                    if !is_harmless {
                        return Err(named_twice(names, item, reference.span));
                    }
                }
            }
            Ok(())
        };
        let atoms = &names.index_atoms;
        if *is_plain_ref && let Some(item) = index.find_plain(machine, reference, family, atoms)? {
            return add(item);
        }
        *is_plain_ref = false;
        index.expand(machine, reference, |_, index| {
            let item = index.find(family, atoms);
            add(item.ok_or_else(|| index.missing("item", family, atoms, reference.span))?)
        })
    }
}

/// False if the value is not plain.
#[inline(always)]
fn splice(value: &Value, flat: &mut Vec<Value>) -> bool {
    match value {
        &Value::Int(number, origin) => flat.push(Value::Int(number, origin)),
        Value::Text(text) => flat.push(Value::Text(text.clone())),
        _ if !is_plain(value) => return false,
        _ => splice_parts(value, flat),
    }
    true
}

fn splice_parts(value: &Value, flat: &mut Vec<Value>) {
    match value.as_seq() {
        Some(parts) => parts.iter().for_each(|part| splice_parts(&part, flat)),
        None => flat.push(value.clone()),
    }
}

#[cold]
fn not_a_colour(value: &Value, span: Span) -> Diagnostic {
    let help = match value.kind() {
        Kind::None => {
            "leave the entry out with `where x != none`, or drop the `=` to use the item with no colour"
        }
        Kind::List => "make a list a tuple with `tuple(...)`",
        Kind::Map => "use one of its fields, as in `p.name`",
        Kind::Tuple => "a tuple is a colour only if each of its parts is one",
        _ => "use one of its cells, as in `g[p]`",
    };
    let message = "a colour is a number, a string, a boolean or a tuple";
    value.blamed("wrong-kind", message, span).help(help)
}

#[cold]
fn wrong_usage(names: &SpecNames, item: ItemId, span: Span) -> Diagnostic {
    let (code, message, label, help) = match names.bounds(item) {
        Some(_) => (
            "colour-on-primary",
            "only a secondary item takes a colour",
            "declared primary",
            "declare it with `secondary item`",
        ),
        None => (
            "weight-on-secondary",
            "only a primary item takes a weight",
            "declared secondary",
            "make it primary, with a bound such as `at most 8`",
        ),
    };
    Diagnostic::error(code, message)
        .label(span, format!("{:#}", names.item(item)))
        .label(names.declaration(item).span, label)
        .help(help)
}

#[cold]
fn named_twice(names: &SpecNames, item: ItemId, span: Span) -> Diagnostic {
    let name = format!("{:#}", names.item(item));
    let help = match names.bounds(item) {
        Some(_) => format!("to count it N times write `{name} * N`; to count it once, drop the repeats with `unique`"),
        None => "an option uses a secondary item once, with one colour; drop the repeats with `unique` or `where`".into(),
    };
    Diagnostic::error(
        "named-twice",
        format!("`{name}` is named twice in one option"),
    )
    .label(span, "again here")
    .help(help)
}
