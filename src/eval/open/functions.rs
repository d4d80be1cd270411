//! Built-in functions on open values.

use std::sync::Arc;

use crate::eval::Evaluated;
use crate::eval::builtins::Call;
use crate::eval::quantifiers::{Quantifier, Tally};
use crate::source::Diagnostic;
use crate::value::open::{Condition, Form, OpenList, Sum, Witness};
use crate::value::{Kind, List, Number, Seq, Value};

/// The functions that only move elements about, and so take a list that holds open values.
const MOVERS: [&str; 16] = [
    "len",
    "list",
    "tuple",
    "reversed",
    "enumerate",
    "flatten",
    "zip",
    "keys",
    "values",
    "pairs",
    "get",
    "group",
    "product",
    "tuples",
    "combinations",
    "permutations",
];

/// The elements of a list, open or not, each with the condition under which it is there.
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    values: Seq<'a>,
    /// Empty if the list is not open.
    guards: &'a [Condition],
}

impl<'a> Elements<'a> {
    pub fn of(list: &'a Value) -> Option<Self> {
        if let Value::Open(open) = list
            && let Form::List(list) = &open.form
        {
            return Some(Self {
                values: Seq::Values(&list.values),
                guards: &list.guards,
            });
        }
        let values = list.as_seq()?;
        Some(Self {
            values,
            guards: &[],
        })
    }

    pub fn len(self) -> usize {
        self.values.len()
    }

    pub fn iter(self) -> impl Iterator<Item = (Condition, Value)> + 'a {
        let guards = self
            .guards
            .iter()
            .copied()
            .chain(std::iter::repeat(Condition::TRUE));
        guards.zip(self.values.iter())
    }
}

impl<'a> Call<'a> {
    /// Runs a call whose arguments hold an open value.
    #[inline(never)]
    pub(in crate::eval) fn run_open(mut self) -> Evaluated {
        let witness = self.values.iter().find_map(Value::witness);
        let witness = witness.expect("an argument holds an open value");
        let sum = match (self.builtin.name, self.values[0].kind()) {
            ("any" | "all" | "count" | "sum" | "min" | "max", Kind::Map)
                if self.values.len() == 1 =>
            {
                return self.run();
            }
            (name, _) if let Some(quantifier) = Quantifier::named(name) => {
                return self.quantify(quantifier, witness);
            }
            ("connected", _) => return self.open_connected(witness),
            ("len", Kind::OpenList) => self.open_len()?,
            ("sum", _) => self.open_sum()?,
            ("abs", _) => self.open_abs()?,
            ("max", _) => self.open_extreme(&Number::ONE)?,
            ("min", _) => self.open_extreme(&Number::Small(-1))?,
            _ => return self.run_mover(),
        };
        self.machine.open_number(sum, witness, self.span)
    }

    fn run_mover(self) -> Evaluated {
        let name = self.builtin.name;
        for (place, (value, node)) in self.values.iter().zip(self.nodes).enumerate() {
            let looked_at = match (name, place) {
                ("get", 1) => Some(value.clone()).filter(Value::holds_open),
                ("get", 2) => None,
                _ if !MOVERS.contains(&name) || matches!(value, Value::Open(_)) => {
                    Some(value.clone()).filter(Value::holds_open)
                }
                ("flatten", _) => inner(value).find(|inner| matches!(inner, Value::Open(_))),
                ("group", _) => {
                    let mut keys = inner(value).filter_map(|pair| inner(&pair).next());
                    keys.find(Value::holds_open)
                }
                _ => None,
            };
            if let Some(open) = looked_at {
                let help = match open.kind() {
                    Kind::OpenList => {
                        "an open list goes into `any`, `all`, `count`, `len`, `sum`, `connected`, `+` and `for`"
                    }
                    Kind::OpenNumber => {
                        "an open number goes into `+`, `-`, comparisons, `sum`, `abs`, `min` and `max`, and may be scaled"
                    }
                    _ => "apply it to the known values first, and bring in the options afterwards",
                };
                let need = format!("`{name}` needs known values");
                return Err(self.machine.refuse_open(&open, &need, node.span).help(help));
            }
        }
        self.run()
    }

