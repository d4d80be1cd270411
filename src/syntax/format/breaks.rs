//! Settles where a statement's lines start, and how far each is indented.
//!
//! The author's breaks stay, and more are added until no long line can be shortened. Each step looks
//! only at the tokens and the breaks so far, so a second run over the result finds nothing to do.

use std::ops::Range;

use super::token::{INDENT, Seam, Split, Step, Token};
use crate::syntax::Rule;

/// The columns of a line, not counting its comment.
const WIDTH: usize = 120;
/// Lines that are indented further than this gain nothing by being wrapped.
const DEEPEST_WRAP: usize = WIDTH / 2;
/// Brackets with less in them are not opened to shorten a line.
const NARROWEST_OPENED: usize = 16;
/// If an element is wider than this, each gets a line.
const WIDEST_FILLED: usize = 32;

pub fn settle(tokens: &mut [Token]) {
    move_stray_breaks(tokens);
    for token in &mut *tokens {
        let is_kept = token.gap.line_ends > 0 && token.joint.split != Split::Never;
        token.starts_line = is_kept || !token.gap.comments.is_empty();
    }
    tokens[0].starts_line = true;
    loop {
        open_brackets(tokens);
        join_to_closers(tokens);
        place_brace(tokens);
        for index in 1..tokens.len() {
            tokens[index].indent = match tokens[index].starts_line {
                true => indent_at(tokens, index),
                false => tokens[index - 1].indent,
            };
        }
        let wraps = Vec::from_iter(lines(tokens).flat_map(|line| wrap(tokens, line)));
        if wraps.is_empty() {
            return;
        }
        for index in wraps {
            tokens[index].starts_line = true;
        }
    }
}

/// A comma ends a line and an operator starts one, so a break on the other side of either moves,
/// with its comments, unless there is as much on the right side already.
fn move_stray_breaks(tokens: &mut [Token]) {
    for index in 1..tokens.len() {
        let Ok([first, second]) = tokens.get_disjoint_mut([index - 1, index]) else {
            continue;
        };
        let (from, to) = match first.word.rule {
            Rule::comma => (first, second),
            Rule::infix => (second, first),
            _ => continue,
        };
        let holds = |token: &Token| (!token.gap.comments.is_empty(), token.gap.line_ends > 0);
        if holds(from) > holds(to) && to.joint.split != Split::Never {
            std::mem::swap(&mut from.gap, &mut to.gap);
        }
    }
}

/// Brackets with a break directly inside them have their contents on lines of their own.
fn open_brackets(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        if tokens[index].starts_line
            && let Some(opener) = tokens[index].within
            && let Some(closer) = tokens[opener].closer
        {
            tokens[opener + 1].starts_line = true;
            tokens[closer].starts_line = true;
        }
    }
}

/// A bracket that closes on a line of its own is followed there, as in `} cost 2` or `) <= limit`.
fn join_to_closers(tokens: &mut [Token]) {
    for index in 1..tokens.len() {
        let is_alone = tokens[index - 1].starts_line && tokens[index - 1].word.closes();
        let next = &mut tokens[index];
        let follows = matches!(next.seam(), Some(Seam::Mark | Seam::Comparison));
        if is_alone && follows && next.gap.comments.is_empty() && !is_unindented_draw(next) {
            next.starts_line = false;
        }
    }
}

/// Such a `draw` may be a mistake for `show`, and to move it would silence the warning.
fn is_unindented_draw(token: &Token) -> bool {
    token.word.rule == Rule::kw_draw && token.gap.line_ends > 0 && token.word.column == 0
}

/// The brace of an open body ends a head of one line. After a longer head it has a line of its own,
/// which sets the entries apart from the clauses.
fn place_brace(tokens: &mut [Token]) {
    let opens_body = |token: &Token| token.starts_line && token.seam() == Some(Seam::Body);
    if let Some(first_entry) = tokens.iter().position(opens_body)
        && let [_, head @ .., brace] = &mut tokens[..first_entry]
    {
        let is_long = head.iter().any(|own| own.starts_line && own.depth == 0);
        brace.starts_line = is_long || !brace.gap.comments.is_empty();
        brace.joint.step = Step::Level;
    }
}

