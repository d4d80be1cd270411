//! Builds expressions from the grammar's flat chains, by precedence.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::ast::{Arithmetic, Clause, Comparison, Expr, ExprKind, Name, Operator, Pattern};
use super::{MAX_DEPTH, Pair, Parsed, Reader, Rule, string, too_deep};
use crate::source::{Diagnostic, Span};

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const RANGE: u8 = 5;
const NEGATION: u8 = 8;
const POWER: u8 = 9;

pub fn comparison(symbol: &str) -> Comparison {
    match symbol {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        _ => Comparison::GreaterOrEqual,
    }
}

/// The operator, and how tightly it binds.
fn operator(symbol: &str) -> (Operator, u8) {
    match symbol {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "in" => (Operator::In, COMPARISON),
        ".." => (Operator::Through, RANGE),
        "..<" => (Operator::Below, RANGE),
        "+" => (Operator::Arithmetic(Arithmetic::Add), 6),
        "-" => (Operator::Arithmetic(Arithmetic::Subtract), 6),
        "*" => (Operator::Arithmetic(Arithmetic::Multiply), 7),
        "/" => (Operator::Arithmetic(Arithmetic::Divide), 7),
        "//" => (Operator::Arithmetic(Arithmetic::FloorDivide), 7),
        "%" => (Operator::Arithmetic(Arithmetic::Remainder), 7),
        "**" => (Operator::Arithmetic(Arithmetic::Power), POWER),
        _ if symbol.starts_with("not") => (Operator::NotIn, COMPARISON),
        _ => (Operator::Compare(comparison(symbol)), COMPARISON),
    }
}

/// The parts of one `expr` that are still to be read.
type Chain<'a> = Peekable<Pairs<'a, Rule>>;

/// What stands between a pair of brackets.
#[derive(Default)]
struct Contents<'a> {
    elements: Vec<Expr<'a>>,
    clauses: Vec<Clause<'a>>,
    has_comma: bool,
}

/// A bound on the depth of the tree that a pair makes. Refuses one that is too deep to walk.
pub fn depth<'a>(reader: Reader<'a>, pair: Pair<'a>) -> Parsed<usize> {
    let is_chain = pair.as_rule() == Rule::expr;
    let mut length = 0;
    let mut deepest = 0;
    for part in pair.into_inner() {
        let is_operand = matches!(part.as_rule(), Rule::name | Rule::number | Rule::string);
        length += usize::from(is_chain && !is_operand);
        deepest = deepest.max(depth(reader, part.clone())?);
        if length + deepest > MAX_DEPTH {
            return Err(too_deep(reader.span(&part)));
        }
    }
    Ok(length + deepest)
}

