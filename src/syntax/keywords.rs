//! What each keyword is for, in a line.

pub struct Keyword {
    pub word: &'static str,
    pub form: &'static str,
    pub help: &'static str,
}

macro_rules! table {
    ($($word:literal $form:literal $help:literal;)*) => {
        &[$(Keyword { word: $word, form: $form, help: $help }),*]
    };
}

/// Words such as `hex` or `line` are left out. They only ever follow one of these.
static ALL: &[Keyword] = table! {
    "param" "param NAME = EXPR" "A value that the caller may replace.";
    "let" "let NAME = EXPR" "A constant, or with `NAME(A, B)` a function.";
    "import" "import \"FILE\"" "That file's own `let`s.";
    "assert" "assert EXPR, MESSAGE" "A compile error wherever EXPR is false.";
    "mode" "mode exact | repeat" "Whether an item with no bounds is covered exactly once, or at least once.";
    "goal" "goal any | irredundant | min EXPR | max EXPR" "Which covers are solutions.";
    "item" "item REF, ..." "Items, which the chosen options must cover.";
    "primary" "primary item REF, ..." "Items that must be covered, as they are by default.";
    "secondary" "secondary item REF, ..." "Items that at most one chosen option uses, or any number with one colour.";
    "option" "option REF CLAUSES { ENTRY ... }" "An option for each binding. With no braces it is a switch.";
    "given" "given REF, ..." "Options that every cover holds.";
    "forbid" "forbid REF, ..." "Options that no cover holds.";
    "require" "require CONDITION" "A rule that holds in every cover.";
    "penalty" "penalty NUMBER" "Adds to a cover's cost. A negative one is a reward.";
    "show" "show VALUE at POSITION" "A mark that is worked out from the solution.";
    "picture" "picture square | hex | tri" "The shape in which positions are drawn.";
    "expect" "expect CLAIM" "A claim for `coverc check` to judge.";
    "solvable" "expect solvable" "There is a solution.";
    "unsolvable" "expect unsolvable" "There is no solution.";
    "unique" "expect unique" "There is exactly one solution.";
    "solutions" "expect solutions == N" "How many solutions there are. Any comparison will do.";
    "distinct" "expect distinct solutions == N" "How many solutions there are, up to symmetry.";
    "always" "expect always REF, ..." "Every solution holds these options.";
    "never" "expect never REF, ..." "No solution holds any of these options.";
    "covers" "expect covers REF, ..." "Just these options are a cover, whatever the goal.";
    "for" "for PATTERN in LIST, ..." "Once for each element.";
    "where" "where CONDITION" "Keeps the bindings for which it is true.";
    "with" "with NAME = EXPR, ..." "Names a value. In a claim, it replaces a param.";
    "in" "VALUE in LIST" "Whether a list, a tuple or a map's keys hold the value.";
    "and" "A and B" "Whether both are true.";
    "or" "A or B" "Whether either is true.";
    "not" "not CONDITION" "Whether it is false.";
    "if" "if CONDITION then A else B" "One value or the other.";
    "then" "if CONDITION then A else B" "The value if the condition is true. In a goal, the next rank.";
    "else" "if CONDITION then A else B" "The value if the condition is false.";
    "true" "true" "A boolean.";
    "false" "false" "A boolean.";
    "none" "none" "No value.";
    "exactly" "exactly N" "How often each item is covered.";
    "at" "at least N | at most N | at POSITION" "A bound of an item, or the position of a mark.";
    "least" "at least N" "The fewest times that each item is covered.";
    "most" "at most N" "The most times that each item is covered. It allows zero.";
    "cost" "cost EXPR" "What an option costs. In a goal or a claim, the cover's costs and penalties.";
    "draw" "draw VALUE at POSITION" "A mark that is drawn when the option is chosen.";
    "as" "as note | shade | line | field" "How a mark is drawn.";
    "region" "region EXPR" "The region that a mark's position belongs to.";
};

pub fn keyword(word: &str) -> Option<&'static Keyword> {
    ALL.iter().find(|keyword| keyword.word == word)
}

#[cfg(test)]
mod tests {
    use super::super::tokens::{RESERVED_WORDS, STATEMENT_WORDS};

    #[test]
    fn every_statement_and_reserved_word_has_help() {
        for word in STATEMENT_WORDS.into_iter().chain(RESERVED_WORDS) {
            assert!(super::keyword(word).is_some(), "{word}");
        }
    }
}
