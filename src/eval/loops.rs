//! Clauses, and the comprehensions that are built on them.

use std::sync::Arc;

use super::code::{Clause, Clauses, Node, Pattern};
use super::machine::Stamped;
use super::{Evaluated, Machine};
use crate::source::{Diagnostic, Span};
use crate::value::{Distinct, Kind, Map, Value};

type Body<'a> = dyn FnMut(&mut Machine) -> Evaluated<()> + 'a;

impl Clauses {
    /// The list of the innermost `for`, which is where a blow-up shows.
    pub fn innermost_loop(&self) -> Option<Span> {
        self.steps.iter().rev().find_map(|step| match step {
            Clause::For(_, list) => Some(list.span),
            _ => None,
        })
    }
}

/// Values gathered by key, in order of first appearance.
#[derive(Default)]
pub(super) struct Groups {
    keys: Distinct,
    members: Vec<Vec<Value>>,
}

impl Groups {
    pub fn add(&mut self, key: &Value, value: Value) {
        let (place, is_new) = self.keys.insert(key);
        if is_new {
            self.members.push(Vec::new());
        }
        self.members[place].push(value);
    }

    pub fn into_map(self) -> Value {
        Value::Map(Map::new(
            Arc::new(self.keys.into()),
            self.members.into_iter().map(Value::list).collect(),
        ))
    }
}

#[derive(Default)]
struct Pairs {
    keys: Distinct,
    values: Vec<Value>,
}

impl Pairs {
    fn add(&mut self, machine: &mut Machine, key_node: &Node, value_node: &Node) -> Evaluated<()> {
        let key = machine.eval(key_node)?;
        machine.spend(4 + key.bulk().size as usize, key_node.span)?;
        if let (first, false) = self.keys.insert(&key) {
            let error = Diagnostic::error(
                "repeated-key",
                format!("the key {} is repeated", key.brief()),
            )
            .label(key_node.span, "a map holds each key once")
            .help("`group((key, value) for ...)` collects the values of each key");
            return Err(self.keys[first].traced(key.traced(error)));
        }
        self.values.push(machine.eval(value_node)?);
        Ok(())
    }

    fn into_map(self) -> Value {
        Value::Map(Map::new(Arc::new(self.keys.into()), self.values))
    }
}

impl Machine {
    /// Runs `body` once for each binding.
    #[inline]
    pub fn each(
        &mut self,
        clauses: &Clauses,
        mut body: impl FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        match clauses.steps.is_empty() {
            true => body(self),
            false => self.run_steps(&clauses.steps, &mut body),
        }
    }

    /// Such as "r = 0, c = 1".
    pub fn bindings(&self, clauses: &Clauses) -> String {
        let bound = clauses
            .variables
            .iter()
            .map(|(name, local)| format!("{name} = {}", self.local(*local).brief()));
        Vec::from_iter(bound).join(", ")
    }

