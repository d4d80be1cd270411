//! Spellings from other languages and from word processors, and what to write for them.

use super::ast::{Expr, ExprKind};
use super::mistake::Mistake;
use super::tokens::{Kind, RESERVED_WORDS, Token};
use super::{Reader, Rule, expected};
use crate::source::{Diagnostic, Span};

const RANGES: &str = "`1..n` includes n, and `0..<n` stops before it";

fn advice(mistake: &Mistake, code: &'static str, words: [&str; 2]) -> Option<Diagnostic> {
    let span = mistake.span(mistake.found.or(mistake.before.last().copied())?);
    Some(
        Diagnostic::error(code, words[0])
            .label(span, "")
            .help(words[1]),
    )
}

/// A character or symbol that has no meaning anywhere in the language.
pub fn stray_character(mistake: &Mistake) -> Option<Diagnostic> {
    let found = mistake.found.filter(|token| token.kind == Kind::Symbol)?;
    let letter = found.text.chars().next()?;
    let code_point = format!("U+{:04X}", u32::from(letter));
    let typeset = |what: &str, help| {
        let message = format!("this is {what} ({code_point})");
        advice(mistake, "stray-character", [&message, help])
    };
    let help = match found.text {
        "“" | "”" | "„" | "‘" | "’" | "«" | "»" => {
            return typeset(
                "a curly quote",
                "write strings in straight double quotes: \"text\"",
            );
        }
        "\u{a0}" | "\u{202f}" | "\u{2007}" => {
            return typeset("a non-breaking space", "replace it with an ordinary space");
        }
        "–" | "—" | "−" | "‑" => return typeset("a typeset dash", "write `-`"),
        "\u{200b}" | "\u{200c}" | "\u{200d}" | "\u{2060}" | "\u{feff}" | "\u{ad}" => {
            return typeset("an invisible character", "delete it");
        }
        _ if letter.is_whitespace() => {
            return typeset("an unusual space", "replace it with an ordinary space");
        }
        _ if letter.is_control() => return typeset("a control character", "delete it"),
        "'" | "`" => "write strings in double quotes: \"text\"",
        "&&" | "&" | "∧" => "write `and`",
        "||" | "∨" => "write `or`",
        "|" => "write `or` between conditions, `+` between lists, and `for` in a comprehension",
        "!" | "~" | "¬" => "write `not`",
        "^" => "write `**` for a power",
        "<>" | "!==" | "≠" => "write `!=`",
        "===" => "write `==`",
        "=<" | "≤" => "write `<=`",
        "≥" => "write `>=`",
        "=>" | "->" => "write `>=` to compare, `not A or B` for \"A implies B\", and `:` in a map",
        "×" | "·" => "write `*`",
        "÷" => "write `/`",
        "∈" => "write `in`",
        "..." | "…" | "..=" => RANGES,
        ":=" => "write `=`",
        "+=" | "-=" => "a value never changes: give the new one a new name",
        "<<" | ">>" => "multiply or divide by `2 ** k`",
        "/*" => "a comment starts with `#`",
        ";" => "a statement ends with its line, and entries are separated by `,`",
        "\\" => "drop it: a statement may run over several lines as it is",
        "?" => "write `if CONDITION then VALUE else VALUE`",
        "$" | "@" => "write names and numbers bare, and text in double quotes",
        _ if !letter.is_ascii() => "write text in double quotes",
        _ => return None,
    };
    let message = format!("`{}` is not part of this language", found.text);
    advice(mistake, "foreign-syntax", [&message, help])
}

/// A known mistake, told by the token that was found and by what was expected there.
pub fn recognise(mistake: &Mistake) -> Option<Diagnostic> {
    match mistake.found {
        Some(found) if mistake.before.is_empty() && !expected::wants_value(&mistake.expected) => {
            foreign_statement(mistake, found)
        }
        Some(found) if found.text == "if" && mistake.expects(Rule::infix) => python_if(mistake),
        Some(found) => in_statement(mistake, found)
            .or_else(|| in_expression(mistake, found))
            .or_else(|| unfinished(mistake)),
        None => unfinished(mistake),
    }
}

