//! Hovers, definitions, references, renames and completions over the protocol.

use serde_json::{Value, json};

use super::client::{Client, apply, covered, position};
use crate::run::Coverc;

const QUEENS: &str = "\
param n = 4\r
# The <b>rows</b>.\r
let lines = [k for k in 1..n]\r
let many = list(1..100000)\r
item row[lines], col[lines]\r
option queen[r, c] for r in lines, c in lines { row[r], col[c] } draw \"♛😀\" at (r, c)\r
require len(many) > count(queen[1, _])\r
";

fn each(list: &Value, key: &str) -> Vec<Value> {
    Vec::from_iter(list.as_array().unwrap().iter().map(|it| it[key].clone()))
}

#[test]
fn a_hover_gives_the_value_the_size_or_the_help() {
    let mut client = Client::editing(QUEENS);
    client.diagnostics("a.cover", &[]);
    for (needle, expected) in [
        (
            "count(|queen",
            "16 options:\n\n```cover\nqueen[1, 1], queen[1, 2], …, queen[4, 4]",
        ),
        ("|col[c]", "4 items"),
        (
            "row[li|nes]",
            "The \\<b>rows\\</b>.\n\na list of 4 elements:\n\n```cover\n[1, 2, 3, 4]",
        ),
        ("len(many|)", "100,000 elements"),
        ("|count", "```cover\ncount(conditions)\n```\n\nHow many"),
        ("|require", "holds in every cover"),
        ("at (|r, c)", "```cover\nr in lines\n```"),
    ] {
        // On a busy machine the values may come after the first diagnostics.
        let hovers = (0..50).map(|_| client.ask("hover", needle)["contents"]["value"].take());
        let mut texts = hovers.map(|hover| hover.as_str().unwrap().to_owned());
        let text = texts.find(|text| text.contains(expected)).expect(needle);
        assert!(text.len() < 600, "{text}");
    }
}

#[test]
fn definitions_references_and_symbols() {
    let mut client = Client::editing(QUEENS);
    let found = client.ask("definition", "at (r, |c)");
    assert_eq!(found[0]["range"]["start"], position(QUEENS, "|c in lines"));
    let uses = client.ask("references", "at (|r, c)");
    let texts = Vec::from_iter(each(&uses, "range").iter().map(|it| covered(QUEENS, it)));
    assert_eq!(texts, ["r"; 4]);
    let context = json!({ "context": { "includeDeclaration": false } });
    let uses = client.ask_with("references", "a.cover", "let |lines", context);
    assert_eq!(each(&uses.unwrap(), "uri").len(), 4);
    assert_eq!(
        each(&client.ask("documentHighlight", "|row[r]"), "kind"),
        [3, 2]
    );
    let names = each(&client.ask("documentSymbol", "param"), "name");
    assert_eq!(names, ["n", "lines", "many", "row", "col", "queen"]);
}

#[test]
fn a_rename_reaches_every_spec_that_imports_the_name() {
    let library = "let größe = 3\nassert größe > 0, \"größe\"\n";
    let closed = "\u{feff}import \"../lib.cover\"\r\nitem b[\"😀\", gro\u{308}ße]\r\n";
    let open = "import \"lib.cover\"\nitem a[1..größe]  # größe\n";
    let project = Coverc::new()
        .file("lib.cover", library)
        .file("sub/B.COVER", closed);
    let mut client = Client::start(project.file("unrelated.cover", library));
    client.write("a.cover", open);
    for needle in ["..|größe", "\"lib|.cover"] {
        assert_eq!(
            client.ask("definition", needle)[0]["uri"],
            client.uri("lib.cover")
        );
    }
    assert_eq!(
        covered(open, &client.ask("prepareRename", "..größe|")),
        "größe"
    );

    let edit = client.ask_with("rename", "a.cover", "..|größe", json!({ "newName": "n" }));
    let changes = edit.unwrap()["changes"].take();
    assert_eq!(changes.as_object().unwrap().len(), 3);
    let renamed = |name, text| apply(text, &changes[client.uri(name)]);
    assert_eq!(renamed("a.cover", open), open.replacen("größe", "n", 1));
    assert_eq!(
        renamed("lib.cover", library),
        library.replacen("größe", "n", 2)
    );
    assert_eq!(
        renamed("sub/B.COVER", closed),
        closed.replace("gro\u{308}ße", "n")
    );

    let refusal = client.ask_with("rename", "a.cover", "..|größe", json!({ "newName": "for" }));
    assert_eq!(refusal.unwrap_err().message, "`for` is a keyword");
}

#[test]
fn completion_and_signatures_work_in_a_half_typed_statement() {
    let mut client = Client::editing(&format!("{QUEENS}require any(x for (x, y) in zip(lines, "));
    let labels = each(&client.ask("completion", "zip(lines, |")["items"], "label");
    assert_eq!(labels[..6], ["y", "x", "n", "lines", "many", "queen"]);
    assert!(labels.contains(&"sum".into()) && labels.contains(&"if".into()));
    let help = client.ask("signatureHelp", "zip(lines, |");
    assert_eq!(help["signatures"][0]["label"], "zip(list, list, ...)");
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(
        client.ask("definition", "zip(|lines")[0]["range"]["start"]["line"],
        2
    );
}
