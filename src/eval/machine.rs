//! Runs resolved expressions.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::builtins::Call;
use super::code::{Function, Needs, Node, Op};
use super::open::{Draft, Graph, Options, Truth};
use super::{Evaluated, lookup, operators};
use crate::control::Control;
use crate::source::{Access, Diagnostic, Encoding, FileId, Limits, Sources, Span};
use crate::syntax::ast::Operator;
use crate::value::open::{Condition, Form};
use crate::value::{Kind, Number, Point, Value};

/// A value with the moment at which it was set.
#[derive(Clone, Debug, Default)]
pub(super) struct Stamped {
    pub value: Value,
    pub stamp: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub globals: Vec<Value>,
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
    pub limits: Limits,
    pub control: Control,
    pub access: Access,
    pub encoding: Encoding,
    pub(super) patterns: super::builtins::Patterns,
    /// The folder that each spec file's paths start from.
    pub folders: Arc<FxHashMap<FileId, PathBuf>>,
    pub options: Options,
    pub graph: Arc<Graph>,
    /// As much of the graph's work as `steps` holds.
    pub(super) paid_work: usize,
    /// The open conditions of the loops that are running.
    pub(super) guards: Vec<Condition>,
    /// The open elements of the quantifiers that are running, each after its guard.
    pub(super) elements: Vec<[Condition; 2]>,
    /// Whether `any` and `all` stop at the first element that decides them. That would hide
    /// errors, so it is for code that has run in full before.
    pub is_lazy: bool,
    /// Set by the body of some clauses to end their loops.
    pub(super) leaves_loops: bool,
    pub(super) draft: Option<Draft>,
    /// The loops that have turned out to have no template.
    pub(super) plain_loops: FxHashSet<Span>,
    pub(super) loaded: FxHashMap<(PathBuf, Option<String>), Value>,
    pub(super) locals: Vec<Stamped>,
    /// Where the running statement's or function's locals start.
    pub(super) base: usize,
    caches: Vec<Stamped>,
    pub(super) clock: u64,
    /// The moment at which the running statement began.
    epoch: u64,
    pub(super) steps: u64,
    pub(super) next_check: u64,
    /// What this thread's values held when the compile began.
    pub(super) held_at_start: isize,
    /// What the compile has stored apart from values and the graph, in bytes.
    pub(super) kept: usize,
    /// The bindings that an error has passed on its way out, innermost first.
    pub(super) trace: Vec<String>,
}

impl Machine {
    pub fn new(limits: Limits, control: Control, access: Access) -> Self {
        Self {
            limits,
            control,
            access,
            ..Self::default()
        }
    }

    /// `role` is what the number is for, such as "a cost".
    pub fn number(&mut self, node: &Node, role: &str) -> Evaluated<Number> {
        let value = self.eval_known(node, role)?;
        let help = if value.kind() == Kind::Text {
            "text is never taken for a number: use `number(...)`"
        } else {
            "give a number, such as 2 or 7.5"
        };
        value.as_number().ok_or_else(|| {
            value
                .blamed("wrong-kind", format!("{role} must be a number"), node.span)
                .help(help)
        })
    }

    /// A number that is not negative.
    pub fn amount(&mut self, node: &Node, role: &str) -> Evaluated<Number> {
        let number = self.number(node, role)?;
        if number >= Number::ZERO {
            return Ok(number);
        }
        Err(self
            .eval(node)?
            .blamed(
                "out-of-range",
                format!("{role} cannot be negative"),
                node.span,
            )
            .help("use `max(0, ...)` if 0 is meant"))
    }

    /// Calls a built-in function on a value that was read at `span`.
    pub fn apply(&mut self, name: &str, value: Value, span: Span) -> Evaluated {
        let builtin = super::builtins::find(name).expect("the caller names a built-in");
        let nodes = &[Node {
            op: Op::Constant(Value::None),
            span,
        }];
        Call {
            machine: self,
            builtin,
            values: &[value],
            nodes,
            span,
        }
        .run()
    }

    /// Runs one statement. An error gets a note of the loop values that led to it.
    pub fn statement<T>(
        &mut self,
        needs: &Needs,
        run: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        self.clock += 1;
        self.epoch = self.clock;
        self.base = 0;
        self.locals.resize(needs.locals, Stamped::default());
        run(self).map_err(|mut error| {
            if !self.trace.is_empty() && error.stop.is_none() {
                let bindings = Vec::from_iter(self.trace.drain(..).rev());
                error
                    .notes
                    .insert(0, format!("when {}", bindings.join(", ")));
            }
            self.trace.clear();
            error
        })
    }

    #[inline]
    pub fn local(&self, local: usize) -> &Value {
        &self.locals[self.base + local].value
    }

    #[inline(always)]
    pub fn eval(&mut self, node: &Node) -> Evaluated {
        match self.ready(node) {
            Some(&Value::Int(n, origin)) => Ok(Value::Int(n, origin)),
            Some(value) => Ok(value.clone()),
            None => self.compute(node),
        }
    }