fn foreign_statement(mistake: &Mistake, found: Token) -> Option<Diagnostic> {
    let next = mistake.after.clone().next().map_or("", |token| token.text);
    let declaration = format!(
        "write `let {} = ...`, or `param` if callers may change it",
        found.text
    );
    let help = match found.text {
        "//" | "%" | "-" | "/" => "a comment starts with `#`",
        "def" | "fn" | "function" => "a function is written `let double(x) = 2 * x`",
        "var" | "const" | "val" | "set" | "int" => "write `let NAME = VALUE`",
        "for" | "forall" | "while" => {
            "a loop is a clause of its statement: `item row[r] for r in 1..n`"
        }
        "if" => "a condition is a clause of its statement: `given first where n > 1`",
        "from" | "include" | "use" => "write `import \"FILE\"`",
        "print" => "`assert false, str(VALUE)` shows a value",
        "minimize" | "minimise" | "min" => "write `goal min cost`, or `goal min EXPR`",
        "maximize" | "maximise" | "max" => "write `goal max cost`, or `goal max EXPR`",
        "solve" => "a spec only describes the problem: run `coverc solve` on it",
        "optional" => "write `secondary item`, or bound an item with `at most 1`",
        "cost" => "it follows the `}` of an option: `option big { a b } cost 2`",
        "draw" => "it follows the `}` of an option; for a mark of its own, write `show`",
        "constraint" | "subject" | "rule" | "ensure" => "write `require CONDITION`",
        "prefer" | "soft" | "wish" => "write `penalty 1 where not CONDITION`",
        "reward" => "a reward is a negative penalty: `penalty -1 where CONDITION`",
        _ if next == "=" => &declaration,
        _ => return None,
    };
    let message = format!("`{}` does not start a statement", found.text);
    advice(mistake, "foreign-syntax", [&message, help])
}

/// The tokens that stay within one expression, walking forwards or backwards from `if`.
fn operand<'a>(tokens: impl Iterator<Item = Token<'a>>, inward: Kind) -> Vec<Token<'a>> {
    let mut depth = 0;
    let inside = |token: &Token| {
        if matches!(token.kind, Kind::Open | Kind::Close) {
            depth += if token.kind == inward { 1 } else { -1 };
        }
        let stops = [
            "=", ",", ":", "for", "where", "with", "cost", "draw", "at", "if",
        ];
        depth > 0 || depth == 0 && !stops.contains(&token.text) && !token.starts_statement()
    };
    tokens.take_while(inside).collect()
}

fn python_if(mistake: &Mistake) -> Option<Diagnostic> {
    let ahead = operand(mistake.after.clone(), Kind::Open);
    let Some(split) = ahead.iter().position(|token| token.text == "else") else {
        let words = [
            "a filter is written `where`, not `if`",
            "replace `if` with `where`",
        ];
        return advice(mistake, "foreign-syntax", words);
    };
    let mut behind = operand(mistake.before.iter().rev().copied(), Kind::Close);
    behind.reverse();
    let [then, condition, otherwise] =
        [&behind, &ahead[..split], &ahead[split + 1..]].map(|part| {
            let ends = part.first().zip(part.last());
            ends.map_or("...", |(a, b)| &mistake.reader.text[a.start..b.end()])
        });
    let help = format!("write `if {condition} then {then} else {otherwise}`");
    advice(
        mistake,
        "foreign-syntax",
        ["a choice starts with its condition", &help],
    )
}

