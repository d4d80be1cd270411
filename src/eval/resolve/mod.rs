//! Checks the names in an expression, and marks the parts that a loop does not change.

mod clauses;
mod names;

use std::sync::Arc;

use super::code::{Function, Needs, Node, Op, Reference};
use super::{Meaning, Scope, Target};
use crate::data;
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::ast::{Expr, ExprKind, Name};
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
}

fn constants(nodes: &[Node]) -> Option<Vec<Value>> {
    let constant = |node: &Node| match &node.op {
        Op::Constant(value) => Some(value.clone()),
        _ => None,
    };
    nodes.iter().map(constant).collect()
}
