//! Checks the names in an expression, and marks the parts that a loop does not change.

use std::sync::Arc;

use super::code::{Clause, Clauses, Function, Needs, Node, Op, Pattern, Reference};
use super::quantifiers::Quantifier;
use super::{Meaning, Scope, Target, builtins};
use crate::data;
use crate::source::{Diagnostic, Sources, Span, closest};
use crate::syntax::ast::{self, Expr, ExprKind, Name, Operator};
use crate::syntax::{MAX_DEPTH, find_word, too_deep};
use crate::value::Value;

/// Resolves the expressions of one statement.
pub struct Resolver<'a> {
    pub scope: &'a mut Scope,
    sources: &'a Sources,
    pub errors: Vec<Diagnostic>,
    needs: Needs,
    locals: Vec<String>,
    /// Where each of those is bound.
    bindings: Vec<Target>,
    /// The first local of the innermost loop or function.
    loop_start: Option<usize>,
    /// The locals that the expressions being resolved have read.
    reads: Vec<usize>,
    depth: usize,
    /// Whether the next expression is a part of an index in which `_` is a wildcard.
    takes_wildcard: bool,
    /// How many wildcards there have been in the index being resolved.
    wildcards: usize,
}

/// Clauses, with what the resolver goes back to after them.
pub struct OpenClauses {
    steps: Vec<Clause>,
    outer: usize,
    loop_start: Option<usize>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(scope: &'a mut Scope, sources: &'a Sources) -> Self {
        Self {
            scope,
            sources,
            errors: Vec::new(),
            needs: Needs::default(),
            locals: Vec::new(),
            bindings: Vec::new(),
            loop_start: None,
            reads: Vec::new(),
            depth: 0,
            takes_wildcard: false,
            wildcards: 0,
        }
    }

    pub fn finish(mut self) -> (Needs, Vec<Diagnostic>) {
        self.needs.globals.sort_unstable();
        self.needs.globals.dedup();
        self.needs.families.sort_unstable();
        self.needs.families.dedup();
        self.needs.is_broken |= !self.errors.is_empty();
        (self.needs, self.errors)
    }

    /// A placeholder for code that will not run.
    fn fail(&mut self, error: impl Into<Option<Diagnostic>>) -> Op {
        self.errors.extend(error.into());
        self.needs.is_broken = true;
        Op::Constant(Value::None)
    }

    pub fn function(
        mut self,
        name: Name,
        parameters: &[Name],
        body: &Expr,
    ) -> (Meaning, Vec<Diagnostic>) {
        self.loop_start = Some(0);
        for &parameter in parameters {
            self.refuse_twin(parameter, 0);
            self.bind(parameter, parameter.span);
        }
        let body = self.expr(body);
        let parameters = self.locals.clone();
        let (needs, errors) = self.finish();
        let meaning = match needs.is_broken {
            true => Meaning::Broken,
            false => Meaning::Function(Arc::new(Function {
                name: name.text.into(),
                parameters,
                body,
                needs,
            })),
        };
        (meaning, errors)
    }