fn in_statement(mistake: &Mistake, found: Token) -> Option<Diagnostic> {
    let outermost = mistake.open.is_empty();
    let has = |word| {
        mistake
            .before
            .iter()
            .skip(1)
            .any(|token| token.text == word)
    };
    let is_item = matches!(mistake.keyword(), "item" | "primary" | "secondary");
    let lists_refs =
        outermost && (is_item || ["given", "forbid", "expect"].contains(&mistake.keyword()));
    let is_option = mistake.keyword() == "option";
    let after_body = is_option && outermost && mistake.expects(Rule::kw_draw);
    let in_body = is_option && mistake.open.len() == 1 && mistake.open[0].text == "{";
    let next = mistake.after.clone().next().map_or("", |token| token.text);
    let words = match found.text {
        _ if lists_refs && (mistake.expects(Rule::generator_ahead) && next != "=")
            || lists_refs && found.text == "," && (has("where") || has("for")) =>
        {
            [
                "clauses come after the last REF, and apply to all of them",
                "move the clauses to the end, or write a statement for each REF",
            ]
        }
        "," if lists_refs && is_item => [
            "bounds come after the last REF, and apply to all of them",
            "move the bounds to the end, or write an `item` statement for each bound",
        ],
        "exactly" | "at" if lists_refs && is_item && (has("for") || has("where")) => [
            "bounds come before the clauses",
            "write `item hours[p] at most 8 for p in staff`",
        ],
        "at" if lists_refs && next == "least" => [
            "`at least` comes before `at most`",
            "write `at least N at most M`",
        ],
        "<=" | ">=" | "==" | "=" | "<" | ">" if is_item && mistake.expects(Rule::kw_exactly) => [
            "bounds are written in words",
            "write `exactly N`, `at least N` or `at most N`",
        ],
        "for" | "where" if outermost && mistake.keyword() == "expect" && has("with") => [
            "in a claim, `with` comes last and replaces params",
            "move it after the other clauses",
        ],
        "," if outermost && mistake.keyword() == "goal" => [
            "goals are joined by `then`",
            "write `goal min cost then max count(take[_])`",
        ],
        "," if outermost && mistake.keyword() == "require" && !has("for") && !has("with") => [
            "a `require` has one condition and no message",
            "join conditions with `and`, or write a statement for each",
        ],
        "implies" if mistake.expects(Rule::infix) => [
            "there is no `implies`",
            "write `require B where A`, or `not A or B`",
        ],
        "for" | "where" | "with" if after_body && !has("{") => [
            "an option's clauses come before its `cost`",
            "write `option take[k] for k in 1..n cost k`",
        ],
        "for" | "where" | "with" if after_body => [
            "an option's clauses come before its `{`",
            "write `option put[k] for k in 1..n { ... }`",
        ],
        "cost" if after_body && has("draw") => [
            "`cost` comes before `draw`",
            "write `{ ... } cost 2 draw \"x\" at (r, c)`",
        ],
        "{" if after_body && (has("cost") || has("draw")) && !has("{") => [
            "`cost` and `draw` follow the option's `}`",
            "write `option big { a b } cost 2`",
        ],
        _ if in_body && matches!(mistake.back(1), "cost" | "draw") => [
            "`cost` and `draw` follow the option's `}`",
            "write `option big { a b } cost 2`",
        ],
        ":" | "="
            if is_option
                && mistake.expects(Rule::open_brace)
                && (found.text == ":" || !has("where")) =>
        {
            [
                "an option's entries stand in braces",
                "write `option pair { a, b }`",
            ]
        }
        "for" | "if" if in_body && mistake.expects(Rule::entry) => [
            "an entry comes before its clauses",
            "write `cell[p] for p in spot where ...`",
        ],
        "(" if mistake.expects(Rule::open_bracket) && !expected::wants_value(&mistake.expected) => {
            ["an index stands in square brackets", "write `cell[r, c]`"]
        }
        "[" if mistake.back(1) == "]" && !mistake.expects(Rule::infix) => [
            "an item or option has one pair of brackets",
            "write `cell[r, c]`",
        ],
        "in" if lists_refs && mistake.expects(Rule::kw_for) => [
            "a family's members are named by an index",
            "write `day[days]`, or `day[d] for d in days`",
        ],
        _ if found.kind == Kind::Number && in_body && next == "*" => {
            ["a weight comes after its item", "write `hours * 8`"]
        }
        _ if matches!(found.kind, Kind::Text | Kind::Number)
            && (mistake.expects(Rule::entry) || lists_refs && mistake.expects(Rule::name)) =>
        {
            [
                "an item or option has a name, and values go in its index",
                "write `day[\"mon\"]` or `slot[1]`",
            ]
        }
        _ if found.is_name()
            && lists_refs
            && mistake.expects(Rule::open_bracket)
            && !mistake.expects(Rule::infix)
            && matches!(next, "" | "," | "[") =>
        {
            [
                "a comma is missing",
                "separate the REFs of a statement with `,`",
            ]
        }
        _ => return None,
    };
    advice(mistake, "misplaced", words)
}