    fn run_steps(&mut self, mut steps: &[Clause], body: &mut Body) -> Evaluated<()> {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            match step {
                Clause::Where(condition) if !self.test(condition)? => return Ok(()),
                Clause::Where(_) => {}
                Clause::Shortcut(condition) => match self.test(condition) {
                    Ok(false) => return Ok(()),
                    Err(error) if error.is_limit() => return Err(error),
                    _ => self.trace.clear(),
                },
                Clause::With(pattern, node) => {
                    let value = self.eval(node)?;
                    self.bind(pattern, value)?;
                    return self
                        .run_steps(rest, body)
                        .inspect_err(|_| self.record(pattern));
                }
                Clause::For(pattern, node) => return self.run_loop(pattern, node, rest, body),
            }
        }
        body(self)
    }

    fn run_loop(
        &mut self,
        pattern: &Pattern,
        node: &Node,
        rest: &[Clause],
        body: &mut Body,
    ) -> Evaluated<()> {
        let list = self.eval(node)?;
        let list = self.walkable(list, node.span)?;
        let Some(elements) = list.as_seq() else {
            let help = match list.kind() {
                Kind::Number => "to count, write a range such as `1..n` or `0..<n`",
                Kind::Grid => "walk its positions with `cells(grid)`",
                _ => "give a list, a tuple, a string or a map",
            };
            return Err(list
                .blamed(
                    "wrong-kind",
                    format!("`for` cannot walk {}", list.kind().one()),
                    node.span,
                )
                .help(help));
        };
        self.foresee(elements.len(), node.span)?;
        for element in elements.iter() {
            self.spend(1, node.span)?;
            self.bind(pattern, element)?;
            let result = if rest.is_empty() {
                body(self)
            } else {
                self.run_steps(rest, body)
            };
            result.inspect_err(|_| self.record(pattern))?;
        }
        Ok(())
    }

    /// A string as its characters, and a map as its keys. Other values stay as they are.
    #[inline]
    pub(super) fn walkable(&mut self, value: Value, span: Span) -> Evaluated {
        Ok(match &value {
            Value::Map(map) => Value::List(map.keys().clone()),
            Value::Text(text) => {
                self.allow_list(text.chars().count(), span)?;
                text.chars()
                    .map(|letter| Value::from(&*letter.encode_utf8(&mut [0; 4])).at(value.origin()))
                    .collect()
            }
            _ => value,
        })
    }

    #[inline]
    fn bind(&mut self, pattern: &Pattern, value: Value) -> Evaluated<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(_, local) => {
                self.clock += 1;
                self.locals[self.base + local] = Stamped {
                    value,
                    stamp: self.clock,
                };
            }
            Pattern::Parts(parts, span) => self.take_apart(parts, &value, *span)?,
        }
        Ok(())
    }

    fn take_apart(&mut self, parts: &[Pattern], value: &Value, span: Span) -> Evaluated<()> {
        let Some(elements) = value
            .as_seq()
            .filter(|elements| elements.len() == parts.len())
        else {
            let help = match value.kind() {
                Kind::Tuple | Kind::List => "give a name, or `_`, for each part",
                _ => "use one name; to walk a map's keys with its values, use `pairs(map)`",
            };
            let message = format!(
                "this pattern has {} parts, and the value is {}",
                parts.len(),
                value.described()
            );
            return Err(value.traced(
                Diagnostic::error("pattern-mismatch", message)
                    .label(span, "does not fit")
                    .help(help),
            ));
        };
        parts
            .iter()
            .zip(elements.iter())
            .try_for_each(|(part, element)| self.bind(part, element))
    }

    #[cold]
    fn record(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(name, local) => self
                .trace
                .push(format!("{name} = {}", self.local(*local).brief())),
            Pattern::Parts(parts, _) => parts.iter().rev().for_each(|part| self.record(part)),
        }
    }

    pub(super) fn map(&mut self, parts: &[Node]) -> Evaluated {
        let mut pairs = Pairs::default();
        for pair in parts.chunks_exact(2) {
            pairs.add(self, &pair[0], &pair[1])?;
        }
        Ok(pairs.into_map())
    }

    pub(super) fn list_for(&mut self, element: &Node, clauses: &Clauses, span: Span) -> Evaluated {
        let (mut values, span) = (Vec::new(), clauses.innermost_loop().unwrap_or(span));
        self.each(clauses, |machine| {
            values.push(machine.eval(element)?);
            machine.check_length(values.len(), span)
        })?;
        Ok(Value::list(values))
    }

    pub(super) fn map_for(
        &mut self,
        [key, value]: &[Node; 2],
        clauses: &Clauses,
        span: Span,
    ) -> Evaluated {
        let mut pairs = Pairs::default();
        self.each(clauses, |machine| {
            pairs.add(machine, key, value)?;
            machine.check_length(pairs.values.len(), span)
        })?;
        Ok(pairs.into_map())
    }

    pub(super) fn group_for(
        &mut self,
        [key, value]: &[Node; 2],
        clauses: &Clauses,
        span: Span,
    ) -> Evaluated {
        let (mut groups, mut count) = (Groups::default(), 0);
        self.each(clauses, |machine| {
            let key = machine.eval(key)?;
            groups.add(&key, machine.eval(value)?);
            count += 1;
            machine.spend(key.bulk().size as usize, span)?;
            machine.check_length(count, span)
        })?;
        Ok(groups.into_map())
    }
}