    fn guarded(&mut self, argument: usize) -> Evaluated<Elements<'a>> {
        let value = &self.values[argument];
        let elements = Elements::of(value).ok_or_else(|| {
            let message = format!(
                "`{}` needs a list, not {}",
                self.builtin.name,
                value.kind().one()
            );
            let help =
                "an option's index gives a list if it holds a list or `_`; or write `[a, b]`";
            value
                .blamed("wrong-kind", message, self.nodes[argument].span)
                .help(help)
        })?;
        self.machine.allow_list(elements.len(), self.span)?;
        Ok(elements)
    }

    fn quantify(&mut self, quantifier: Quantifier, witness: Witness) -> Evaluated {
        let span = self.nodes[0].span;
        let elements = self.guarded(0)?;
        for (_, element) in elements.iter() {
            if !element.is_condition() {
                let message = format!(
                    "`{}` needs conditions, not {}",
                    self.builtin.name,
                    element.kind().many()
                );
                return Err(Diagnostic::error("wrong-kind", message)
                    .label(span, format!("this holds {}", element.described()))
                    .help("`len` counts a list's elements, `sum` adds them, and `flatten` joins lists"));
            }
            element.as_truth(span)?;
        }
        let mut tally = Tally::new(quantifier, self.machine);
        tally.witness = Some(witness);
        for (guard, element) in elements.iter() {
            tally.add(self.machine, guard, &element);
        }
        tally.finish(self.machine, self.span)
    }

    fn open_len(&mut self) -> Evaluated<Sum> {
        let mut total = Sum::default();
        for &guard in self.guarded(0)?.guards {
            total.add_when(guard, Number::ONE);
        }
        Ok(total)
    }

    fn element_sum(&self, element: &Value) -> Evaluated<Arc<Sum>> {
        element.as_sum().ok_or_else(|| {
            let name = self.builtin.name;
            let (kinds, help) = match element.is_condition() {
                true => (
                    "conditions",
                    "use `count` for the number that are true, or `any` or `all`",
                ),
                false => (element.kind().many(), "give numbers; `flatten` joins lists"),
            };
            let verb = if name == "sum" { "adds" } else { "takes" };
            Diagnostic::error(
                "wrong-kind",
                format!("`{name}` {verb} numbers, and these are {kinds}"),
            )
            .label(self.span, format!("this is given {}", element.described()))
            .help(help)
        })
    }

    fn open_sum(&mut self) -> Evaluated<Sum> {
        let mut total = Sum::default();
        for (guard, element) in self.guarded(0)?.iter() {
            if let Some(number) = element.as_number() {
                total.add_when(guard, number);
            } else {
                let sum = self.element_sum(&element)?;
                (self.machine).build(self.span, |graph| graph.add_when(&mut total, guard, &sum))?;
                self.machine.check_length(total.terms.len(), self.span)?;
            }
            if total.constant.bits() > Number::MAX_BITS {
                return Err(crate::eval::operators::too_many_bits(self.span));
            }
        }
        Ok(total)
    }

    fn open_abs(&mut self) -> Evaluated<Sum> {
        let sum = self.element_sum(&self.values[0])?;
        let both = [sum.times(&Number::Small(-1)), Sum::clone(&sum)];
        self.machine.build(self.span, |graph| graph.max(&both))
    }

    /// `max`, or with a sign of -1, `min`.
    fn open_extreme(&mut self, sign: &Number) -> Evaluated<Sum> {
        let operands = match self.values {
            [list] if list.kind() == Kind::OpenList => {
                let message = format!(
                    "`{}` does not take an open list, which may be empty",
                    self.builtin.name
                );
                let help = format!(
                    "use `if`, with a value to fall back on: `{}(if CONDITION then x else 0 for ...)`",
                    self.builtin.name
                );
                return Err(list
                    .blamed("open-value", message, self.nodes[0].span)
                    .help(help));
            }
            [_] => self.guarded(0)?.values,
            several => Seq::Values(several),
        };
        let mut sums = Vec::with_capacity(operands.len());
        for operand in operands.iter() {
            let sum = self.element_sum(&operand)?;
            self.machine.spend(sum.terms.len(), self.span)?;
            sums.push(sum.times(sign));
        }
        Ok(self
            .machine
            .build(self.span, |graph| graph.max(&sums))?
            .times(sign))
    }

    fn open_connected(&mut self, witness: Witness) -> Evaluated {
        let lists = [self.graph_part(0, "a node")?, self.graph_part(1, "a link")?];
        let is_pair = |link: &&Value| link.as_seq().is_some_and(|ends| ends.len() == 2);
        if let Some(link) = lists[1].values.iter().find(|link| !is_pair(link)) {
            return Err(Diagnostic::error(
                "wrong-kind",
                "a link is a tuple or a list of two nodes",
            )
            .label(
                self.nodes[1].span,
                format!("this holds {}", link.described()),
            )
            .help("`adjacent(board)` gives the links of a board"));
        }
        // With every node and link there, the known function refuses what is of the wrong kind.
        let whole = lists.each_ref().map(|list| Value::list(&list.values[..]));
        Call {
            machine: self.machine,
            values: &whole,
            ..*self
        }
        .run()?;
        Ok(witness.opens(Form::Connected(lists.into())))
    }

    fn graph_part(&mut self, argument: usize, role: &str) -> Evaluated<OpenList> {
        if let Value::Map(map) = &self.values[argument] {
            return Ok(OpenList {
                values: List::new(map.keys().to_vec()),
                guards: vec![Condition::TRUE; map.keys().len()],
            });
        }
        let (guards, values): (Vec<_>, Vec<_>) = self.guarded(argument)?.iter().unzip();
        if let Some(open) = values.iter().find(|value| value.holds_open()) {
            let error = self
                .machine
                .must_be_known(open, role, self.nodes[argument].span);
            return Err(
                error.help("list those that are there, as in `[p for p in board where land[p]]`")
            );
        }
        let values = List::new(values);
        Ok(OpenList { values, guards })
    }
}

fn inner(value: &Value) -> impl Iterator<Item = Value> + '_ {
    value.as_seq().into_iter().flat_map(Seq::iter)
}
