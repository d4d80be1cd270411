//! Builds statements from the grammar's pairs.

use super::ast::{
    Bounds, Claim, Clause, Entry, Expect, Expr, Items, Lattice, Mark, Mode, Options, Rank,
    Reference, Selection, Statement, StatementKind, Style, Usage,
};
use super::{Pair, Parsed, Reader, Rule, expression, string};
use crate::matrix::Goal;
use crate::source::{Diagnostic, Span};

const CLAUSES: [Rule; 4] = [
    Rule::for_clause,
    Rule::where_clause,
    Rule::with_clause,
    Rule::entry_with,
];

fn all<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    let parts = pair.clone().into_inner();
    parts.filter(move |part| part.as_rule() == rule)
}

fn find<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    all(pair, rule).next()
}

fn nth<'a>(pair: &Pair<'a>, place: usize) -> Pair<'a> {
    let part = pair.clone().into_inner().nth(place);
    part.expect("the grammar requires this part")
}

impl<'a> Reader<'a> {
    pub fn statement(self, pair: Pair<'a>) -> Parsed<Statement<'a>> {
        expression::depth(self, pair.clone())?;
        let second = nth(&pair, 1);
        let kind = match pair.as_rule() {
            Rule::param => StatementKind::Param(self.name(&second), self.expr(nth(&pair, 3))?),
            Rule::definition => match find(&pair, Rule::parameters) {
                None => StatementKind::Let(self.name(&second), self.expr(nth(&pair, 3))?),
                Some(names) => StatementKind::Function(
                    self.name(&second),
                    all(&names, Rule::name).map(|p| self.name(&p)).collect(),
                    self.expr(nth(&pair, 4))?,
                ),
            },
            Rule::import => {
                let span = self.span(&second);
                StatementKind::Import(string::read(second.as_str(), span)?.0, span)
            }
            Rule::assert => StatementKind::Assert {
                condition: self.expr(second)?,
                message: self.expr(nth(&pair, 3))?,
                clauses: self.clauses_in(&pair, &CLAUSES)?,
            },
            Rule::mode if second.as_rule() == Rule::kw_exact => StatementKind::Mode(Mode::Exact),
            Rule::mode => StatementKind::Mode(Mode::Repeat),
            Rule::goal => self.goal(&pair)?,
            Rule::item => StatementKind::Item(self.items(&pair)?),
            Rule::option => StatementKind::Option(self.options(&pair)?),
            Rule::given => StatementKind::Given(self.selection(&pair, &CLAUSES)?),
            Rule::forbid => StatementKind::Forbid(self.selection(&pair, &CLAUSES)?),
            Rule::require => {
                StatementKind::Require(self.expr(second)?, self.clauses_in(&pair, &CLAUSES)?)
            }
            Rule::penalty => {
                StatementKind::Penalty(self.expr(second)?, self.clauses_in(&pair, &CLAUSES)?)
            }
            Rule::show => StatementKind::Show(self.mark(&pair)?),
            Rule::picture => StatementKind::Picture(match second.as_rule() {
                Rule::kw_hex => Lattice::Hex,
                Rule::kw_tri => Lattice::Tri,
                _ => Lattice::Square,
            }),
            _ => StatementKind::Expect(self.expect(&pair)?),
        };
        let span = self.span(&pair);
        Ok(Statement { kind, span })
    }

    fn goal(self, pair: &Pair<'a>) -> Parsed<StatementKind<'a>> {
        let rank = |rank: Pair<'a>| {
            let measure = self.expr(nth(&rank, 1))?;
            Ok(Rank {
                is_max: nth(&rank, 0).as_rule() == Rule::kw_max,
                measure: (self.source(measure.span) != "cost").then_some(measure),
                span: self.span(&rank),
            })
        };
        let ranks: Vec<_> = all(pair, Rule::rank).map(rank).collect::<Parsed<_>>()?;
        let goal = match ranks.first() {
            Some(first) if first.is_max => Goal::MaxCost,
            Some(_) => Goal::MinCost,
            None if nth(pair, 1).as_rule() == Rule::kw_any => Goal::Any,
            None => Goal::Irredundant,
        };
        Ok(StatementKind::Goal(goal, ranks))
    }

    fn clauses_in(self, pair: &Pair<'a>, rules: &[Rule]) -> Parsed<Vec<Clause<'a>>> {
        let mut clauses = Vec::new();
        for part in pair.clone().into_inner() {
            if rules.contains(&part.as_rule()) {
                self.clauses(part, &mut clauses)?;
            }
        }
        Ok(clauses)
    }

    /// The expression of an optional part, such as `cost EXPR`.
    fn part(self, pair: &Pair<'a>, rule: Rule) -> Parsed<Option<Expr<'a>>> {
        let expr = find(pair, rule).and_then(|part| find(&part, Rule::expr));
        expr.map(|expr| self.expr(expr)).transpose()
    }

    fn reference(self, pair: Pair<'a>) -> Parsed<Reference<'a>> {
        let index = find(&pair, Rule::index).map(|index| self.exprs(index));
        Ok(Reference {
            name: self.name(&nth(&pair, 0)),
            index: index.transpose()?.unwrap_or_default(),
            span: self.span(&pair),
        })
    }

    fn selection(self, pair: &Pair<'a>, clauses: &[Rule]) -> Parsed<Selection<'a>> {
        let references = all(pair, Rule::reference).map(|part| self.reference(part));
        Ok(Selection {
            references: references.collect::<Parsed<_>>()?,
            clauses: self.clauses_in(pair, clauses)?,
        })
    }

    fn items(self, pair: &Pair<'a>) -> Parsed<Items<'a>> {
        let secondary = find(pair, Rule::kw_secondary);
        let rules = [Rule::exactly, Rule::at_least, Rule::at_most];
        if let Some(keyword) = &secondary
            && let Some(bound) = rules.iter().find_map(|&rule| find(pair, rule))
        {
            let message = "only a primary item takes bounds";
            return Err(Diagnostic::error("bounds-on-secondary", message)
                .label(self.span(&bound), "bounds")
                .label(self.span(keyword), "used at most once, or with one colour")
                .help("drop `secondary`: an item that is `at most N` may stay uncovered"));
        }
        let [exactly, least, most] = rules.map(|rule| self.part(pair, rule));
        Ok(Items {
            secondary: secondary.is_some(),
            selection: self.selection(pair, &CLAUSES)?,
            bounds: match (exactly?, least?, most?) {
                (Some(count), ..) => Bounds::Exactly(count),
                (None, None, None) => Bounds::OfMode,
                (None, least, most) => Bounds::Between(least, most),
            },
        })
    }

    fn options(self, pair: &Pair<'a>) -> Parsed<Options<'a>> {
        let reference = find(pair, Rule::reference).map(|part| self.reference(part));
        let reference = reference.transpose()?;
        let keyword = self.span(&nth(pair, 0));
        let body = find(pair, Rule::body);
        let marks = all(pair, Rule::mark).map(|mark| self.mark(&mark));
        Ok(Options {
            head: reference.as_ref().map_or(keyword, |r| keyword.to(r.span)),
            reference,
            clauses: self.clauses_in(pair, &CLAUSES)?,
            is_switch: body.is_none(),
            entries: body.map_or(Ok(Vec::new()), |body| self.entries(&body))?,
            cost: self.part(pair, Rule::cost)?,
            marks: marks.collect::<Parsed<_>>()?,
        })
    }

    fn mark(self, pair: &Pair<'a>) -> Parsed<Mark<'a>> {
        let style = match find(pair, Rule::style).map(|style| nth(&style, 1).as_rule()) {
            None => Style::Plain,
            Some(Rule::kw_note) => Style::Note,
            Some(Rule::kw_shade) => Style::Shade,
            Some(Rule::kw_field) => Style::Field,
            Some(_) => Style::Line,
        };
        Ok(Mark {
            keyword: self.span(&nth(pair, 0)),
            value: self.expr(nth(pair, 1))?,
            position: self.expr(nth(pair, 3))?,
            style,
            region: self.part(pair, Rule::region)?,
            clauses: self.clauses_in(pair, &CLAUSES)?,
        })
    }

    fn entries(self, body: &Pair<'a>) -> Parsed<Vec<Entry<'a>>> {
        let mut entries = Vec::new();
        let mut previous: Option<(Span, bool)> = None;
        for pair in all(body, Rule::entry) {
            let entry = Entry {
                reference: self.reference(nth(&pair, 0))?,
                usage: match self.part(&pair, Rule::weight)? {
                    Some(weight) => Usage::Weight(weight),
                    None => (self.part(&pair, Rule::colour)?).map_or(Usage::Plain, Usage::Colour),
                },
                clauses: self.clauses_in(&pair, &CLAUSES)?,
            };
            let (span, has_clauses) = (self.span(&pair), !entry.clauses.is_empty());
            if let Some((before, had_clauses)) = previous
                && (has_clauses || had_clauses)
                && !self.text[before.end as usize..span.start as usize].contains('\n')
            {
                return Err(match has_clauses {
                    true => crowded(span, before),
                    false => crowded(before, span),
                });
            }
            previous = Some((span, has_clauses));
            entries.push(entry);
        }
        Ok(entries)
    }

    fn expect(self, pair: &Pair<'a>) -> Parsed<Expect<'a>> {
        const LOOPS: [Rule; 2] = [Rule::for_clause, Rule::where_clause];
        let comparison = |at| expression::comparison(nth(pair, at).as_str());
        let selection = || self.selection(pair, &LOOPS);
        let claim = match nth(pair, 1).as_rule() {
            Rule::kw_solvable => Claim::Solvable,
            Rule::kw_unsolvable => Claim::Unsolvable,
            Rule::kw_unique => Claim::Unique,
            Rule::kw_solutions => Claim::Solutions(comparison(2), self.expr(nth(pair, 3))?),
            Rule::kw_distinct => Claim::DistinctSolutions(comparison(3), self.expr(nth(pair, 4))?),
            Rule::kw_cost => Claim::Cost(comparison(2), self.expr(nth(pair, 3))?),
            Rule::kw_always => Claim::Always(selection()?),
            Rule::kw_never => Claim::Never(selection()?),
            _ => Claim::Covers(selection()?),
        };
        let overrides = all(pair, Rule::with_clause)
            .flat_map(|clause| all(&clause, Rule::binding))
            .map(|binding| Ok((self.name(&nth(&binding, 0)), self.expr(nth(&binding, 2))?)));
        let clauses = match claim {
            Claim::Always(_) | Claim::Never(_) | Claim::Covers(_) => Vec::new(),
            _ => self.clauses_in(pair, &LOOPS)?,
        };
        Ok(Expect {
            claim,
            clauses,
            overrides: overrides.collect::<Parsed<_>>()?,
        })
    }
}

fn crowded(with_clauses: Span, other: Span) -> Diagnostic {
    let message = "an entry with clauses needs a line of its own";
    Diagnostic::error("crowded-entry", message)
        .label(with_clauses, "its clauses apply to this entry alone")
        .label(other, "another entry on the same line")
        .help("put each on its own line, and repeat the clauses if they are meant for both")
}