impl<'a> Reader<'a> {
    pub fn expr(self, pair: Pair<'a>) -> Parsed<Expr<'a>> {
        self.binding_above(0, &mut pair.into_inner().peekable())
    }

    pub fn name(self, pair: &Pair<'a>) -> Name<'a> {
        Name {
            text: pair.as_str(),
            span: self.span(pair),
        }
    }

    /// The expressions directly within a pair.
    pub fn exprs(self, pair: Pair<'a>) -> Parsed<Vec<Expr<'a>>> {
        Ok(self.contents(pair)?.elements)
    }

    /// Reads as much of a chain as binds more tightly than `floor`.
    fn binding_above(self, floor: u8, chain: &mut Chain<'a>) -> Parsed<Expr<'a>> {
        let mut left = self.term(chain)?;
        let mut previous: Option<(u8, Span)> = None;
        while let Some(part) = chain.next_if(|part| operator(part.as_str()).1 > floor) {
            let (operator, level) = operator(part.as_str());
            let right = self.binding_above(level - u8::from(level == POWER), chain)?;
            if let Some((same @ (COMPARISON | RANGE), middle)) = previous
                && same == level
            {
                return Err(self.chained(level, &left, middle, &part, &right));
            }
            previous = Some((level, right.span));
            left = Expr {
                span: left.span.to(right.span),
                kind: ExprKind::Binary(operator, Box::new([left, right])),
            };
        }
        Ok(left)
    }

    fn chained(self, level: u8, left: &Expr, mid: Span, op: &Pair<'a>, right: &Expr) -> Diagnostic {
        if level == RANGE {
            return Diagnostic::error("chained-range", "a range has two ends and no step")
                .label(self.span(op), "a second range operator")
                .help("for a step, write `[2 * k for k in 0..n]`");
        }
        let [left, middle, right] = [left.span, mid, right.span].map(|span| self.source(span));
        Diagnostic::error("chained-comparison", "comparisons cannot be chained")
            .label(self.span(op), "a second comparison")
            .help(format!(
                "write `{left} and {middle} {} {right}`",
                op.as_str()
            ))
    }

    fn term(self, chain: &mut Chain<'a>) -> Parsed<Expr<'a>> {
        let first = chain.next().expect("a term has an operand");
        let start = self.span(&first);
        let floor = match first.as_rule() {
            Rule::minus => NEGATION,
            Rule::kw_not => NOT,
            Rule::choice => 0,
            _ => {
                let mut term = self.operand(first, start)?;
                while let Some(postfix) = chain.next_if(|part| part.as_rule() != Rule::infix) {
                    term = self.postfix(term, postfix)?;
                }
                return Ok(term);
            }
        };
        let rest = self.binding_above(floor, chain)?;
        let span = start.to(rest.span);
        let kind = match first.as_rule() {
            Rule::minus => ExprKind::Negate(rest.into()),
            Rule::kw_not => ExprKind::Not(rest.into()),
            _ => {
                let mut parts = self.exprs(first)?;
                parts.push(rest);
                ExprKind::If(parts.try_into().expect("`if` has three parts"))
            }
        };
        Ok(Expr { kind, span })
    }

    fn operand(self, pair: Pair<'a>, span: Span) -> Parsed<Expr<'a>> {
        let text = pair.as_str();
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(text),
            Rule::number => ExprKind::Number(text),
            Rule::constant if text == "none" => ExprKind::None,
            Rule::constant => ExprKind::Bool(text == "true"),
            Rule::string => {
                let (value, inside) = string::read(text, span)?;
                ExprKind::Text(value, inside)
            }
            rule => self.bracketed(rule, self.contents(pair)?, span)?,
        };
        Ok(Expr { kind, span })
    }

    fn bracketed(self, rule: Rule, contents: Contents<'a>, span: Span) -> Parsed<ExprKind<'a>> {
        let Contents {
            mut elements,
            clauses,
            has_comma,
        } = contents;
        Ok(match (rule, clauses.is_empty()) {
            (Rule::parens, true) if elements.len() == 1 && !has_comma => elements.remove(0).kind,
            (Rule::parens, true) => ExprKind::Tuple(elements),
            (Rule::parens, false) => {
                let message = "a comprehension stands in square brackets";
                return Err(Diagnostic::error("bare-comprehension", message)
                    .label(span, "these brackets are round")
                    .help("write `[... for ...]`, or `tuple(... for ...)` for a tuple"));
            }
            (Rule::list, true) => {
                self.refuse_lone_range(&elements, span)?;
                ExprKind::List(elements)
            }
            (Rule::list, false) => ExprKind::ListFor(elements.remove(0).into(), clauses),
            (_, true) => ExprKind::Map(elements),
            (_, false) => ExprKind::MapFor(elements.try_into().expect("a key and value"), clauses),
        })
    }

    fn refuse_lone_range(self, elements: &[Expr], span: Span) -> Parsed<()> {
        if let [only] = elements
            && let ExprKind::Binary(Operator::Through | Operator::Below, ends) = &only.kind
            && ends[0].span.start == only.span.start
        {
            let range = self.source(only.span);
            let help =
                format!("drop the brackets: `{range}`. A list of one range is `[({range})]`");
            return Err(
                Diagnostic::error("range-in-brackets", "a range is a list already")
                    .label(span, "this would be a list with one element")
                    .help(help),
            );
        }
        Ok(())
    }

    fn postfix(self, base: Expr<'a>, pair: Pair<'a>) -> Parsed<Expr<'a>> {
        let own = self.span(&pair);
        let span = base.span.to(own);
        let kind = match (pair.as_rule(), &base.kind) {
            (Rule::index, _) => ExprKind::Index(base.into(), self.exprs(pair)?),
            (Rule::field, _) => {
                let word = pair.into_inner().next_back().expect("a field has a name");
                ExprKind::Field(base.into(), self.name(&word))
            }
            (_, &ExprKind::Name(text)) => {
                let mut contents = self.contents(pair)?;
                if !contents.clauses.is_empty() {
                    let element = contents.elements.remove(0);
                    let span =
                        Span::new(own.file, element.span.start as usize..own.end as usize - 1);
                    let kind = ExprKind::ListFor(element.into(), contents.clauses);
                    contents.elements.push(Expr { kind, span });
                }
                let span = base.span;
                ExprKind::Call(Name { text, span }, contents.elements)
            }
            _ => return Err(super::habits::not_callable(self, &base, own)),
        };
        Ok(Expr { kind, span })
    }

    fn contents(self, pair: Pair<'a>) -> Parsed<Contents<'a>> {
        let mut contents = Contents::default();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expr => contents.elements.push(self.expr(part)?),
                Rule::comma => contents.has_comma = true,
                _ => self.clauses(part, &mut contents.clauses)?,
            }
        }
        Ok(contents)
    }

    /// Adds the clauses that `pair` holds. A keyword or a bracket holds none.
    pub fn clauses(self, pair: Pair<'a>, clauses: &mut Vec<Clause<'a>>) -> Parsed<()> {
        for part in pair.into_inner() {
            let mut inner = part.clone().into_inner();
            clauses.push(match (part.as_rule(), inner.next(), inner.next_back()) {
                (Rule::generator, Some(pattern), Some(list)) => {
                    Clause::For(self.pattern(pattern), self.expr(list)?)
                }
                (Rule::binding, Some(name), Some(value)) => {
                    Clause::With(self.name(&name), self.expr(value)?)
                }
                (Rule::expr, ..) => Clause::Where(self.expr(part)?),
                _ => continue,
            });
        }
        Ok(())
    }

    fn pattern(self, pair: Pair<'a>) -> Pattern<'a> {
        let span = self.span(&pair);
        let inner: Vec<_> = pair.into_inner().collect();
        match &inner[..] {
            [name] => Pattern::Name(self.name(name)),
            [_, only, _] => self.pattern(only.clone()),
            _ => {
                let parts = inner.into_iter().filter(|p| p.as_rule() == Rule::pattern);
                Pattern::Parts(parts.map(|part| self.pattern(part)).collect(), span)
            }
        }
    }
}
