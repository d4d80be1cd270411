//! The style, rule by rule: how each token of a statement's tree joins the one before it.

use std::ops::Range;

use super::scan::Scanner;
use super::token::{Joint, Seam, Split, Step, Token};
use crate::syntax::{Pair, Rule};

/// The tokens of a statement that starts at `offset`.
pub fn tokens<'a>(tree: Pair<'a>, offset: usize, scanner: &mut Scanner<'a>) -> Vec<Token<'a>> {
    let mut walk = Walk {
        scanner,
        offset,
        tokens: Vec::new(),
        open: Vec::new(),
    };
    walk.node(tree, Joint::new(0, Split::Kept).step(Step::Level));
    walk.tokens
}

struct Walk<'a, 's> {
    scanner: &'s mut Scanner<'a>,
    offset: usize,
    tokens: Vec<Token<'a>>,
    /// The brackets that are not closed yet.
    open: Vec<usize>,
}

impl<'a> Walk<'a, '_> {
    /// `joint` is for the node's first token.
    fn node(&mut self, node: Pair<'a>, joint: Joint) {
        let span = node.as_span();
        let Some(first) = node.clone().into_inner().next() else {
            return self.token(span.start()..span.end(), node.as_rule(), joint);
        };
        match (node.as_rule(), first.as_rule()) {
            (Rule::expr, _) => self.expression(node, joint, Step::Under),
            (_, Rule::open_paren | Rule::open_bracket | Rule::open_brace) => {
                self.brackets(node, joint);
            }
            _ => self.phrase(node, joint),
        }
    }

    /// A statement, or a part of one that is neither an expression nor in brackets.
    fn phrase(&mut self, node: Pair<'a>, joint: Joint) {
        let start = self.tokens.len();
        let rule = node.as_rule();
        let mut before = None;
        for part in node.into_inner() {
            let joint = before.map_or(joint, |before| joint_in_phrase(rule, before, &part, start));
            before = Some(part.as_rule());
            self.node(part, joint);
        }
    }

    fn brackets(&mut self, node: Pair<'a>, joint: Joint) {
        let is_body = node.as_rule() == Rule::body;
        // A body hangs from its `option`, wherever the brace is.
        let anchor = if is_body { 0 } else { self.tokens.len() };
        let parts = node.into_inner();
        let is_empty = parts.len() == 2;
        let step = match parts.clone().any(|part| part.as_rule() == Rule::comma) {
            true => Step::In,
            false => Step::Under,
        };
        // In `f([...])` it is the inner brackets that open.
        let hugs = parts.len() == 3 && parts.clone().any(|part| is_collection(&part));
        let mut before = None;
        let mut element = anchor;
        for part in parts {
            let joint = match (before, part.as_rule()) {
                (None, _) => joint,
                (_, Rule::close_paren | Rule::close_bracket | Rule::close_brace) => {
                    match is_empty {
                        true => Joint::tight(anchor),
                        false => Joint::new(anchor, Split::Kept).spaced(is_body),
                    }
                    .step(Step::Level)
                }
                (_, Rule::comma | Rule::colon) => Joint::tight(anchor),
                (_, rule) if is_clause(rule) => Joint::wrap(anchor, Seam::Clause),
                (Some(Rule::colon), _) => Joint::new(element, Split::Kept),
                (Some(before), _) => {
                    element = self.tokens.len();
                    match before {
                        Rule::comma | Rule::entry => Joint::wrap(anchor, Seam::Element),
                        _ if is_body => Joint::wrap(anchor, Seam::Body),
                        _ if hugs => Joint::new(anchor, Split::Kept).spaced(false),
                        _ => Joint::wrap(anchor, Seam::Bracket).spaced(false),
                    }
                }
            };
            before = Some(part.as_rule());
            match part.as_rule() {
                Rule::expr => self.expression(part, joint, step),
                _ => self.node(part, joint),
            }
        }
    }

    /// A flat chain of terms and operators, whose further lines are indented by `step`.
    fn expression(&mut self, node: Pair<'a>, mut joint: Joint, mut step: Step) {
        let mut start = self.tokens.len();
        // Every `else` of a chain stands under its first `if`.
        let mut first_if = None;
        let mut is_tight = tight_operators(&node).into_iter();
        let mut has_operand = false;
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::infix => {
                    let is_spaced = is_tight.next() == Some(false);
                    let own = match seam_at(part.as_str()).filter(|_| is_spaced) {
                        Some(seam) => Joint::wrap(start, seam),
                        None => Joint::new(start, Split::Never).spaced(is_spaced),
                    };
                    joint = Joint::new(start, Split::Never).spaced(is_spaced).step(step);
                    self.operator(&part, own.step(step), joint);
                    (has_operand, first_if) = (false, None);
                }
                Rule::choice => {
                    let first_if = *first_if.get_or_insert(self.tokens.len());
                    self.choice(part, joint, first_if);
                    (start, step) = (self.tokens.len(), Step::Under);
                    joint = Joint::new(start - 1, Split::Kept);
                }
                prefix @ (Rule::minus | Rule::kw_not) => {
                    self.node(part, joint);
                    joint = Joint::tight(start).spaced(prefix == Rule::kw_not);
                }
                // A long chain of fields may be broken before a dot.
                Rule::field => self.node(part, Joint::new(start, Split::Kept).spaced(false)),
                _ if has_operand => self.node(part, Joint::tight(start)),
                _ => {
                    self.node(part, joint);
                    has_operand = true;
                }
            }
        }
    }

    /// `not in` is one token to the grammar, though comments may stand inside it.
    fn operator(&mut self, operator: &Pair<'a>, joint: Joint, inner: Joint) {
        let (start, end) = (operator.as_span().start(), operator.as_span().end());
        if operator.as_str().starts_with("not") {
            self.token(start..start + "not".len(), Rule::kw_not, joint);
            self.token(end - "in".len()..end, Rule::kw_in, inner);
        } else {
            self.token(start..end, Rule::infix, joint);
        }
    }

    /// `if CONDITION then VALUE else`.
    fn choice(&mut self, node: Pair<'a>, joint: Joint, first_if: usize) {
        let start = self.tokens.len();
        for part in node.into_inner() {
            let joint = match part.as_rule() {
                Rule::kw_if => joint,
                Rule::kw_then => Joint::wrap(start, Seam::Then),
                Rule::kw_else => Joint::wrap(first_if, Seam::Else).step(Step::Under),
                _ => Joint::new(self.tokens.len() - 1, Split::Kept),
            };
            self.node(part, joint);
        }
    }

    fn token(&mut self, range: Range<usize>, rule: Rule, joint: Joint) {
        let range = self.offset + range.start..self.offset + range.end;
        let (gap, word) = self.scanner.token(range, rule);
        let index = self.tokens.len();
        self.tokens.push(Token {
            word,
            gap,
            joint,
            within: self.open.last().copied(),
            depth: self.open.len(),
            closer: None,
            starts_line: false,
            indent: 0,
        });
        if word.opens() {
            self.open.push(index);
        } else if let Some(opener) = self.open.pop_if(|_| word.closes()) {
            self.tokens[opener].closer = Some(index);
        }
    }
}