fn in_expression(mistake: &Mistake, found: Token) -> Option<Diagnostic> {
    let after_value = mistake.expects(Rule::infix);
    let bracket = mistake.open.last().map_or("", |token| token.text);
    let touches = mistake
        .before
        .last()
        .is_some_and(|t| t.end() == found.start);
    let reserved = format!("`{}` is a reserved word", found.text);
    let words = match found.text {
        "=" if bracket == "("
            && after_value
            && matches!(mistake.back(2), "," | "(")
            && !mistake
                .before
                .iter()
                .any(|t| matches!(t.text, "where" | "if" | "assert")) =>
        {
            [
                "arguments have no names",
                "give them in order, or compare with `==`",
            ]
        }
        "=" if mistake.expects(Rule::kw_in) || mistake.expects(Rule::generator_ahead) => [
            "`for` takes a list",
            "write `for k in 1..n`, or `with k = VALUE` for one value",
        ],
        "=" if mistake.expects(Rule::colon) => {
            ["a map has `:` after each key", "write `{\"a\": 1}`"]
        }
        "=" if after_value || mistake.expects(Rule::comparison) => [
            "`=` names a value, and does not compare",
            "compare with `==`",
        ],
        "==" if mistake.expects(Rule::assign) => {
            ["`==` compares, and does not name a value", "write `=`"]
        }
        ":" if mistake.expects(Rule::assign) => [
            "a name has no type, and takes its value with `=`",
            "write `NAME = VALUE`",
        ],
        ":" if bracket == "[" && !mistake.expects(Rule::kw_then) => [
            "a slice or a range is written with `..<`",
            "write `xs[a..<b]`, with both ends",
        ],
        "," if mistake.expects(Rule::kw_in) => [
            "a pattern stands in round brackets",
            "write `for (r, c) in ...`",
        ],
        "," | "}" | "for" if mistake.expects(Rule::colon) => [
            "braces hold a map, and there are no sets",
            "write a list, `[1, 2]`, or a map, `{\"a\": 1}`",
        ],
        "," if mistake.expects(Rule::next_statement)
            && matches!(mistake.keyword(), "let" | "param") =>
        {
            [
                "a name has one value",
                "write a list as `[1, 2]`, and each name on its own line",
            ]
        }
        "for"
            if after_value && mistake.expects(Rule::comma) && !bracket.is_empty()
                || found.text == "for" && mistake.keyword() == "let" && bracket.is_empty() =>
        {
            [
                "a comprehension needs square brackets of its own",
                "write `[x for x in xs]`, and a pair as `[(a, b) for ...]`",
            ]
        }
        _ if mistake.expects(Rule::generator_ahead) && bracket == "(" => [
            "only a call's sole argument may be a bare comprehension",
            "put it in square brackets: `f([x for x in xs], y)`",
        ],
        "is" if after_value => ["there is no `is`", "write `==` or `!=`, as in `x != none`"],
        "elif" | "elseif" | "elsif" => ["there is no such keyword", "write `else if`"],
        "mod" if after_value => ["there is no `mod`", "write `%`"],
        "div" if after_value => ["there is no `div`", "write `//`"],
        "xor" if after_value => ["there is no `xor`", "write `!=` between the two conditions"],
        "to" if after_value => ["a range is written with dots", RANGES],
        "step" | "by" if after_value => ["a range has no step", "write `[2 * k for k in 0..n]`"],
        _ if mistake.back(1) == "lambda" => [
            "there is no `lambda`",
            "name a function with `let f(x) = ...`, or use a comprehension",
        ],
        _ if found.kind == Kind::Text && touches && mistake.back(1) == "f" => [
            "strings have no placeholders",
            "join the parts: `\"day \" + str(d)`",
        ],
        _ if found.kind == Kind::Word && mistake.back(2) == "//" => [
            "`//` divides, and does not start a comment",
            "a comment starts with `#`",
        ],
        _ if found.kind == Kind::Number && mistake.back(1) == "." => {
            ["a field has a name, not a number", "write `p[0]`"]
        }
        _ if found.text == "." && expected::wants_value(&mistake.expected)
            || mistake.back(1) == "."
                && mistake.back(2).starts_with(|c: char| c.is_ascii_digit()) =>
        {
            [
                "a number has digits on both sides of its point",
                "write `0.5` or `2.0`",
            ]
        }
        _ if found.kind == Kind::Number
            && mistake.back(1) != ","
            && after_value
            && bracket != "{"
            && !bracket.is_empty() =>
        {
            ["a comma is missing", "separate the values with `,`"]
        }
        _ if found.kind == Kind::Number && expected::wants_value(&mistake.expected) => [
            "this is not a number",
            "write numbers as `1_000`, `2.5` or `10 ** 6`, and a product as `2 * n`",
        ],
        word if RESERVED_WORDS.contains(&word)
            && (mistake.expects(Rule::name) || mistake.expects(Rule::pattern))
            && !expected::wants_value(&mistake.expected)
            && !found.starts_line =>
        {
            [&reserved, "choose another name"]
        }
        _ if after_value
            && mistake.expects(Rule::comma)
            && !bracket.is_empty()
            && (found.kind == Kind::Text || found.is_name() && found.starts_line) =>
        {
            ["a comma is missing", "separate the values with `,`"]
        }
        _ => return None,
    };
    advice(mistake, "foreign-syntax", words)
}

