//! Resolves the statements that declare items and options, and those that name them.

use indexmap::IndexSet;

use super::program::{
    Action, Entry, Expect, Gaps, Global, Items, Mark, Options, Params, Selection,
};
use crate::eval::{Clauses, Node, Reference, Resolver, Target};
use crate::source::{Diagnostic, closest};
use crate::syntax::ast::{self, Bounds, Claim, Name, Rank, StatementKind, Usage};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Namespace {
    Items,
    Options,
    /// In the statement that declares them.
    NewItems,
    NewOptions,
    /// Options, where `_` is a wildcard.
    Patterns,
}

/// Resolves one statement in all three namespaces.
pub struct Names<'a> {
    pub resolver: Resolver<'a>,
    pub items: &'a mut IndexSet<String>,
    pub options: &'a mut IndexSet<String>,
    pub globals: &'a [Global],
    pub params: &'a Params,
    pub gaps: &'a Gaps,
    pub is_broken: bool,
}

impl Names<'_> {
    pub fn action(&mut self, kind: &StatementKind) -> Action {
        match kind {
            StatementKind::Assert {
                condition,
                message,
                clauses,
            } => {
                let open = self.resolver.open(clauses);
                let [condition, message] =
                    [condition, message].map(|expr| self.resolver.expr(expr));
                Action::Assert {
                    condition,
                    message,
                    clauses: self.resolver.close(open),
                }
            }
            StatementKind::Item(items) => Action::Items(self.items(items).into()),
            StatementKind::Option(options) => Action::Options(self.options(options).into()),
            StatementKind::Given(selection) => {
                Action::Given(self.selection(selection, Namespace::Options))
            }
            StatementKind::Forbid(selection) => {
                Action::Forbid(self.selection(selection, Namespace::Patterns))
            }
            StatementKind::Require(condition, clauses) => {
                let (condition, clauses) = self.looped(condition, clauses);
                Action::Require(condition, clauses)
            }
            StatementKind::Penalty(amount, clauses) => {
                let (amount, clauses) = self.looped(amount, clauses);
                Action::Penalty(amount, clauses)
            }
            StatementKind::Goal(_, ranks) => {
                Action::Goal(ranks.iter().map(|rank| self.rank(rank)).collect())
            }
            _ => unreachable!("declarations are handled by the caller"),
        }
    }

    fn looped(&mut self, expr: &ast::Expr, clauses: &[ast::Clause]) -> (Node, Clauses) {
        let open = self.resolver.open(clauses);
        let node = self.resolver.expr(expr);
        (node, self.resolver.close(open))
    }

    fn rank(&mut self, rank: &Rank<ast::Expr>) -> Rank<Node> {
        Rank {
            is_max: rank.is_max,
            measure: rank.measure.as_ref().map(|expr| self.resolver.expr(expr)),
            span: rank.span,
        }
    }

    pub fn expect(&mut self, expect: &ast::Expect) -> Expect {
        let open = self.resolver.open(&expect.clauses);
        Expect {
            claim: self.claim(&expect.claim),
            overrides: self.overrides(&expect.overrides),
            clauses: self.resolver.close(open),
        }
    }

    fn reference(&mut self, reference: &ast::Reference, namespace: Namespace) -> Reference {
        let is_item = matches!(namespace, Namespace::Items | Namespace::NewItems);
        let Name { text, span } = reference.name;
        let (family, target): (_, fn(_) -> _) = match is_item {
            true => (self.items.get_index_of(text), Target::Items),
            false => (self.options.get_index_of(text), Target::Options),
        };
        if let Some(family) = family {
            let is_new = matches!(namespace, Namespace::NewItems | Namespace::NewOptions);
            (self.resolver.scope.mentions).add(span, target(family), is_new);
        } else {
            self.is_broken = true;
            let error = self.unknown_family(reference.name, is_item);
            self.resolver.errors.extend(error);
        }
        if namespace == Namespace::Patterns {
            return (self.resolver).pattern_reference(text, &reference.index, reference.span);
        }
        Reference {
            family: family.unwrap_or(0),
            index: self.resolver.exprs(&reference.index),
            has_wildcard: false,
            span: reference.span,
        }
    }

    /// `None` if a statement that could not be read may be to blame.
    fn unknown_family(&self, Name { text, span }: Name, is_item: bool) -> Option<Diagnostic> {
        let (own, other, noun, other_noun, code) = match is_item {
            true => (
                &*self.items,
                &*self.options,
                "item",
                "option",
                "unknown-item",
            ),
            false => (
                &*self.options,
                &*self.items,
                "option",
                "item",
                "unknown-option",
            ),
        };
        let meant = closest(text, own).filter(|_| !other.contains(text));
        let help = match meant {
            _ if self.gaps.may_hide(text) => return None,
            _ if other.contains(text) => {
                format!("`{text}` is an {other_noun}, and an {noun} is needed here")
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None if is_item && self.gaps.have_items => return None,
            None if matches!(text, "cost" | "draw") => {
                format!("`{text}` follows the option's `}}`")
            }
            None => format!("declare it above with `{noun} {text}`"),
        };
        let error = Diagnostic::error(code, format!("there is no {noun} `{text}`"));
        let error = error.slip(text, meant.map(String::as_str));
        Some(error.label(span, "not declared").help(help))
    }

    fn references(
        &mut self,
        references: &[ast::Reference],
        namespace: Namespace,
    ) -> Vec<Reference> {
        references
            .iter()
            .map(|reference| self.reference(reference, namespace))
            .collect()
    }

    fn selection(&mut self, selection: &ast::Selection, namespace: Namespace) -> Selection {
        let open = self.resolver.open(&selection.clauses);
        Selection {
            references: self.references(&selection.references, namespace),
            clauses: self.resolver.close(open),
        }
    }

    fn items(&mut self, items: &ast::Items) -> Items {
        self.items.extend(
            items
                .selection
                .references
                .iter()
                .map(|reference| reference.name.text.into()),
        );
        let open = self.resolver.open(&items.selection.clauses);
        let mut expr = |expr| self.resolver.expr(expr);
        let bounds = match &items.bounds {
            Bounds::OfMode => Bounds::OfMode,
            Bounds::Exactly(count) => Bounds::Exactly(expr(count)),
            Bounds::Between(least, most) => {
                Bounds::Between(least.as_ref().map(&mut expr), most.as_ref().map(expr))
            }
        };
        let references = self.references(&items.selection.references, Namespace::NewItems);
        let clauses = self.resolver.close(open);
        Items {
            selection: Selection {
                references,
                clauses,
            },
            secondary: items.secondary,
            bounds,
        }
    }

    fn options(&mut self, options: &ast::Options) -> Options {
        let name = options
            .reference
            .as_ref()
            .map_or("", |reference| reference.name.text);
        let (family, _) = self.options.insert_full(name.into());
        let open = self.resolver.open(&options.clauses);
        let reference = match &options.reference {
            Some(reference) => self.reference(reference, Namespace::NewOptions),
            None => Reference {
                family,
                index: Vec::new(),
                has_wildcard: false,
                span: options.head,
            },
        };
        let entries = options
            .entries
            .iter()
            .map(|entry| self.entry(entry))
            .collect();
        let cost = options.cost.as_ref().map(|cost| self.resolver.expr(cost));
        let marks = options.marks.iter().map(|mark| self.mark(mark)).collect();
        Options {
            head: options.head,
            is_switch: options.is_switch,
            reference,
            entries,
            cost,
            marks,
            clauses: self.resolver.close(open),
        }
    }

    fn entry(&mut self, entry: &ast::Entry) -> Entry {
        let open = self.resolver.open(&entry.clauses);
        let reference = self.reference(&entry.reference, Namespace::Items);
        let usage = match &entry.usage {
            Usage::Plain => Usage::Plain,
            Usage::Weight(weight) => Usage::Weight(self.resolver.expr(weight)),
            Usage::Colour(colour) => Usage::Colour(self.resolver.expr(colour)),
        };
        Entry {
            reference,
            usage,
            clauses: self.resolver.close(open),
        }
    }

    pub fn mark(&mut self, mark: &ast::Mark) -> Mark {
        let open = self.resolver.open(&mark.clauses);
        let [value, position] = [&mark.value, &mark.position].map(|expr| self.resolver.expr(expr));
        let region = mark
            .region
            .as_ref()
            .map(|region| self.resolver.expr(region));
        Mark {
            value,
            position,
            style: mark.style,
            region,
            clauses: self.resolver.close(open),
        }
    }

    fn claim(&mut self, claim: &Claim<ast::Expr, ast::Selection>) -> Claim<Node, Selection> {
        match claim {
            Claim::Solvable => Claim::Solvable,
            Claim::Unsolvable => Claim::Unsolvable,
            Claim::Unique => Claim::Unique,
            Claim::Solutions(comparison, count) => {
                Claim::Solutions(*comparison, self.resolver.expr(count))
            }
            Claim::DistinctSolutions(comparison, count) => {
                Claim::DistinctSolutions(*comparison, self.resolver.expr(count))
            }
            Claim::Cost(comparison, cost) => Claim::Cost(*comparison, self.resolver.expr(cost)),
            Claim::Always(selection) => {
                Claim::Always(self.selection(selection, Namespace::Options))
            }
            Claim::Never(selection) => Claim::Never(self.selection(selection, Namespace::Patterns)),
            Claim::Covers(selection) => {
                Claim::Covers(self.selection(selection, Namespace::Options))
            }
        }
    }

    fn overrides(&mut self, overrides: &[(Name, ast::Expr)]) -> Vec<(usize, Node)> {
        let mut replaced: Vec<(usize, _)> = Vec::new();
        for (name, value) in overrides {
            let value = self.resolver.expr(value);
            let scope = &mut *self.resolver.scope;
            let declared = scope.names.get(name.text);
            if let Some(declared) = declared {
                (scope.mentions).add_use(name.span, Target::Declared(declared.span));
            }
            let error = match super::program::find_param(self.params, self.globals, name.text) {
                Err(_) if declared.is_some_and(|declared| declared.is_guess) => continue,
                Ok(param) if replaced.iter().all(|(other, _)| *other != param) => {
                    replaced.push((param, value));
                    continue;
                }
                Ok(_) => Diagnostic::error(
                    "declared-twice",
                    format!("`{}` is replaced twice", name.text),
                )
                .help("keep one"),
                Err(error) => error,
            };
            self.resolver
                .errors
                .push(error.label(name.span, "in a claim, `with` replaces params"));
        }
        replaced
    }
}