/// How `part` follows `before` in a phrase whose first token is `start`.
fn joint_in_phrase(phrase: Rule, before: Rule, part: &Pair, start: usize) -> Joint {
    use Rule::*;
    let split = match (before, part.as_rule()) {
        (_, comma | index | parameters) | (dot, _) => return Joint::tight(start),
        // After a line break, `b = 2` would be the next entry and its colour.
        (comma, _) if phrase == entry_with => Split::Never,
        (comma, _) => Split::Wrap(Seam::Part),
        (_, rule) if is_clause(rule) => Split::Wrap(Seam::Clause),
        (_, cost | mark | kw_then) => Split::Wrap(Seam::Mark),
        (_, exactly | at_least | at_most | kw_at | style | region) => Split::Wrap(Seam::Part),
        (assign, _) if matches!(phrase, param | definition) && is_compound(part) => {
            Split::Wrap(Seam::Value)
        }
        (kw_option, reference) | (comparison | star | kw_min | kw_max, _) => Split::Never,
        (_, expr | body | reference | generator | binding | rank) => Split::Kept,
        _ => Split::Never,
    };
    Joint::new(start, split)
}

fn is_clause(rule: Rule) -> bool {
    use Rule::{entry_with, for_clause, where_clause, with_clause};
    matches!(rule, for_clause | where_clause | with_clause | entry_with)
}

/// Whether an expression is one list or one map.
fn is_collection(expr: &Pair) -> bool {
    let mut parts = expr.clone().into_inner();
    parts.len() == 1 && parts.all(|part| matches!(part.as_rule(), Rule::list | Rule::map))
}

fn is_compound(expr: &Pair) -> bool {
    let mut parts = expr.clone().into_inner();
    parts.any(|part| matches!(part.as_rule(), Rule::infix | Rule::choice))
}

/// `None` for the operators that no line starts with.
fn seam_at(operator: &str) -> Option<Seam> {
    match operator {
        "or" => Some(Seam::Or),
        "and" => Some(Seam::And),
        "+" | "-" => Some(Seam::Sum),
        "*" | "/" | "//" | "%" => Some(Seam::Product),
        "**" | ".." | "..<" => None,
        _ => Some(Seam::Comparison),
    }
}

/// For each operator of an expression, whether it goes without spaces. That of a range does, and so
/// does the arithmetic of its ends if all of that is typed so, as in `1-n..n-1`.
fn tight_operators(expr: &Pair) -> Vec<bool> {
    let text = expr.get_input();
    let is_range = |operator: &Pair| operator.as_str().starts_with("..");
    let is_loose = |operator: &Pair| seam_at(operator.as_str()).is_some_and(|own| own < Seam::Sum);
    let is_typed_tight = |operator: &Pair| {
        let span = operator.as_span();
        !text[..span.start()].ends_with(char::is_whitespace)
            && !text[span.end()..].starts_with(|next: char| next.is_whitespace() || next == '#')
    };
    let parts = expr.clone().into_inner();
    let operators = Vec::from_iter(parts.filter(|part| part.as_rule() == Rule::infix));
    let mut is_tight = Vec::new();
    for run in operators.chunk_by(|a, b| !is_loose(a) && !is_loose(b)) {
        let is_compact =
            run.iter().any(is_range) && run.iter().all(|own| is_range(own) || is_typed_tight(own));
        is_tight.extend(run.iter().map(|own| is_compact || is_range(own)));
    }
    is_tight
}
