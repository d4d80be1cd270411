//! Says in words what the grammar could have taken.

use super::Rule;

/// The spelling of a keyword's rule.
pub fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

/// Whether an expression could start here.
pub fn wants_value(rules: &[Rule]) -> bool {
    rules.contains(&Rule::expr) || rules.contains(&Rule::number)
}

/// What could only lengthen a finished expression is left out, since it is rarely what is missing.
fn phrase(rule: Rule, after_value: bool) -> Option<String> {
    let text = match rule {
        Rule::open_paren | Rule::open_bracket if after_value => return None,
        Rule::name | Rule::word | Rule::reference | Rule::parameters => "a name",
        Rule::rank => "`min`, `max`",
        Rule::entry => "an item",
        Rule::pattern | Rule::generator => "a name or a pattern such as `(r, c)`",
        Rule::generator_ahead => "`NAME in LIST`",
        Rule::binding => "`NAME = VALUE`",
        Rule::string => "a string in double quotes",
        Rule::comparison => "a comparison such as `==`",
        Rule::next_statement => "a new line",
        Rule::EOI => "nothing more",
        Rule::assign => "`=`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::star => "`*`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::open_bracket => "`[`",
        Rule::close_bracket => "`]`",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        _ => return keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(text.to_owned())
}

/// Such as "`,` or `]`".
pub fn describe(rules: &[Rule]) -> String {
    let mut phrases = Vec::new();
    let starts_value = wants_value(rules);
    if starts_value {
        phrases.push("a value".to_owned());
    }
    for &rule in rules {
        let closes = matches!(
            rule,
            Rule::close_paren | Rule::close_bracket | Rule::close_brace
        );
        if let Some(phrase) = phrase(rule, rules.contains(&Rule::infix))
            && (closes || !starts_value)
            && !phrases.contains(&phrase)
        {
            phrases.push(phrase);
        }
    }
    match &phrases[..] {
        [] => "something else".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}
