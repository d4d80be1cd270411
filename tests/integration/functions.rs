//! What the functions on dates, reports, patterns and boards say to a mistake.

use crate::run::{Coverc, Output};

fn refuse(expression: &str, file: &str) -> Output {
    let spec = format!("let _ = {expression}");
    let coverc = Coverc::new().file("f.txt", file).file("s.cover", spec);
    coverc.run(&["compile", "s.cover"]).exits(2)
}

#[test]
fn a_mistake_in_a_call_gets_its_fix() {
    for (expression, fix) in [
        (
            "date(\"03/04/2027\")",
            "`date(text, \"dmy\")` is 2027-04-03",
        ),
        ("date(\"1/2/2027\", \"dym\")", "give \"dmy\", \"mdy\""),
        ("date(\"46470\")", "format the cell as a date"),
        ("iso(\"2027-03-04\")", "iso(date("),
        ("weekday(10 ** 15)", "years 1 to 9999"),
        ("replace(\"a\", \"\", \"b\")", "needs a text to look for"),
        ("junit(\"f.txt\")", "junit(load("),
        ("lcov(\"f.txt\")", "lcov(load("),
        ("gitmatch(\"a\", \"[z-a]\")", "is not a git pattern"),
        ("adjacent(box(2, 2), \"hexx\")", "did you mean \"hex\"?"),
        ("adjacent(box(2, 2, 2), \"tri\")", "lattice is flat"),
        ("adjacent(grid(\"ab\"))", "`cells(...)`"),
        ("neighbours(box(3, 3), (1, 1))", "give the position first"),
        ("neighbours((1, 1), box(3, 3, 3))", "has 2 parts"),
        ("neighbors((1, 1), box(3, 3))", "write `neighbours("),
        ("polyominoes(0)", "from 1 up"),
        ("polyominoes(4, \"hex\")", "write `polyhexes(n)`"),
        ("polycubes(4, \"filp\")", "did you mean \"flip\"?"),
        ("polyominoes(30)", "there are 369 shapes of 8 cells"),
        ("polyiamonds(10 ** 18)", "too-large"),
        (
            "placements([(0, 0)], box(2, 2, 2), \"tri\")",
            "need a flat board",
        ),
        ("connected([1, 2], [1, 2])", "a list of two nodes"),
        ("connected([1, 2], [(\"1\", \"2\")])", "kind-mismatch"),
    ] {
        refuse(expression, "").stderr_has(fix);
    }
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    for (function, file, place) in [
        (
            "junit",
            "<testsuite>\n<testcase name='a' time='1'/>\n",
            "1:1",
        ),
        ("junit", "<testsuite>\n<testcase name='a' ti", "2:1"),
        (
            "junit",
            "<testsuite>\n<testcase name='a' time='soon'/></testsuite>",
            "2:1",
        ),
        (
            "junit",
            "<testsuite>\n<testcase name='a' time='1,234'/></testsuite>",
            "2:1",
        ),
        ("junit", "<coverage/>", "1:1"),
        ("lcov", "TN:a\nSF:f\nDA:1,1\n", "2:1"),
        ("lcov", "SF:f\nDA:1\nend_of_record\n", "2:1"),
        ("lcov", "TN:a\nDA:1,1\n", "2:1"),
        ("lcov", "TN:\n", "1:1"),
        ("date", "31 June 2027", "1:1"),
    ] {
        refuse(&format!("{function}(load(\"f.txt\"))"), file)
            .stderr_has(&format!("[f.txt:{place}]"));
    }
}

#[test]
fn a_result_past_the_limits_is_refused() {
    let long = "join([\"a\" for _ in 1..100_000], \"\")";
    refuse(&format!("replace({long}, \"a\", {long})"), "").stderr_has("too-large");
}
