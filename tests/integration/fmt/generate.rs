//! Seeded specs that parse, and ways to mess up a spec's layout.

use fastrand::Rng;

const LONG_SYMBOLS: [&str; 8] = ["..<", "..", "**", "//", "==", "!=", "<=", ">="];

/// What each capital word may become. Deep down only the first is taken, which ends the recursion.
const PHRASES: [(&str, &str); 19] = [
    (
        "STATEMENT",
        "let NAME = EXPR | param NAME = EXPR | let NAME ( NAME , NAME ) = EXPR | import \"a\" \
         | assert EXPR , EXPR CLAUSES | mode repeat | goal min EXPR then max cost | picture hex \
         | item REF , REF at least EXPR at most EXPR CLAUSES | secondary item REF \
         | option REF CLAUSES { ENTRIES } MARKS | option CLAUSES { REF , REF REF } MARKS \
         | option REF cost EXPR | option { } | given REF , REF CLAUSES | forbid REF \
         | require EXPR CLAUSES | penalty EXPR CLAUSES | show EXPR at EXPR as note CLAUSES \
         | expect distinct solutions >= EXPR with NAME = EXPR | expect never REF",
    ),
    ("ENTRIES", "ENTRY | ENTRY \n ENTRIES | ENTRY , \n ENTRIES"),
    (
        "ENTRY",
        "REF | REF * EXPR CLAUSES | REF = EXPR | REF with NAME = EXPR , NAME = EXPR",
    ),
    (
        "MARKS",
        " | cost EXPR | draw EXPR at EXPR region EXPR CLAUSES draw EXPR at EXPR",
    ),
    ("REF", "NAME | NAME [ ELEMENTS ]"),
    (
        "CLAUSES",
        " | | for PATTERN in EXPR CLAUSES | where EXPR CLAUSES | with NAME = EXPR \
         | for NAME in EXPR , PATTERN in EXPR",
    ),
    ("PATTERN", "NAME | ( NAME , PATTERN )"),
    (
        "EXPR",
        "TERM | TERM | SUM | TEST | TEST and TEST or not TEST | if TEST then EXPR else EXPR",
    ),
    ("TEST", "SUM | SUM < SUM | SUM not in SUM | SUM in RANGE"),
    ("RANGE", "SUM .. SUM | SUM ..< SUM"),
    (
        "SUM",
        "TERM | TERM | TERM + SUM | TERM - SUM | TERM // TERM ** TERM",
    ),
    (
        "TERM",
        "ATOM | ATOM | ATOM | - TERM | ( EXPR ) | NAME ( ELEMENTS ) | REF . NAME | [ ELEMENTS ] \
         | [ ROWS ] | { PAIRS } | [ EXPR for NAME in EXPR CLAUSES ] | ( EXPR , ) | [ ]",
    ),
    (
        "ELEMENTS",
        "EXPR | EXPR , ELEMENTS | ATOM , ATOM , ELEMENTS",
    ),
    (
        "PAIRS",
        "ATOM : EXPR | ATOM : ATOM , PAIRS | ATOM : ATOM , \n PAIRS",
    ),
    ("ROWS", "ROW , \n ROW | ROW , \n ROW , \n ROWS"),
    ("ROW", "NUMBER , NUMBER | [ NUMBER , NUMBER ] | ATOM , ATOM"),
    (
        "ATOM",
        "NAME | NUMBER | none | \"#\" | \"東\\\"\t\" | \"\"\"\t\n\t#\n\n\"\"\"",
    ),
    ("NUMBER", "1 | 20 | 1_000 | 2.5 | - 3"),
    ("NAME", "a | xs | größe | a_name_that_is_rather_long"),
];

/// The tokens and comments of a text, each with the white space before it.
pub fn pieces(mut text: &str) -> Vec<(&str, &str)> {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(|letter| !" \t\r\n".contains(letter)) {
        let (space, rest) = text.split_at(start);
        let (piece, rest) = rest.split_at(piece_length(rest));
        pieces.push((space, piece.trim_end()));
        text = rest;
    }
    pieces
}

fn piece_length(text: &str) -> usize {
    let until = |end: &dyn Fn(char) -> bool| text.find(end).unwrap_or(text.len());
    if let Some(block) = text.strip_prefix("\"\"\"") {
        return block.find("\"\"\"").unwrap() + 6;
    }
    match text.as_bytes()[0] {
        b'#' => until(&|letter| letter == '\n'),
        b'"' => {
            let mut at = 1;
            while text.as_bytes()[at] != b'"' {
                at += 1 + usize::from(text.as_bytes()[at] == b'\\');
            }
            at + 1
        }
        first if first.is_ascii_punctuation() && first != b'_' => {
            let long = LONG_SYMBOLS.iter().find(|&long| text.starts_with(long));
            long.map_or(1, |long| long.len())
        }
        first => {
            let is_end = |letter: char| letter.is_ascii() && !is_in_word(letter);
            let whole = until(&is_end);
            match text.as_bytes()[whole..] {
                [b'.', b'0'..=b'9', ..] if first.is_ascii_digit() => {
                    whole + 1 + piece_length(&text[whole + 1..])
                }
                _ => whole,
            }
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A spec that parses, though it means nothing.
pub fn spec(rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..4 {
        expand("STATEMENT", rng.u32(3..12), rng, &mut text);
        text.push('\n');
    }
    text
}

fn expand(word: &str, depth: u32, rng: &mut Rng, text: &mut String) {
    let Some((_, phrases)) = PHRASES.iter().find(|(name, _)| *name == word) else {
        return text.extend([word, " "]);
    };
    let phrases = Vec::from_iter(phrases.split('|'));
    let is_leaf = ["ATOM", "NUMBER", "NAME"].contains(&word);
    let choices = if depth > 0 || is_leaf {
        phrases.len()
    } else {
        1
    };
    let words = phrases[rng.usize(..choices)].split(' ');
    for word in words.filter(|word| !word.is_empty()) {
        expand(word, depth.saturating_sub(1), rng, text);
    }
}

/// The same tokens with random white space and comments between them. A line end stays one, as the
/// grammar needs some.
pub fn scramble(text: &str, rng: &mut Rng) -> String {
    let (mess, breaks) = (rng.f32(), rng.f32().powi(3));
    let mut scrambled = String::new();
    for (number, (space, piece)) in pieces(text).into_iter().enumerate() {
        // In an entry, `, b = 1` goes on with a `with` only if it is on one line.
        let rest = &text[piece.as_ptr().addr() - text.as_ptr().addr()..];
        let is_bound = piece == "=" || rest[piece.len()..].trim_start().starts_with("= ");
        if space.contains('\n') || !is_bound && rng.f32() < breaks {
            let comment = format!("# {number} \"[ é\t ");
            for _ in 0..rng.usize(1..4) {
                let is_free = !scrambled.rsplit('\n').next().unwrap().contains('#');
                scrambled += rng.choice(["", " ", "    ", "\t"]).unwrap();
                scrambled += if is_free && rng.u8(..3) == 0 {
                    &comment
                } else {
                    ""
                };
                scrambled += "\n";
            }
        }
        let is_glued = |letter: char| is_in_word(letter) || letter == '"';
        let needs_space = scrambled.ends_with(is_glued) && piece.starts_with(is_glued);
        scrambled += match rng.f32() < mess {
            true if needs_space => rng.choice([" ", "  ", "\t"]).unwrap(),
            true => rng.choice(["", "", " ", "  ", "   ", "\t"]).unwrap(),
            false => space.rsplit('\n').next().unwrap(),
        };
        scrambled += piece;
    }
    scrambled
}