/// The indent of a line that starts at this token.
fn indent_at(tokens: &[Token], index: usize) -> usize {
    let token = &tokens[index];
    let anchor = &tokens[token.joint.anchor];
    match token.joint.step {
        _ if is_unindented_draw(token) => 0,
        Step::Level => anchor.indent,
        Step::Under if anchor.starts_line => anchor.indent,
        _ => anchor.indent + INDENT,
    }
}

fn lines(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let lines = tokens.chunk_by(|_, next| !next.starts_line);
    lines.scan(0, |end, line| {
        *end += line.len();
        Some(*end - line.len()..*end)
    })
}

/// The width of some tokens, from the start of the first.
fn width(tokens: &[Token]) -> usize {
    let space = tokens.first().is_some_and(|first| first.joint.is_spaced);
    tokens.iter().map(Token::width).sum::<usize>() - usize::from(space)
}

/// Where to break a line that is too long: at its best kind of seam, among the outermost.
fn wrap(tokens: &[Token], line: Range<usize>) -> Vec<usize> {
    let own = &tokens[line.clone()];
    if own[0].indent + width(own) <= WIDTH
        || own[0].indent > DEEPEST_WRAP
        || own.iter().any(|token| token.word.text.contains('\n'))
    {
        return Vec::new();
    }
    let seams = seams(tokens, line.clone());
    let Some(&(best, _)) = seams.iter().min() else {
        return Vec::new();
    };
    let places = seams.iter().filter(|(rank, _)| *rank == best);
    let places = Vec::from_iter(places.map(|&(_, index)| index));
    let parts = || {
        let starts = [line.start].into_iter().chain(places.iter().copied());
        let ends = places.iter().copied().chain([line.end]);
        starts.zip(ends).map(|(start, end)| start..end)
    };
    match best.1 {
        Seam::Bracket => {
            let size = |first: &usize| contents(tokens, first - 1).map(width);
            Vec::from_iter(places.into_iter().max_by_key(size))
        }
        // The clauses first try one line between them.
        Seam::Clause if own[0].seam() != Some(Seam::Clause) => vec![places[0]],
        Seam::Element if parts().any(|part| width(&tokens[part]) > WIDEST_FILLED) => places,
        Seam::Element | Seam::Part | Seam::Sum | Seam::Product => fill(tokens, parts()),
        _ => places,
    }
}

/// The places where a line may be wrapped, each with its depth and kind.
fn seams(tokens: &[Token], line: Range<usize>) -> Vec<((usize, Seam), usize)> {
    let mut seams = Vec::new();
    // A closing bracket keeps what follows it, as in `} draw`.
    let first = line.start + 1 + usize::from(tokens[line.start].word.closes());
    let mut narrow_until = 0;
    for index in line {
        match tokens[index].seam() {
            Some(Seam::Body) if index >= first => seams.push(((0, Seam::Body), index)),
            Some(seam) if index >= first.max(narrow_until) => {
                seams.push(((tokens[index].depth, seam), index));
            }
            _ => {}
        }
        if let Some(inside) = contents(tokens, index)
            && inside.len() < NARROWEST_OPENED
            && width(inside) < NARROWEST_OPENED
        {
            narrow_until = narrow_until.max(index + 1 + inside.len());
        }
    }
    seams
}

/// What lies within the brackets, if this token opens a pair.
fn contents<'t, 'a>(tokens: &'t [Token<'a>], opener: usize) -> Option<&'t [Token<'a>]> {
    Some(&tokens[opener + 1..tokens[opener].closer?])
}

/// The breaks that put as many of a line's parts on each line as fit.
fn fill(tokens: &[Token], parts: impl Iterator<Item = Range<usize>>) -> Vec<usize> {
    let mut breaks = Vec::new();
    let mut column = 0;
    for part in parts {
        let first = &tokens[part.start];
        let width = width(&tokens[part.clone()]);
        column += 1 + width;
        if first.starts_line {
            column = first.indent + width;
        } else if column > WIDTH {
            breaks.push(part.start);
            column = indent_at(tokens, part.start) + width;
        }
    }
    breaks
}
