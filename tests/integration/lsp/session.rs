//! Starting, ending, bad messages and slow specs.

use lsp_server::Message;
use serde_json::{Value, json};

use super::client::{Client, apply};
use crate::run::Coverc;

const SLOW: &str = "\
let side = 2 * 4
let slow = len([a for a in 1..9000, b in 1..9000, c in 1..9000 where a + b + c == 0])
item row[1..side + slow]
";

#[test]
fn the_exit_code_says_whether_it_was_shut_down() {
    let mut client = Client::editing(SLOW);
    assert_eq!(
        client.request("shutdown", Value::Null).unwrap(),
        Value::Null
    );
    let late = client.request("textDocument/hover", json!({}));
    assert_eq!(late.unwrap_err().code, -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), Some(0));

    let mut client = Client::editing(SLOW);
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), Some(1));

    assert_eq!(Client::editing(SLOW).hang_up(), Some(0));
    Coverc::new().run(&["lsp"]).exits(0).prints("");
}

#[test]
fn bad_messages_get_errors_and_the_session_goes_on() {
    let early = Client::spawn(Coverc::new()).request("textDocument/hover", json!({}));
    assert_eq!(early.unwrap_err().code, -32002);

    let mut client = Client::editing("param n = 8");
    client.diagnostics("a.cover", &[]);
    client.send_bytes(b"Content-Length: 5\r\n\r\n{oops");
    let Message::Notification(reply) = client.receive() else {
        panic!("the reply has an id");
    };
    assert!(reply.params.to_string().contains("-32700"));

    client.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    let mut code = |method, params| client.request(method, params).unwrap_err().code;
    assert_eq!(code("no/such", json!({})), -32601);
    assert_eq!(code("initialize", json!({})), -32600);
    assert_eq!(code("textDocument/hover", json!([1])), -32602);
    assert_eq!(code("textDocument/rename", Value::Null), -32602);

    for (name, line) in [("closed.cover", 0), ("a.cover", u32::MAX)] {
        let at = json!({ "line": line, "character": u32::MAX });
        let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": at });
        assert!(
            client
                .request("textDocument/hover", params)
                .unwrap()
                .is_null()
        );
    }
    assert!(client.ask("hover", "|n =").is_object());
}

#[test]
fn a_slow_spec_is_answered_meanwhile_and_cancelled_by_an_edit() {
    let mut client = Client::editing(&format!("let early = missing\n{SLOW}"));
    client.diagnostics("a.cover", &["unknown-name", "unused-name"]);
    assert_eq!(
        client.ask("definition", "+ |slow")[0]["range"]["start"]["line"],
        2
    );
    assert!(client.ask("hover", "let |slow").is_object());
    client.write("b.cover", "item a[m]");
    client.diagnostics("b.cover", &["unknown-name"]);
    client.write("a.cover", "item a[1 // 0]");
    client.diagnostics("a.cover", &["division-by-zero"]);
}

#[test]
fn a_limit_is_no_error() {
    let mut client = Client::editing("item a[list(1..10 ** 10)]");
    assert_eq!(
        client.diagnostics("a.cover", &["too-large"])[0]["severity"],
        2
    );
}

#[test]
fn a_change_may_come_as_a_range() {
    let mut client = Client::editing("# 😀\r\nlet _a = \"😀\" + oops\r\n");
    let range = client.diagnostics("a.cover", &["unknown-name"])[0]["range"].clone();
    let document = json!({ "uri": client.uri("a.cover"), "version": 0 });
    let changes = json!([{ "range": range, "text": "\"\"" }]);
    let params = json!({ "textDocument": document, "contentChanges": changes });
    client.notify("textDocument/didChange", params);
    client.diagnostics("a.cover", &[]);
}

#[test]
fn formatting_keeps_the_line_ends_and_leaves_a_broken_spec() {
    let mut client = Client::start(Coverc::new());
    for (text, formatted) in [
        (
            "item a\r\nitem b,c\r\nitem d\r\n",
            "item a\r\nitem b, c\r\nitem d\r\n",
        ),
        (
            "\u{feff}item a\nlet é=\"😀\"",
            "\u{feff}item a\nlet é = \"😀\"\n",
        ),
        (
            "item a\r\r\nitem b\r\nitem c\r\n",
            "item a\r\nitem b\r\nitem c\r\n",
        ),
        ("item a\n\n\n", "item a\n"),
        ("item a\n", "item a\n"),
    ] {
        client.write("a.cover", text);
        assert_eq!(apply(text, &client.ask("formatting", "item")), formatted);
    }
    client.write("a.cover", "item a,b[");
    assert!(client.ask("formatting", "item").is_null());
}
