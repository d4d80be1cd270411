//! Gives the conditions of the rows their options, and adds the rows to the matrix as items.
//!
//! An item counts only options that are chosen, so a negated variable needs an option of its own:
//! a complement, which shares an exactly-once item with it. To need few of those, a row may be
//! mirrored into a bound on its conditions that are false, and a helper may stand for the
//! negation of its gate.

use super::affine::Affine;
use super::connections::OpenConnection;
use super::goals::Objective;
use super::groups::Groups;
use super::rows::{Rows, Source};
use crate::eval::{Evaluated, Machine};
use crate::matrix::{
    Connection, Cost, Item, ItemId, Link, Lists, Literal, Matrix, OptionId, Rank, Tag, UNBOUNDED,
};
use crate::model::names::{SpecNames, StatementSize};
use crate::model::rules::NO_RULE;
use crate::source::{Limits, grouped};
use crate::value::open::{Condition, Term};

const NO_OPTION: OptionId = OptionId::MAX;
/// Stands for a helper that is wanted, and has no number yet.
const UNNUMBERED: OptionId = OptionId::MAX - 1;

pub struct Encoding {
    pub rows: Rows,
    pub connections: Vec<OpenConnection>,
    pub groups: Groups,
    pub sizes: Vec<StatementSize>,
    pub objective: Option<Objective>,
    pub gate_count: usize,
    pub is_separable: bool,
}

/// For each condition, the option that is chosen just when it holds.
struct Sides {
    own: usize,
    options: Vec<OptionId>,
    /// The helpers that have a number, in order.
    helpers: usize,
}

impl Sides {
    fn new(own: usize, gate_count: usize, groups: &Groups) -> Self {
        let both = |option| [option, groups.partner(option).unwrap_or(NO_OPTION)];
        let mut options = Vec::from_iter((0..own as OptionId).flat_map(both));
        options.resize(2 * (own + gate_count), NO_OPTION);
        Self {
            own,
            options,
            helpers: 0,
        }
    }

    #[inline]
    fn place(&self, condition: Condition) -> usize {
        let term = condition.term();
        let variable = term
            .as_gate()
            .map_or(term.0 as usize, |gate| self.own + gate);
        2 * variable + usize::from(condition.is_negated())
    }

    #[inline]
    fn get(&self, condition: Condition) -> Option<OptionId> {
        Some(self.options[self.place(condition)]).filter(|&option| option != NO_OPTION)
    }

    #[inline]
    fn set(&mut self, condition: Condition, option: OptionId) {
        let place = self.place(condition);
        self.options[place] = option;
    }

    /// Whether an option for the condition would be a new complement.
    #[inline]
    fn needs_complement(&self, condition: Condition) -> bool {
        self.get(condition).is_none() && self.get(!condition).is_some()
    }

    fn new_helper(&mut self) -> OptionId {
        self.helpers += 1;
        (self.own + self.helpers - 1) as OptionId
    }

    /// The same sum as an amount for each option, and a constant.
    fn spread(&self, sum: Affine) -> (Vec<Cost>, Cost) {
        let mut costs = vec![0; self.own + self.helpers];
        let mut constant = sum.constant;
        for (variable, weight) in sum.terms {
            let option = |is_negated| self.get(Term::holds(variable).negated_if(is_negated));
            // Where there is a choice, the side with the positive cost bears it.
            let is_negated = option(false).is_none() || weight < 0 && option(true).is_some();
            let bearer = option(is_negated).expect("a variable with a cost is in a row");
            costs[bearer as usize] += if is_negated { -weight } else { weight };
            constant += if is_negated { weight } else { 0 };
        }
        (costs, constant)
    }

    fn literal(&self, condition: Condition) -> Option<Literal> {
        let side = |chosen: bool| {
            Some(Literal {
                option: self.get(condition.negated_if(!chosen))?,
                chosen,
            })
        };
        // An own option is named as itself, whatever complement it has.
        let is_positive = !condition.is_negated();
        let literal = side(is_positive).or_else(|| side(!is_positive));
        debug_assert_eq!(literal.is_none(), condition == Condition::TRUE);
        literal
    }
}

/// The items that follow the spec's own, with the options that they hold.
#[derive(Default)]
struct Added {
    options: Lists,
    items: Vec<Item>,
    rules: Vec<u32>,
    /// Whether an own option stands for the negation of another, and so may be twice in one item.
    has_partners: bool,
}

impl Added {
    fn add_plain(&mut self, item: Item, options: &[OptionId], size: &mut StatementSize) {
        self.options.push(options.iter().copied());
        self.items.push(item);
        self.rules.push(NO_RULE);
        size.items += 1;
        size.entries += options.len();
    }
}

fn is_at_most_one(item: Item, len: usize) -> bool {
    matches!(item, Item::Primary { max: 1, .. }) && len > 2
}

