//! Data files as people save them.

use crate::run::{Coverc, Output, repo_path};

fn load(name: &str, content: impl AsRef<[u8]>) -> Output {
    let spec = format!(
        "let rows = [(p.name, number(p.rate)) for p in load(\"{name}\")]\nassert rows == [(\"Zoë\", 30.5), (\"B, jr\", 1234)], str(rows)"
    );
    Coverc::new()
        .file(name, content)
        .file("s.cover", spec)
        .run(&["compile", "s.cover"])
}

#[test]
fn every_ordinary_form_gives_the_same_rows() {
    let clean = "name,rate\nZoë,30.5\n\"B, jr\",1234\n";
    let wide: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    load("d.csv", wide).exits(0);
    load("d.csv", b"name,rate\r\nZo\xEB,30.5\r\n\"B, jr\",1234").exits(0);
    load(
        "d.xlsx",
        std::fs::read(repo_path("tests/fixtures/staff.xlsx")).unwrap(),
    )
    .exits(0);
    for (name, text) in [
        ("d.csv", clean),
        (
            "d.csv",
            "\u{feff}Name , Rate,,\nZoe\u{308} , 30.5,,\n,,,\n\"B, jr\",\"1,234\",,\n",
        ),
        ("d.csv", "sep=;\nname;rate\nZoë;30,5\nB, jr;1.234\n"),
        (
            "d.csv",
            "Staff list;;\n\nname;rate;note\nZoë;30,50;\"two\nlines\"\nB, jr;1 234;x\n",
        ),
        ("d.tsv", "name\trate\nZoë\t30.5\nB, jr\t1234\n"),
        (
            "d.jsonl",
            "{\"name\": \"Zo\\u00eb\", \"rate\": 30.5}\n\n{\"name\": \"B, jr\", \"rate\": 1234}\n",
        ),
        (
            "d.yaml",
            "- {name: Zoë, rate: 30.5}\n- name: B, jr\n  rate: 1234\n",
        ),
    ] {
        load(name, text).exits(0);
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_shown_at_its_cell() {
    load("d.csv", "name;rate\nA;12\nB;1,234\n")
        .exits(2)
        .stderr_has("could be 1234 or 1.234")
        .stderr_has("[d.csv:3:3]");
    load("d.csv", "name,rate\nA,twelve\n")
        .exits(2)
        .stderr_has("not-a-number")
        .stderr_has("[d.csv:2:3]");
    load("d.csv", "name,rate\nA,12\nB,13\nC,12,5\n")
        .exits(2)
        .stderr_has("[d.csv:4:6]");
    load("d.json", "[{\"name\": \"A\",\n \"name\": 1}]")
        .exits(2)
        .stderr_has("repeated-key")
        .stderr_has("[d.json:2:");
}

#[test]
fn a_yaml_version_number_draws_a_warning() {
    load(
        "d.yaml",
        "- {name: Zoë, rate: 30.50}\n- {name: 'B, jr', rate: 1234}\n",
    )
    .exits(0)
    .stderr_has("yaml-number");
}
