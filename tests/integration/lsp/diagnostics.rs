//! Diagnostics and their quick fixes.

use serde_json::json;

use super::client::{Client, apply, covered};
use crate::run::Coverc;

#[test]
fn places_are_right_in_any_text_and_under_any_uri() {
    let mut client = Client::start(Coverc::new());
    let line = "let _x = [\"😀 e\u{301}\u{2126}\", cafe\u{301}, \"\u{958}\"]";
    for (name, text) in [
        ("a.cover", line.to_owned()),
        ("no such/folder é.cover", format!("# 😀\r\n\r\n{line}\r\n")),
        ("untitled:Untitled-1", format!("\u{feff}{line}")),
    ] {
        client.write(name, &text);
        let found = client.diagnostics(name, &["unknown-name"]);
        assert_eq!(covered(&text, &found[0]["range"]), "cafe\u{301}");
        client.close(name);
        client.diagnostics(name, &[]);
    }
}

#[test]
fn other_statements_are_checked_while_one_is_broken() {
    let text = "\
param n = 4 +
let idle = 1
let twice = 1
let twice = 2
item row[1..n]
item col[1..3]
option put[k] for k in 1..3 { col[k + 1] }
option half { row[
option other { nowhere }
expect unique with n = 3
";
    let mut client = Client::editing(text);
    let codes = [
        "syntax",
        "declared-twice",
        "unknown-item",
        "unclosed-bracket",
        "unknown-item",
        "unused-name",
        "unused-name",
    ];
    let found = client.diagnostics("a.cover", &codes);
    let related = &found[1]["relatedInformation"][0];
    assert_eq!(related["message"], "first here");
    assert_eq!(related["location"]["range"]["start"]["line"], 2);
    assert!(
        found[2]["message"]
            .as_str()
            .unwrap()
            .contains("help: 4 is outside 1..3")
    );
    assert_eq!(
        (&found[4]["severity"], &found[5]["severity"]),
        (&json!(1), &json!(2))
    );
}

#[test]
fn a_mistake_in_data_is_shown_there_until_it_is_mended() {
    let (name, wrong) = ("the é/staff.csv", "name,day\r\n😀,mondya\r\n");
    let mut client = Client::start(Coverc::new().file(name, wrong));
    let spec = "item on[\"monday\"]\noption { on[row.day] for row in load(\"the é/staff.csv\") }";
    client.write("a.cover", spec);
    let found = client.diagnostics(name, &["unknown-item"]);
    assert_eq!(covered(wrong, &found[0]["range"]), "mondya");

    let fixes = client.ask("codeAction", "on[row");
    let mended = apply(wrong, &fixes[0]["edit"]["changes"][client.uri(name)]);
    assert_eq!(mended, "name,day\r\n😀,monday\r\n");

    // An unsaved buffer wins over the disk, until it is closed.
    client.write(name, &mended);
    client.diagnostics(name, &[]);
    client.diagnostics("a.cover", &[]);
    client.close(name);
    client.diagnostics("a.cover", &["unknown-item"]);

    std::fs::write(client.project.path(name), "name,day\nAnn,monday\n").unwrap();
    client.diagnostics("a.cover", &[]);
    client.diagnostics(name, &[]);
}

#[test]
fn an_import_is_followed_as_it_appears_and_changes() {
    let mut client = Client::editing("import \"lib/parts.cover\"\nitem a[1..size]");
    client.diagnostics("a.cover", &["missing-file"]);
    client.write("lib/parts.cover", "let size = 3 +");
    client.diagnostics("lib/parts.cover", &["syntax"]);
    let found = client.diagnostics("a.cover", &["syntax"]);
    assert_eq!(
        found[0]["range"]["start"],
        json!({ "line": 0, "character": 7 })
    );
    client.write("lib/parts.cover", "let size = 3");
    client.diagnostics("lib/parts.cover", &[]);
    client.diagnostics("a.cover", &[]);
}

#[test]
fn each_did_you_mean_is_a_quick_fix() {
    let mut client = Client::start(Coverc::new().file("staff.csv", "name\nAnn\n"));
    for (text, typed, meant, code) in [
        (
            "let digits = 1\nitem a[(digts)]",
            "digts",
            "digits",
            "unknown-name",
        ),
        ("let _a = True", "True", "true", "unknown-name"),
        ("let _a = sortd([])", "sortd", "sorted", "unknown-function"),
        ("let _a = length([])", "length", "len", "unknown-function"),
        ("item cell\noption { clel }", "clel", "cell", "unknown-item"),
        ("item a\noptoin { a }", "optoin", "option", "syntax"),
        ("item a\nexpect uniqe", "uniqe", "unique", "syntax"),
        (
            "param size = 1\nexpect unique with szie = 2",
            "szie",
            "size",
            "unknown-param",
        ),
        ("let _a = {\"name\": 1}.nmae", "nmae", "name", "missing-key"),
        (
            "let _a = load(\"./staf.csv\")",
            "staf.",
            "staff.",
            "missing-file",
        ),
        (
            "let _a = polyominoes(2, \"filp\")",
            "filp",
            "flip",
            "bad-board",
        ),
    ] {
        client.write("a.cover", text);
        client.diagnostics("a.cover", &[code]);
        let fixes = client.ask("codeAction", typed);
        let edits = &fixes[0]["edit"]["changes"][client.uri("a.cover")];
        assert_eq!(apply(text, edits), text.replace(typed, meant));
    }
}