/// The bounds on the weight that is left out, given those on the weight that is counted.
fn mirrored(item: Item, total: u64) -> Item {
    let Item::Primary { min, max } = item else {
        unreachable!("a row is a primary item")
    };
    Item::Primary {
        min: total.saturating_sub(max),
        max: if min == 0 { UNBOUNDED } else { total - min },
    }
}

impl Encoding {
    pub fn assemble(
        mut self,
        machine: &mut Machine,
        own: Matrix,
        names: &mut SpecNames,
    ) -> Evaluated<Matrix> {
        let mut sides = Sides::new(own.option_count(), self.gate_count, &self.groups);
        self.groups = Groups::default();
        let is_mirrored = self.orient(&mut sides);
        machine.control.check()?;
        let mut added = self.number(&mut sides, &is_mirrored);
        let ranks = self
            .objective
            .as_mut()
            .map(|it| std::mem::take(&mut it.ranks));
        let costs = self.costs(&mut sides, &mut added);
        self.free_switches(&mut added, names);
        let option_count = sides.own + sides.helpers;
        self.check_sizes(machine, &own, &added, option_count)?;
        let first_added = own.item_count() as ItemId;
        let rows = (added.options).transposed_after(own.rows(), option_count, first_added);
        drop(added.options);
        let is_woken = |&option: &OptionId| {
            rows.ids(option).len() > own.items_of(option).len()
                && !own.has_primary_item(option)
                && !names.batch(option).0.is_switch
        };
        names.rules.woken = own.options().filter(is_woken).collect();
        added.items.splice(..0, own.items().iter().copied());
        let rows = if added.has_partners {
            merged(rows)
        } else {
            rows
        };
        let mut matrix = Matrix::new(added.items, rows);
        matrix.set_costs(costs.unwrap_or_else(|| own_costs(&own, option_count)));
        drop(own);
        if let Some(ranks) = ranks.filter(|ranks| !ranks.is_empty()) {
            let rank = |(digit, multiplier)| {
                let (costs, constant) = sides.spread(digit);
                Rank {
                    multiplier,
                    constant,
                    costs,
                }
            };
            matrix.set_ranks(ranks.into_iter().map(rank).collect());
        }
        for open in &self.connections {
            let link = |&(ends, when)| Link {
                ends,
                when: sides.literal(when),
            };
            matrix.add_connection(Connection {
                guard: sides.literal(open.guard),
                nodes: open.nodes.iter().map(|&when| sides.literal(when)).collect(),
                links: open.links.iter().map(link).collect(),
            });
            names.rules.connection_rules.push(open.rule);
        }
        names.rules.item_rules = added.rules;
        names.sizes.append(&mut self.sizes);
        names.sizes.sort_by_key(|size| size.span);
        Ok(matrix)
    }

    /// Settles which rows are mirrored, and so which conditions want an option. At-most-once rows
    /// stay as they are. Definitions choose next, inner ones first, and rules make do with that.
    fn orient(&self, sides: &mut Sides) -> Vec<bool> {
        let Rows {
            conditions,
            items,
            sources,
        } = &self.rows;
        let rows = 0..items.len();
        let is_rigid = |&row: &usize| is_at_most_one(items[row], conditions.ids(row as u32).len());
        let is_definition = |&row: &usize| sources[row].rule == NO_RULE;
        let supple = rows.clone().filter(|row| !is_rigid(row));
        let definitions = supple.clone().rev().filter(is_definition);
        let order = rows
            .filter(is_rigid)
            .chain(definitions)
            .chain(supple.filter(|row| !is_definition(row)));
        let mut is_mirrored = vec![false; items.len()];
        for row in order {
            let own = conditions.ids(row as u32).iter().map(|&id| Condition(id));
            let complements = |mirror| {
                own.clone()
                    .filter(|own| sides.needs_complement(own.negated_if(mirror)))
                    .count()
            };
            let as_it_is = complements(false);
            is_mirrored[row] = match items[row] {
                _ if as_it_is == 0 || is_rigid(&row) => false,
                Item::AT_LEAST_ONCE if own.len() > 2 => complements(true) == 0,
                _ => complements(true) < as_it_is,
            };
            for condition in own.map(|own| own.negated_if(is_mirrored[row])) {
                if sides.get(condition).is_none() {
                    sides.set(condition, UNNUMBERED);
                }
            }
        }
        is_mirrored
    }