    /// The value of a node that takes no work.
    #[inline(always)]
    fn ready<'a>(&'a self, node: &'a Node) -> Option<&'a Value> {
        match &node.op {
            Op::Constant(value) => Some(value),
            Op::Global(global) => Some(&self.globals[*global]),
            Op::Local(local) => Some(self.local(*local)),
            Op::Kept { cache, after, .. } => {
                let kept = self.caches.get(*cache)?;
                (kept.stamp == self.stamp(*after)).then_some(&kept.value)
            }
            _ => None,
        }
    }

    /// Numbers that know their origin are left to an ordinary tuple, which keeps it.
    #[inline(always)]
    fn ready_point(&self, parts: &[Node]) -> Option<Point> {
        let part = |node| match self.ready(node) {
            Some(&Value::Int(number, None)) => i32::try_from(number).ok(),
            _ => None,
        };
        match parts {
            [row, column] => Some(Point::pair(part(row)?, part(column)?)),
            _ => None,
        }
    }

    #[inline(always)]
    fn stamp(&self, local: Option<usize>) -> u64 {
        local.map_or(self.epoch, |local| self.locals[self.base + local].stamp)
    }

    /// Evaluates a node and lends its value, which saves cloning one that is stored.
    #[inline(always)]
    pub fn with_value<T>(
        &mut self,
        node: &Node,
        look: impl FnOnce(&Self, &Value) -> T,
    ) -> Evaluated<T> {
        let computed;
        let value = match self.ready(node) {
            Some(value) => value,
            None => {
                computed = self.compute(node)?;
                &computed
            }
        };
        Ok(look(self, value))
    }

    /// Evaluates two nodes and lends their values, which saves cloning those that are stored.
    #[inline(always)]
    fn with_both<T>(
        &mut self,
        [left, right]: &[Node; 2],
        apply: impl FnOnce(&Value, &Value) -> T,
    ) -> Evaluated<T> {
        let mut first = Value::None;
        let mut second = Value::None;
        if self.ready(left).is_none() {
            first = self.compute(left)?;
        }
        if self.ready(right).is_none() {
            second = self.compute(right)?;
        }
        Ok(apply(
            self.ready(left).unwrap_or(&first),
            self.ready(right).unwrap_or(&second),
        ))
    }

