//! Clauses, and the comprehensions that are built on them.

use std::sync::Arc;

use super::code::{Clause, Clauses, Node, Pattern};
use super::machine::Stamped;
use super::open::Truth;
use super::{Evaluated, Machine};
use crate::source::{Diagnostic, Span};
use crate::value::open::{Condition, Form, OpenList, Witness};
use crate::value::{Distinct, Held, Kind, List, Map, Seq, Value};

/// What a run of clauses leads to.
struct Body<'a> {
    run: &'a mut dyn FnMut(&mut Machine) -> Evaluated<()>,
    /// What the clauses belong to, if they must be known.
    owner: Option<&'a str>,
    /// Set once an open `where` or an open list has been met.
    witness: Option<Witness>,
    /// Whether all that it does is add to the machine's `elements`, so that a template can do that.
    is_quantified: bool,
}

/// The open conditions under which a binding counts, as a place in the machine's stack of them.
#[derive(Clone, Copy)]
pub struct Guard(usize);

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
    held: Held,
}

impl Groups {
    pub fn add(&mut self, key: &Value, value: Value) {
        let (place, is_new) = self.keys.insert(key);
        if is_new {
            self.members.push(Vec::new());
        }
        self.members[place].push(value);
        self.held.grow(1);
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
    held: Held,
}

impl Pairs {
    fn add(&mut self, machine: &mut Machine, key_node: &Node, value_node: &Node) -> Evaluated<()> {
        let key = machine.eval_known(key_node, "a key")?;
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
        self.held.grow(1);
        Ok(())
    }

    fn into_map(self) -> Value {
        Value::Map(Map::new(Arc::new(self.keys.into()), self.values))
    }
}

impl Machine {
    /// Runs `body` once for each binding. The clauses must be known, and belong to `owner`.
    #[inline]
    pub fn each(
        &mut self,
        clauses: &Clauses,
        owner: &str,
        mut body: impl FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        if clauses.steps.is_empty() {
            return body(self);
        }
        let mut body = Body {
            run: &mut body,
            owner: Some(owner),
            witness: None,
            is_quantified: false,
        };
        self.run_steps(&clauses.steps, &mut body)
    }

    /// Runs `body` for each binding that may count. Gives a witness if any clause was open.
    #[inline]
    pub fn each_guarded(
        &mut self,
        clauses: &Clauses,
        body: impl FnMut(&mut Self, Guard) -> Evaluated<()>,
    ) -> Evaluated<Option<Witness>> {
        self.run_clauses(clauses, false, body)
    }

    #[inline]
    pub(super) fn run_clauses(
        &mut self,
        clauses: &Clauses,
        is_quantified: bool,
        mut body: impl FnMut(&mut Self, Guard) -> Evaluated<()>,
    ) -> Evaluated<Option<Witness>> {
        let guard = Guard(self.guards.len());
        let mut body = Body {
            run: &mut |machine| body(machine, guard),
            owner: None,
            witness: None,
            is_quantified,
        };
        self.run_steps(&clauses.steps, &mut body)?;
        Ok(body.witness)
    }

    /// The conditions that must all hold for the binding at hand to count.
    #[inline]
    pub fn guards(&self, Guard(start): Guard) -> &[Condition] {
        &self.guards[start..]
    }

    /// The same, as one condition.
    #[inline]
    pub(super) fn guard(&mut self, guard: Guard) -> Condition {
        match self.guards(guard) {
            [] => Condition::TRUE,
            &[only] => only,
            _ => Arc::make_mut(&mut self.graph).all(self.guards[guard.0..].iter().copied()),
        }
    }

    fn run_guarded(
        &mut self,
        guard: Condition,
        steps: &[Clause],
        body: &mut Body,
    ) -> Evaluated<()> {
        self.guards.push(guard);
        let result = self.run_steps(steps, body);
        self.guards.pop();
        result
    }

    /// Notes that a clause is open, which only some may be.
    fn meet_open(&self, witness: Witness, span: Span, body: &mut Body) -> Evaluated<()> {
        body.witness.get_or_insert(witness);
        match body.owner {
            Some(owner) => Err(self.open_clause(witness, owner, span)),
            None => Ok(()),
        }
    }