    /// Numbers the helpers in order of first use, and rewrites the rows over options.
    fn number(&mut self, sides: &mut Sides, is_mirrored: &[bool]) -> Added {
        let Rows {
            conditions: mut options,
            mut items,
            sources,
        } = std::mem::take(&mut self.rows);
        let mut pairs = Vec::new();
        let mut has_partners = false;
        for (row, &Source { statement, .. }) in sources.iter().enumerate() {
            let size = &mut self.sizes[statement as usize];
            for id in options.ids_mut(row as u32) {
                let condition = Condition(*id).negated_if(is_mirrored[row]);
                let option = sides.get(condition).filter(|&option| option != UNNUMBERED);
                *id = option.unwrap_or_else(|| {
                    let helper = sides.new_helper();
                    sides.set(condition, helper);
                    size.options += 1;
                    let opposite = sides.get(!condition).filter(|&option| option != UNNUMBERED);
                    pairs.extend(opposite.map(|opposite| ([opposite, helper], statement)));
                    helper
                });
                has_partners |= condition.is_negated() && (*id as usize) < sides.own;
            }
            size.items += 1;
            size.entries += options.ids(row as u32).len();
            if is_mirrored[row] {
                let weights = options.tagged(row as u32).map(|(_, tag)| tag.weight());
                items[row] = mirrored(items[row], weights.sum());
            }
        }
        let rules = sources.iter().map(|source| source.rule).collect();
        let mut added = Added {
            options,
            items,
            rules,
            has_partners,
        };
        for (pair, statement) in pairs {
            added.add_plain(
                Item::EXACTLY_ONCE,
                &pair,
                &mut self.sizes[statement as usize],
            );
        }
        added
    }

    /// The cost of every option, unless the spec's own stand. A helper that every cover has
    /// carries the constant, so that a cover's cost is the goal's value.
    fn costs(&mut self, sides: &mut Sides, added: &mut Added) -> Option<Vec<Cost>> {
        let Objective {
            cost, statement, ..
        } = self.objective.take()?;
        let (mut costs, constant) = sides.spread(cost);
        if constant != 0 {
            let size = &mut self.sizes[statement as usize];
            size.options += 1;
            added.add_plain(Item::EXACTLY_ONCE, &[sides.new_helper()], size);
            costs.push(constant);
        }
        Some(costs)
    }

    /// An option needs a primary item to be chosen, so a switch that has none gets its own.
    fn free_switches(&self, added: &mut Added, names: &mut SpecNames) {
        if !names.batches.iter().any(|batch| batch.is_switch) {
            return;
        }
        let mut has_item = vec![false; names.own_options];
        for &option in added
            .options
            .iter()
            .flatten()
            .filter(|_| !self.is_separable)
        {
            if let Some(has_item) = has_item.get_mut(option as usize) {
                *has_item = true;
            }
        }
        let ends = names.batches.iter().skip(1).map(|batch| batch.first_option);
        let ends = ends.chain([names.own_options as OptionId]);
        for (batch, end) in names
            .batches
            .iter()
            .zip(ends)
            .filter(|(batch, _)| batch.is_switch)
        {
            let place = names
                .sizes
                .partition_point(|size| size.span.start <= batch.span.start);
            for switch in (batch.first_option..end).filter(|&switch| !has_item[switch as usize]) {
                added.add_plain(
                    Item::Primary { min: 0, max: 1 },
                    &[switch],
                    &mut names.sizes[place - 1],
                );
            }
        }
    }

    fn check_sizes(
        &self,
        machine: &Machine,
        own: &Matrix,
        added: &Added,
        option_count: usize,
    ) -> Evaluated<()> {
        let limits = &machine.limits;
        let sizes = [
            ("options", option_count, limits.options),
            ("items", own.item_count() + added.items.len(), limits.items),
            (
                "entries",
                own.entry_count() + added.options.entry_count(),
                limits.entries,
            ),
        ];
        let Some((things, size, limit)) = sizes.into_iter().find(|(_, size, limit)| size > limit)
        else {
            return Ok(machine.control.check()?);
        };
        let error = Limits::exceeded("the matrix", limit, things);
        Err(match self.sizes.iter().max_by_key(|size| size.entries) {
            Some(largest) => error.label(
                largest.span,
                format!(
                    "the largest rule, of those that bring it to {}",
                    grouped(size as u64)
                ),
            ),
            None => error,
        })
    }
}

/// Costs of 0 are not written, so that the system need not give them memory.
pub fn cost_list(len: usize, cost: impl Fn(OptionId) -> Cost) -> Vec<Cost> {
    let mut costs = vec![0; len];
    for (option, own) in (0..).zip(&mut costs) {
        if cost(option) != 0 {
            *own = cost(option);
        }
    }
    costs
}

/// The own options' costs and 0 for each helper, as far as the last that is not 1.
fn own_costs(own: &Matrix, option_count: usize) -> Vec<Cost> {
    let cost = |option| match own.options().contains(&option) {
        true => own.cost(option),
        false => 0,
    };
    let last = (0..option_count as OptionId).rfind(|&option| cost(option) != 1);
    cost_list(last.map_or(0, |last| last as usize + 1), cost)
}

/// Gives an option that stands for two conditions of an item both their weights.
fn merged(rows: Lists) -> Lists {
    let mut merged = Lists::with_capacity(rows.len(), rows.entry_count());
    for option in 0..rows.len() as OptionId {
        let mut entries = rows.tagged(option).peekable();
        while let Some((item, mut tag)) = entries.next() {
            while let Some((_, again)) = entries.next_if(|&(other, _)| other == item) {
                tag = Tag::weighted(tag.weight() + again.weight());
            }
            merged.add(item, tag);
        }
        merged.close();
    }
    merged
}
