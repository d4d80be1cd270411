//! `for`, `where` and `with`, and the locals that they bind.

use super::Resolver;
use crate::eval::Target;
use crate::eval::code::{Clause, Clauses, Pattern};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{self, Expr, ExprKind, Name, Operator};

/// Clauses, with what the resolver goes back to after them.
pub struct OpenClauses {
    steps: Vec<Clause>,
    outer: usize,
    loop_start: Option<usize>,
    depth: usize,
}

impl Resolver<'_> {
    /// Resolves clauses, and then whatever stands within them.
    pub(super) fn within<T>(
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
    pub(super) fn bind(&mut self, name: Name, binding: Span) -> usize {
        let target = Target::Local(name.span, binding);
        self.scope.mentions.add(name.span, target, true);
        self.bindings.push(target);
        self.locals.push(name.text.into());
        self.needs.locals = self.needs.locals.max(self.locals.len());
        self.locals.len() - 1
    }

    pub(super) fn refuse_twin(&mut self, name: Name, first: usize) {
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