    /// Drops the bindings that an error has left behind, where it is not to be reported.
    pub fn forget_error(&mut self) {
        self.trace.clear();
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
                Clause::Where(node) => match self.truth(node)? {
                    Truth::Known(true) => {}
                    Truth::Known(false) => return Ok(()),
                    Truth::Open(condition, witness) => {
                        self.meet_open(witness, node.span, body)?;
                        return self.run_guarded(condition, rest, body);
                    }
                },
                Clause::Shortcut(condition) => match self.eval(condition) {
                    Ok(Value::Bool(false)) => return Ok(()),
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
        (body.run)(self)
    }

    fn run_loop(
        &mut self,
        pattern: &Pattern,
        node: &Node,
        rest: &[Clause],
        body: &mut Body,
    ) -> Evaluated<()> {
        let list = self.eval(node)?;
        if let Value::Open(open) = &list
            && let Form::List(list) = &open.form
        {
            self.meet_open(open.witness, node.span, body)?;
            for (element, &guard) in list.values.iter().zip(&list.guards) {
                self.spend(1, node.span)?;
                self.bind(pattern, element.clone())?;
                (self.run_guarded(guard, rest, body)).inspect_err(|_| self.record(pattern))?;
            }
            return Ok(());
        }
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
        if body.is_quantified && self.may_use_template(elements.len(), node.span) {
            return self.run_by_template(pattern, elements, node.span, rest, body);
        }
        for place in 0..elements.len() {
            self.spend(1, node.span)?;
            self.bind_element(pattern, elements, place)?;
            self.run_bound(pattern, rest, body)?;
            if self.leaves_loops {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn run_bound(&mut self, pattern: &Pattern, rest: &[Clause], body: &mut Body) -> Evaluated<()> {
        let result = match rest {
            [] => (body.run)(self),
            _ => self.run_steps(rest, body),
        };
        result.inspect_err(|_| self.record(pattern))
    }

    /// The first element runs as usual, and shows whether the body gives anything open.
    #[inline(never)]
    fn run_by_template(
        &mut self,
        pattern: &Pattern,
        elements: Seq,
        span: Span,
        rest: &[Clause],
        body: &mut Body,
    ) -> Evaluated<()> {
        let mut run = |machine: &mut Self, element| {
            machine.bind(pattern, element)?;
            machine.run_bound(pattern, rest, body)
        };
        let before = self.elements.len();
        run(self, elements.at(0))?;
        let mut template = match self.elements.len() > before {
            true => self.template(&elements.at(0), span, &mut run)?,
            false => None,
        };
        for element in elements.iter().skip(1) {
            self.spend(1, span)?;
            if let Some(template) = &mut template
                && self.follow(template, &element, span)?
            {
                continue;
            }
            run(self, element)?;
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
            Pattern::Name(_, local) => self.set_local(*local, value),
            Pattern::Parts(parts, span) => self.take_apart(parts, &value, *span)?,
        }
        Ok(())
    }

    /// Clones no more of the element than the pattern keeps.
    #[inline(always)]
    fn bind_element(&mut self, pattern: &Pattern, elements: Seq, place: usize) -> Evaluated<()> {
        match (pattern, elements) {
            (Pattern::Ignore, _) => {}
            (Pattern::Name(_, local), _) => {
                self.clock += 1;
                let own = &mut self.locals[self.base + local];
                own.stamp = self.clock;
                elements.copy_to(place, &mut own.value);
            }
            (Pattern::Parts(parts, span), _) => {
                return elements.with(place, |element| self.take_apart(parts, element, *span));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn set_local(&mut self, local: usize, value: Value) {
        self.clock += 1;
        let stamp = self.clock;
        self.locals[self.base + local] = Stamped { value, stamp };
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
        for (place, part) in parts.iter().enumerate() {
            self.bind_element(part, elements, place)?;
        }
        Ok(())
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
        let span = clauses.innermost_loop().unwrap_or(span);
        let mut values = Vec::new();
        // Reaches only as far as the last element that has a guard.
        let mut guards = Vec::new();
        let mut held = Held::default();
        let witness = self.each_guarded(clauses, |machine, guard| {
            let guard = machine.guard(guard);
            if guard != Condition::TRUE {
                guards.resize(values.len(), Condition::TRUE);
                guards.push(guard);
            }
            values.push(machine.eval(element)?);
            held.grow(1);
            machine.check_length(values.len(), span)
        })?;
        let Some(witness) = witness else {
            return Ok(Value::list(values));
        };
        guards.resize(values.len(), Condition::TRUE);
        let values = List::new(values);
        Ok(witness.opens(Form::List(OpenList { values, guards }.into())))
    }

    pub(super) fn map_for(
        &mut self,
        [key, value]: &[Node; 2],
        clauses: &Clauses,
        span: Span,
    ) -> Evaluated {
        let mut pairs = Pairs::default();
        self.each(clauses, "a map", |machine| {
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
        let mut groups = Groups::default();
        let mut count = 0;
        self.each(clauses, "`group`", |machine| {
            let key = machine.eval_known(key, "a key")?;
            groups.add(&key, machine.eval(value)?);
            count += 1;
            machine.spend(key.bulk().size as usize, span)?;
            machine.check_length(count, span)
        })?;
        Ok(groups.into_map())
    }
}
