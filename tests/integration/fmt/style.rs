//! The layout, rule by rule.

use super::format;

/// Each text starts with a line end, which is not part of it.
#[track_caller]
fn assert_formats(typed: &str, expected: &str) {
    assert_eq!(format(typed), expected[1..]);
    assert_eq!(format(expected), expected[1..]);
}

#[track_caller]
fn assert_kept(text: &str) {
    assert_formats(text, text);
}

#[test]
fn tokens_are_spaced() {
    assert_formats(
        "
let\tf( a,b )=if a>b then-a else not(a)and b not   in{ 1 :[ ] } . x
item a [ 1 .. n-1 ] , b[0..<2 *n]at least 1
option{a,b*2 c=(1,)}cost 2**k
option e { }",
        "
let f(a, b) = if a > b then -a else not (a) and b not in {1: []}.x
item a[1..n-1], b[0..<2 * n] at least 1
option { a, b * 2 c = (1,) } cost 2 ** k
option e {}
",
    );
}

#[test]
fn blank_lines_are_kept_one_at_a_time() {
    assert_formats(
        "\n\n  item a  \n\n\n\nlet b = [\n\n1,\n\n\n2\n\n]\nrequire a\n\nor b\n\n\n",
        "\nitem a\n\nlet b = [\n  1,\n\n  2\n]\nrequire a\n  or b\n",
    );
    assert_eq!(format(" \n\n"), "");
    assert_eq!(format("#only  "), "#only\n");
}

#[test]
fn the_authors_breaks_are_kept_and_tidied() {
    assert_formats(
        "
let
a
= f(1
, 2) +
3
option x for a in b
{ y
z with p = 1, q = 2,
r = 3 }
    cost 1
option x for a in b
where a {
y }",
        "
let a = f(
  1,
  2
)
  + 3
option x for a in b {
  y
  z with p = 1, q = 2,
  r = 3
} cost 1
option x for a in b
  where a
{
  y
}
",
    );
}

#[test]
fn comments_stay_where_they_are() {
    assert_formats(
        "
   # head
param n = 8 # size
            # goes on
let a = [ # first
1 # one
, 2 + # two
3

      # last
]
let b = a not # why
in c
#tail",
        "
# head
param n = 8  # size
             # goes on
let a = [  # first
  1,  # one
  2  # two
    + 3

  # last
]
let b = a not  # why
  in c
#tail
",
    );
}

#[test]
fn strings_are_not_touched() {
    assert_kept(
        "\nlet g = grid(\"\"\"  \n\t1  2 # 3 \n\n\n      4\n    \"\"\")\nlet e\u{301} = \"e\u{301}  \"  # \u{2126}\n",
    );
}

#[test]
fn a_draw_that_is_warned_of_stays_unindented() {
    assert_kept("\noption a {\n  b\n}\ndraw 1 at p\n");
}

#[test]
fn tables_stay_lined_up() {
    assert_kept(
        r#"
let pieces = {
  "bar": "oooo",   "東": [1, 2], "x": 1,
  "arch": ".oo/o", "bee": [],    "y": 2,
}
let sums = [
    1, -20,
  # Numbers may be flush right.
  100,   3,
]

param a  = 1   # one
let both = 22  # two
option one   { a }
option three { b }
"#,
    );
}

#[test]
fn a_new_row_lines_a_table_up_again_and_stray_spaces_do_not() {
    assert_formats(
        "\nlet a   = 1\nlet bcd = 2\nlet efghi = 3\n\nlet j    = 4\nlet kl  = 5",
        "\nlet a     = 1\nlet bcd   = 2\nlet efghi = 3\n\nlet j = 4\nlet kl = 5\n",
    );
    assert_formats("\nlet ab=1\nlet a = 2", "\nlet ab = 1\nlet a = 2\n");
}

#[test]
fn long_lines_are_wrapped_at_their_outermost_seams() {
    let typed = [
        format!("let numbers = [{}]", "1000, ".repeat(30)),
        format!(
            "let rows = unique([{}])",
            r#"{"name": "Ada", "level": "senior", "hours": 37.5}, "#.repeat(3)
        ),
        format!(
            "let choice = {}0",
            "if the_first_thing > the_second_thing then 1 else ".repeat(3)
        ),
        format!(
            "let all = [f(x) {}]",
            "for x in a_long_list_of_things where x > the_least ".repeat(3)
        ),
        format!(
            "require a[x] or b[x] {}",
            "for x in a_long_list_of_things where x > the_least ".repeat(2)
        ),
        format!(
            "require {}z",
            "first_condition[x] and second_condition[x] or ".repeat(3)
        ),
        format!("require sum({}) <= 3", "weight_of_the_thing[x], ".repeat(6)),
        format!(
            "option put[x] {}{{ a[x] }} cost 1 draw x at p",
            "for x in a_long_list_of_things ".repeat(4)
        ),
        format!("let text = f(x) + \"{}\"", "long ".repeat(25)),
    ];
    insta::assert_snapshot!("wrapped", format(&typed.join("\n")));
}