fn unfinished(mistake: &Mistake) -> Option<Diagnostic> {
    let ended = mistake.found.is_none() && mistake.open.is_empty();
    let words = match mistake.keyword() {
        _ if mistake.expects(Rule::kw_else) && !mistake.found.is_some_and(|t| t.is_name()) => [
            "an `if` needs an `else`",
            "add `else VALUE`, or filter with `where`",
        ],
        "assert" if ended && mistake.expects(Rule::comma) => [
            "an `assert` needs a message",
            "write `assert CONDITION, \"what is wrong\"`",
        ],
        "param" if ended && mistake.expects(Rule::assign) => [
            "a param needs a default",
            "write `param n = 8`; `-D n=10` then replaces it",
        ],
        _ if ended && mistake.back(1) == "," => [
            "nothing follows this comma",
            "drop it: only brackets take a trailing comma",
        ],
        _ => return None,
    };
    advice(mistake, "syntax", words)
}

/// A call of something that is not a name, such as a method.
pub fn not_callable(reader: Reader, callee: &Expr, arguments: Span) -> Diagnostic {
    let ExprKind::Field(receiver, method) = &callee.kind else {
        return Diagnostic::error("not-a-function", "only a function's name can be called")
            .label(arguments, "these brackets make a call")
            .help("a `,` or an operator such as `*` may be missing before them");
    };
    let receiver = reader.source(receiver.span);
    let others = reader.source(arguments);
    let others = others[1..others.len() - 1].trim();
    let function = match method.text {
        "items" => "pairs",
        "strip" => "trim",
        "splitlines" => "lines",
        "split" if others.is_empty() => "words",
        "startswith" => "starts_with",
        "endswith" => "ends_with",
        "sort" => "sorted",
        "reverse" => "reversed",
        "length" | "size" => "len",
        same => same,
    };
    let help = match function {
        "append" | "push" => format!("a list never changes: write `{receiver} + [{others}]`"),
        "count" => format!("write `len([x for x in {receiver} where x == {others}])`"),
        "join" => format!("write `join({others}, {receiver})`"),
        _ if others.is_empty() => format!("write `{function}({receiver})`"),
        _ => format!("write `{function}({receiver}, {others})`"),
    };
    Diagnostic::error("foreign-syntax", "values have no methods")
        .label(method.span, "called as a method")
        .help(help)
}