    pub fn exprs(&mut self, exprs: &[Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr(&mut self, expr: &Expr) -> Node {
        self.expr_and_last_local(expr).0
    }

    /// Also gives the innermost local that the expression reads from outside itself.
    fn expr_and_last_local(&mut self, expr: &Expr) -> (Node, Option<usize>) {
        let span = expr.span;
        let outer = std::mem::take(&mut self.reads);
        self.descend(1, span);
        let op = self.op(expr);
        self.depth -= 1;
        let mut reads = std::mem::replace(&mut self.reads, outer);
        reads.retain(|&local| local < self.locals.len());
        reads.sort_unstable();
        reads.dedup();
        let after = reads.last().copied();
        self.reads.extend(reads);
        let is_leaf = matches!(op, Op::Constant(_) | Op::Global(_) | Op::Local(_));
        let mut node = Node { op, span };
        if !is_leaf && after < self.loop_start {
            let op = Op::Kept {
                cache: self.scope.caches,
                after,
                inner: node.into(),
            };
            self.scope.caches += 1;
            node = Node { op, span };
        }
        (node, after)
    }

    fn descend(&mut self, levels: usize, span: Span) {
        self.depth += levels;
        if self.depth > MAX_DEPTH && self.needs.depth <= MAX_DEPTH {
            self.errors.push(too_deep(span));
        }
        self.needs.depth = self.needs.depth.max(self.depth);
    }

    fn boxed<const N: usize>(&mut self, exprs: &[Expr; N]) -> Box<[Node; N]> {
        Box::new(exprs.each_ref().map(|expr| self.expr(expr)))
    }

    /// Resolves a part of an expression, passing on whether `_` is a wildcard there.
    fn part(&mut self, part: &Expr, takes_wildcard: bool) -> Node {
        self.takes_wildcard = takes_wildcard;
        self.expr(part)
    }

    fn parts(&mut self, parts: &[Expr], takes_wildcard: bool) -> Vec<Node> {
        let resolve = |part| self.part(part, takes_wildcard);
        parts.iter().map(resolve).collect()
    }

    /// A REF in whose index `_` is a wildcard. One that has any closes its family.
    pub fn pattern_reference(&mut self, name: &str, index: &[Expr], span: Span) -> Reference {
        let outer = std::mem::take(&mut self.wildcards);
        let index = self.parts(index, true);
        let has_wildcard = std::mem::replace(&mut self.wildcards, outer) > 0;
        if has_wildcard {
            self.close_family(name, span);
        }
        Reference {
            family: self
                .scope
                .families
                .get(name)
                .map_or(0, |known| known.family),
            index,
            has_wildcard,
            span,
        }
    }

    fn close_family(&mut self, name: &str, span: Span) {
        if let Some(known) = self.scope.families.get_mut(name) {
            known.closed_at.get_or_insert(span);
            self.needs.families.push(known.family);
        }
    }

    fn local(&self, name: &str) -> Option<usize> {
        let local = self.locals.iter().rposition(|known| known == name);
        local.filter(|_| name != "_")
    }

    /// Whether the name stands for options here, as it does if it stands for no value.
    fn is_family(&self, name: &str) -> bool {
        let meaning = || self.scope.names.get(name).map(|known| &known.meaning);
        self.scope.families.contains_key(name)
            && self.local(name).is_none()
            && matches!(meaning(), None | Some(Meaning::Function(_)))
    }

    /// Whether the name is unknown or broken, and so may have been meant for a family.
    fn is_in_doubt(&self, name: &str) -> bool {
        let meaning = self.scope.names.get(name).map(|known| &known.meaning);
        self.local(name).is_none() && matches!(meaning, None | Some(Meaning::Broken))
    }

    /// Notes what a name stands for. Its span may take in brackets around it.
    fn mention(&mut self, name: &str, span: Span, target: Target) {
        if self.scope.mentions.is_kept {
            let start = span.range().start + find_word(self.sources.text(span), name).unwrap_or(0);
            let span = Span::new(span.file, start..start + name.len());
            self.scope.mentions.add_use(span, target);
        }
    }

    fn options(&mut self, name: &str, index: &[Expr], span: Span) -> Op {
        self.close_family(name, span);
        if let Some(known) = self.scope.families.get_mut(name) {
            known.read_at.get_or_insert(span);
            let target = Target::Options(known.family);
            self.mention(name, span, target);
        }
        let reference = self.pattern_reference(name, index, span);
        self.scope.sites += 1;
        Op::Options(reference.into(), self.scope.sites - 1)
    }

    fn op(&mut self, expr: &Expr) -> Op {
        let takes_wildcard = std::mem::take(&mut self.takes_wildcard);
        match &expr.kind {
            ExprKind::None => Op::Constant(Value::None),
            ExprKind::Bool(flag) => Op::Constant(Value::Bool(*flag)),
            ExprKind::Number(digits) => match data::decimal(&digits.replace('_', "")) {
                Some(number) => Op::Constant(number),
                None => self.fail(super::operators::too_many_bits(expr.span)),
            },
            ExprKind::Text(text, inside) => Op::Constant(Value::from(text.as_str()).at(*inside)),
            ExprKind::Name("_") if takes_wildcard && !self.scope.names.contains_key("_") => {
                self.wildcards += 1;
                Op::Constant(Value::Wildcard)
            }
            ExprKind::Name(name) if self.is_family(name) => self.options(name, &[], expr.span),
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::Tuple(parts) => {
                let parts = self.parts(parts, takes_wildcard);
                constants(&parts).map_or(Op::Tuple(parts), |values| {
                    Op::Constant(Value::tuple(&values))
                })
            }
            ExprKind::List(parts) => {
                let parts = self.parts(parts, takes_wildcard);
                constants(&parts)
                    .map_or(Op::List(parts), |values| Op::Constant(Value::list(values)))
            }
            ExprKind::Map(parts) => Op::Map(self.exprs(parts)),
            ExprKind::ListFor(element, clauses) => {
                let (clauses, element) =
                    self.within(clauses, |this| this.part(element, takes_wildcard));
                Op::ListFor(element.into(), clauses)
            }
            ExprKind::MapFor(pair, clauses) => {
                let (clauses, pair) = self.within(clauses, |this| this.boxed(pair));
                Op::MapFor(pair, clauses)
            }
            ExprKind::If(parts) => Op::If(self.boxed(parts)),
            ExprKind::Not(inner) => Op::Not(self.expr(inner).into()),
            ExprKind::Negate(inner) => Op::Negate(self.expr(inner).into()),
            ExprKind::Binary(operator, sides) => Op::Binary(*operator, self.boxed(sides)),
            ExprKind::Call(name, arguments) => self.call(*name, arguments, expr.span),
            ExprKind::Index(base, index) => {
                if let ExprKind::Name(name) = base.kind
                    && self.is_family(name)
                {
                    return self.options(name, index, expr.span);
                }
                let is_in_doubt =
                    matches!(base.kind, ExprKind::Name(name) if self.is_in_doubt(name));
                let base = self.expr(base);
                let key = match &index[..] {
                    _ if is_in_doubt => {
                        self.parts(index, true);
                        return self.fail(None);
                    }
                    [only] => self.expr(only),
                    _ => Node {
                        op: Op::Tuple(self.exprs(index)),
                        span: index[0].span.to(index[index.len() - 1].span),
                    },
                };
                Op::Index(Box::new([base, key]))
            }
            ExprKind::Field(base, name) => {
                let key = Node {
                    op: Op::Constant(name.text.into()),
                    span: name.span,
                };
                Op::Index(Box::new([self.expr(base), key]))
            }
        }
    }

    fn declared(&mut self, name: &str, span: Span) -> Option<(Meaning, Span)> {
        let declared = self.scope.names.get_mut(name)?;
        declared.is_used = true;
        let (meaning, declaration) = (declared.meaning.clone(), declared.span);
        self.mention(name, span, Target::Declared(declaration));
        Some((meaning, declaration))
    }

    fn name(&mut self, name: &str, span: Span) -> Op {
        if let Some(local) = self.local(name) {
            self.reads.push(local);
            self.mention(name, span, self.bindings[local]);
            return Op::Local(local);
        }
        let uncalled = || {
            Diagnostic::error(
                "function-as-value",
                format!("`{name}` is a function, not a value"),
            )
            .label(span, "not called")
            .help(format!("call it: `{name}(...)`"))
        };
        match self.declared(name, span) {
            Some((Meaning::Global(global), _)) => {
                self.scope.names[name].read_at.get_or_insert(span);
                self.needs.globals.push(global);
                Op::Global(global)
            }
            Some((Meaning::Function(_), _)) => self.fail(uncalled()),
            Some((Meaning::Broken, _)) => self.fail(None),
            None if self.scope.is_partial => self.fail(None),
            None => {
                let mut families = Vec::from_iter(self.scope.families.keys());
                families.sort_unstable();
                let known = self.locals.iter().rev().chain(self.scope.names.keys());
                let known = known.chain(families);
                let constant = match name {
                    "True" => Some("true"),
                    "False" => Some("false"),
                    "None" | "null" | "nil" => Some("none"),
                    _ => None,
                };
                let meant = constant.or_else(|| closest(name, known).map(String::as_str));
                let help = match (name, meant) {
                    (_, Some(meant)) if constant.is_some() => format!("write `{meant}`"),
                    ("_", _) => "`_` skips a value in a pattern, and stands for any part of an option's index in an expression, `forbid` or `never`; elsewhere, name the value".into(),
                    ("cost", None) => "`cost` is the cover's cost only as a whole goal; add to it with `penalty`, or rank it with `then`".into(),
                    (_, Some(meant)) => format!("did you mean `{meant}`?"),
                    _ if builtins::find(name).is_some() => return self.fail(uncalled()),
                    _ => format!(
                        "declare it above with `let {name} = ...`, or write \"{name}\" for text"
                    ),
                };
                let error = Diagnostic::error("unknown-name", format!("`{name}` is not declared"));
                let error = error.slip(name, meant);
                self.fail(error.label(span, "unknown here").help(help))
            }
        }
    }

    fn call(&mut self, name: Name, arguments: &[Expr], span: Span) -> Op {
        let declared = self.scope.names.get(name.text).map(|known| &known.meaning);
        let builtin = builtins::find(name.text)
            .filter(|_| matches!(declared, None | Some(Meaning::Global(_))));
        if let Some(builtin) = builtin {
            self.mention(name.text, name.span, Target::Builtin(builtin.name));
            if let ("group", [only]) = (name.text, arguments)
                && let ExprKind::ListFor(element, clauses) = &only.kind
                && let ExprKind::Tuple(parts) = &element.kind
                && let Ok(pair) = <&[Expr; 2]>::try_from(&parts[..])
            {
                let (clauses, pair) = self.within(clauses, |this| this.boxed(pair));
                return Op::GroupFor(pair, clauses);
            }
            let nodes = self.exprs(arguments);
            self.needs.loads_files |= name.text == "load";
            return match builtin.arity.contains(&nodes.len()) {
                true => quantified(Op::Builtin(builtin, nodes), span),
                false => self.fail(wrong_count(name, nodes.len(), span, builtin.usage)),
            };
        }
        let nodes = self.exprs(arguments);
        match self.declared(name.text, name.span) {
            Some((Meaning::Function(function), _)) if function.parameters.len() == nodes.len() => {
                self.needs.globals.extend(&function.needs.globals);
                self.needs.families.extend(&function.needs.families);
                self.needs.loads_files |= function.needs.loads_files;
                self.descend(function.needs.depth, span);
                self.depth -= function.needs.depth;
                Op::Call(function, nodes)
            }
            Some((Meaning::Function(function), declaration)) => {
                let usage = format!("{}({})", name.text, function.parameters.join(", "));
                self.fail(
                    wrong_count(name, nodes.len(), span, &usage)
                        .label(declaration, "declared here"),
                )
            }
            Some((Meaning::Broken, _)) => self.fail(None),
            None if self.scope.is_partial => self.fail(None),
            declared => {
                let is_value =
                    declared.is_some() || self.locals.iter().any(|local| local == name.text);
                let error = self.unknown_function(name, arguments, is_value);
                self.fail(error)
            }
        }
    }

    fn unknown_function(
        &self,
        Name { text, span }: Name,
        arguments: &[Expr],
        is_value: bool,
    ) -> Diagnostic {
        if is_value {
            return Diagnostic::error(
                "not-a-function",
                format!("`{text}` is a value, not a function"),
            )
            .label(span, "called here")
            .help(format!("index it with square brackets: `{text}[...]`"));
        }
        if self.scope.families.contains_key(text) {
            let message = format!("`{text}` is an option family, not a function");
            return Diagnostic::error("not-a-function", message)
                .label(span, "called here")
                .help(format!("index it with square brackets: `{text}[...]`"));
        }
        let arguments = Vec::from_iter(
            arguments
                .iter()
                .map(|argument| self.sources.text(argument.span)),
        );
        let known = self
            .scope
            .names
            .keys()
            .map(String::as_str)
            .chain(builtins::names());
        let foreign = builtins::foreign(text, &arguments);
        let spelling = |name| format!("write `{name}({})`", arguments.join(", "));
        let meant = match &foreign {
            Some(help) => builtins::names().find(|&name| *help == spelling(name)),
            None => closest(text, known),
        };
        let help = foreign
            .or_else(|| meant.map(|meant| format!("did you mean `{meant}`?")))
            .unwrap_or_else(|| {
                format!(
                    "declare it above with `let {text}(x) = ...`; a function cannot call itself"
                )
            });
        Diagnostic::error("unknown-function", format!("there is no function `{text}`"))
            .slip(text, meant)
            .label(span, "unknown here")
            .help(help)
    }

    /// Resolves clauses, and then whatever stands within them.
    fn within<T>(
        &mut self,
        clauses: &[ast::Clause],
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Clauses, T) {
        let open = self.open(clauses);
        let inner = inside(self);
        (self.close(open), inner)
    }

    /// Resolves clauses. Their variables stay in sight until `close`.
    pub fn open(&mut self, clauses: &[ast::Clause]) -> OpenClauses {
        let outer = self.locals.len();
        let loop_start = self.loop_start;
        let depth = self.depth;
        let mut steps = Vec::new();
        // For each loop, the first local that it binds and the step that it is.
        let mut loops: Vec<(usize, usize)> = Vec::new();
        let mut shortcuts = Vec::new();
        for clause in clauses {
            let (ast::Clause::For(_, expr) | ast::Clause::With(_, expr) | ast::Clause::Where(expr)) =
                clause;
            self.descend(2, expr.span);
            match clause {
                ast::Clause::For(pattern, _) => {
                    let list = self.expr(expr);
                    let first = self.locals.len();
                    self.loop_start = Some(first);
                    loops.push((first, steps.len()));
                    steps.push(Clause::For(
                        self.pattern(pattern, first, pattern.span().to(expr.span)),
                        list,
                    ));
                }
                ast::Clause::With(name, _) => {
                    let value = self.expr(expr);
                    steps.push(Clause::With(
                        Pattern::Name(name.text.into(), self.bind(*name, name.span.to(expr.span))),
                        value,
                    ));
                }
                ast::Clause::Where(_) => {
                    for condition in conjuncts(expr) {
                        self.descend(1, condition.span);
                        let (node, after) = self.expr_and_last_local(condition);
                        if let Some(&(_, step)) =
                            loops.iter().find(|&&(first, _)| after < Some(first))
                        {
                            shortcuts.push((step, Clause::Shortcut(node.clone())));
                        }
                        steps.push(Clause::Where(node));
                    }
                }
            }
        }
        shortcuts.sort_by_key(|(step, _)| *step);
        for (step, shortcut) in shortcuts.into_iter().rev() {
            steps.insert(step, shortcut);
        }
        OpenClauses {
            steps,
            outer,
            loop_start,
            depth,
        }
    }

    pub fn close(
        &mut self,
        OpenClauses {
            steps,
            outer,
            loop_start,
            depth,
        }: OpenClauses,
    ) -> Clauses {
        let mut variables: Vec<(String, usize)> = Vec::new();
        for (name, local) in self.locals.drain(outer..).zip(outer..) {
            variables.retain(|(shadowed, _)| *shadowed != name);
            variables.push((name, local));
        }
        self.bindings.truncate(outer);
        self.loop_start = loop_start;
        self.depth = depth;
        Clauses { steps, variables }
    }

    /// `binding` is the name together with what it is bound to.
    fn bind(&mut self, name: Name, binding: Span) -> usize {
        let target = Target::Local(name.span, binding);
        self.scope.mentions.add(name.span, target, true);
        self.bindings.push(target);
        self.locals.push(name.text.into());
        self.needs.locals = self.needs.locals.max(self.locals.len());
        self.locals.len() - 1
    }

    fn refuse_twin(&mut self, name: Name, first: usize) {
        if name.text != "_" && self.locals[first..].iter().any(|known| known == name.text) {
            let error = Diagnostic::error(
                "declared-twice",
                format!("`{}` is bound twice at once", name.text),
            );
            self.errors.push(
                error
                    .label(name.span, "again here")
                    .help("use two names, and compare them with `where`"),
            );
        }
    }

    fn pattern(&mut self, pattern: &ast::Pattern, first: usize, binding: Span) -> Pattern {
        match pattern {
            ast::Pattern::Name(name) if name.text == "_" => Pattern::Ignore,
            ast::Pattern::Name(name) => {
                self.refuse_twin(*name, first);
                Pattern::Name(name.text.into(), self.bind(*name, binding))
            }
            ast::Pattern::Parts(parts, span) => Pattern::Parts(
                parts
                    .iter()
                    .map(|part| self.pattern(part, first, binding))
                    .collect(),
                *span,
            ),
        }
    }
}

/// A call of a built-in function, in a form that makes no list if there is one.
fn quantified(call: Op, span: Span) -> Op {
    if let Op::Builtin(builtin, arguments) = &call
        && let Some(quantifier) = Quantifier::named(builtin.name)
        && let Op::ListFor(..) | Op::Options(..) = arguments[0].op
    {
        return Op::Quantified(quantifier, Box::new(Node { op: call, span }));
    }
    call
}

fn constants(nodes: &[Node]) -> Option<Vec<Value>> {
    let constant = |node: &Node| match &node.op {
        Op::Constant(value) => Some(value.clone()),
        _ => None,
    };
    nodes.iter().map(constant).collect()
}

/// The parts of `a and b and c`, in order.
fn conjuncts<'e, 't>(expr: &'e Expr<'t>) -> Vec<&'e Expr<'t>> {
    let mut pending = vec![expr];
    let mut parts = Vec::new();
    while let Some(part) = pending.pop() {
        match &part.kind {
            ExprKind::Binary(Operator::And, sides) => pending.extend(sides.iter().rev()),
            _ => parts.push(part),
        }
    }
    parts
}

fn wrong_count(name: Name, count: usize, span: Span, usage: &str) -> Diagnostic {
    let message = format!(
        "`{}` cannot take {}",
        name.text,
        crate::source::plural(count as u64, "argument")
    );
    Diagnostic::error("argument-count", message)
        .label(span, "called here")
        .help(format!("write `{usage}`"))
}