    fn compute(&mut self, node: &Node) -> Evaluated {
        self.steps += 1;
        match &node.op {
            Op::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let decisive = *operator == Operator::Or;
                match self.eval(&sides[0])? {
                    Value::Bool(left) if left == decisive => Ok(left.into()),
                    Value::Bool(_) => match self.eval(&sides[1])? {
                        Value::Bool(right) => Ok(right.into()),
                        right => self.admit_condition(right, sides[1].span),
                    },
                    left => self.open_logic(decisive, left, sides, node.span),
                }
            }
            Op::Binary(operator, sides) => {
                if let Some(&Value::Int(left, _)) = self.ready(&sides[0])
                    && let Some(&Value::Int(right, _)) = self.ready(&sides[1])
                    && let Operator::Arithmetic(operation) = *operator
                    && let Some(whole) = operators::on_ints(operation, left, right)
                {
                    return Ok(Value::int(whole));
                }
                let quick = |a: &Value, b: &Value| {
                    operators::quick(*operator, a, b).ok_or_else(|| [a.clone(), b.clone()])
                };
                match self.with_both(sides, quick)? {
                    Ok(value) => Ok(value),
                    Err(values) => self.binary(*operator, &values, sides, node.span),
                }
            }
            Op::Index(parts) => {
                if let (Some(base), Some(key)) = (self.ready(&parts[0]), self.ready(&parts[1]))
                    && let Some(value) = lookup::quick(base, key)
                {
                    return Ok(value);
                }
                let quick = |base: &Value, key: &Value| {
                    lookup::quick(base, key).ok_or_else(|| [base.clone(), key.clone()])
                };
                match self.with_both(parts, quick)? {
                    Ok(value) => Ok(value),
                    Err(values) => self.index(&values, parts),
                }
            }
            Op::If(parts) => match self.truth(&parts[0])? {
                Truth::Known(holds) => self.eval(&parts[if holds { 1 } else { 2 }]),
                Truth::Open(test, witness) => self.open_if(test, witness, parts, node.span),
            },
            Op::Not(inner) => Ok(match self.truth(inner)? {
                Truth::Known(holds) => (!holds).into(),
                Truth::Open(condition, witness) => witness.opens(Form::Condition(!condition)),
            }),
            Op::Kept {
                cache,
                after,
                inner,
            } => {
                let value = self.compute(inner)?;
                if self.caches.len() <= *cache {
                    self.caches.resize(cache + 1, Stamped::default());
                }
                self.caches[*cache] = Stamped {
                    value: value.clone(),
                    stamp: self.stamp(*after),
                };
                Ok(value)
            }
            Op::Tuple(parts) if let Some(point) = self.ready_point(parts) => {
                Ok(Value::Point(point))
            }
            Op::Options(reference, site) => self.refer(reference, *site),
            Op::Quantified(quantifier, call) => self.quantify(*quantifier, call),
            Op::Call(function, arguments) => self.call(function, arguments, node.span),
            _ => self.construct(node),
        }
    }

    /// The rarer operations, kept apart so that `compute` needs little stack.
    #[inline(never)]
    fn construct(&mut self, node: &Node) -> Evaluated {
        let value = match &node.op {
            Op::Tuple(parts) => Value::tuple(&self.values(parts)?),
            Op::List(parts) => Value::list(self.values(parts)?.into_vec()),
            Op::Map(parts) => self.map(parts)?,
            Op::ListFor(element, clauses) => self.list_for(element, clauses, node.span)?,
            Op::MapFor(pair, clauses) => self.map_for(pair, clauses, node.span)?,
            Op::GroupFor(pair, clauses) => self.group_for(pair, clauses, node.span)?,
            Op::Negate(inner) => match self.eval(inner)? {
                open @ Value::Open(_) => self.open_negate(&open, inner.span)?,
                known => operators::negate(&known, node.span)?,
            },
            Op::Builtin(builtin, nodes) => {
                let values = &self.values(nodes)?;
                let call = Call {
                    machine: self,
                    builtin,
                    values,
                    nodes,
                    span: node.span,
                };
                match values.iter().any(Value::holds_open) {
                    true => call.run_open()?,
                    false => call.run()?,
                }
            }
            _ => return self.eval(node),
        };
        self.admit(value, node.span)
    }

    #[inline]
    fn values(&mut self, nodes: &[Node]) -> Evaluated<SmallVec<[Value; 3]>> {
        let mut values = SmallVec::new();
        for node in nodes {
            values.push(self.eval(node)?);
        }
        self.steps += nodes.len() as u64;
        Ok(values)
    }

    #[inline(never)]
    fn call(&mut self, function: &Function, arguments: &[Node], span: Span) -> Evaluated {
        self.spend(1, span)?;
        let caller = self.base;
        let base = self.locals.len();
        self.locals
            .resize_with(base + function.needs.locals, Stamped::default);
        for (local, argument) in (base..).zip(arguments) {
            self.clock += 1;
            self.locals[local].stamp = self.clock;
            if let Some(&Value::Int(number, origin)) = self.ready(argument) {
                self.locals[local].value = Value::Int(number, origin);
                continue;
            }
            let value = self.eval(argument);
            self.locals[local].value = value.inspect_err(|_| self.locals.truncate(base))?;
        }
        self.base = base;
        let result = self.eval(&function.body).map_err(|error| {
            let bound = function.parameters.iter().enumerate();
            let bound = Vec::from_iter(
                bound.map(|(local, name)| format!("{name} = {}", self.local(local).brief())),
            );
            match error.stop.is_none() && error.labels.len() < 6 {
                true => error.label(
                    span,
                    format!("in this call: {}({})", function.name, bound.join(", ")),
                ),
                false => error,
            }
        });
        self.base = caller;
        self.locals.truncate(base);
        result
    }
}

#[cold]
pub(super) fn not_a_condition(value: &Value, span: Span) -> Diagnostic {
    let is_condition = |value: Value| matches!(value.kind(), Kind::Bool | Kind::Condition);
    let first = value.as_seq().and_then(|elements| elements.iter().next());
    if value.kind() == Kind::OpenList || value.holds_open() && first.is_some_and(is_condition) {
        return Diagnostic::error(
            "not-a-condition",
            "one condition is needed, and this is a list",
        )
        .label(span, "this is a list of conditions")
        .help("use `any(...)` or `all(...)`, or compare `count(...)` with a number");
    }
    let help = match value.kind() {
        Kind::Number | Kind::OpenNumber => "compare it, as in `x != 0`",
        Kind::Text => "compare it, as in `x != \"\"`",
        Kind::List | Kind::Map => "write `len(x) > 0`, or use `any` or `all`",
        _ => "compare it, as in `x != none`",
    };
    value
        .blamed(
            "not-a-condition",
            "a condition must be `true` or `false`",
            span,
        )
        .help(help)
}

impl Value {
    /// Such as "a number, 3".
    pub fn described(&self) -> String {
        match self {
            Self::None => "`none`".into(),
            Self::Grid(_) | Self::Open(_) => self.brief(),
            _ => format!("{}, {}", self.kind().one(), self.brief()),
        }
    }

    /// An error about this value, which the expression at `span` gave.
    #[cold]
    pub fn blamed(&self, code: &'static str, message: impl Into<String>, span: Span) -> Diagnostic {
        self.traced(
            Diagnostic::error(code, message).label(span, format!("this is {}", self.described())),
        )
    }

    /// Adds a label where this value was read, unless the error points there already.
    pub fn traced(&self, error: Diagnostic) -> Diagnostic {
        let is_new = |origin: &Span| !error.labels.iter().any(|label| label.span.holds(*origin));
        match self.origin().filter(is_new) {
            Some(origin) => error.label(origin, format!("{} comes from here", self.brief())),
            None => error,
        }
    }
}
