//! The reports that CI systems read, with names that try to break them.

use crate::run::{Coverc, Output};

const HOSTILE: &str = "item a[\"]]><&\\\"\\n::error::x %0A \u{1b}[2J ##[group]\"]\nlet idle = 1\nexpect solvable\nexpect unsolvable\nexpect unsolvable\n";

fn report(format: &str) -> Output {
    let output = Coverc::new()
        .file("a, b.cover", HOSTILE)
        .file("broken.cover", "item")
        .run(&["check", ".", "--format", format])
        .exits(2);
    assert!(!output.stdout.contains('\u{1b}'));
    output
}

#[test]
fn junit_is_xml_with_a_name_for_each_case() {
    let text = report("junit").stdout;
    let document = roxmltree::Document::parse(&text).unwrap();
    let named = |tag| Vec::from_iter(document.descendants().filter(|node| node.has_tag_name(tag)));
    let names = std::collections::BTreeSet::from_iter(
        named("testcase")
            .iter()
            .map(|case| case.attribute("name").unwrap()),
    );
    assert_eq!(
        (names.len(), named("failure").len(), named("error").len()),
        (4, 1, 1)
    );
    assert_eq!(document.root_element().attribute("tests"), Some("4"));
    assert!(named("failure")[0].text().unwrap().contains("]]><&"));
    assert!(
        named("failure")[0]
            .attribute("message")
            .unwrap()
            .contains("no option covers")
    );
}

#[test]
fn sarif_has_its_required_fields() {
    let log = report("sarif").json();
    let run = &log["runs"][0];
    assert_eq!(
        (&log["version"], &run["columnKind"]),
        (&"2.1.0".into(), &"unicodeCodePoints".into())
    );
    let results = run["results"].as_array().unwrap();
    assert_eq!(results.len(), 3);
    for result in results {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(
            [
                &rule["shortDescription"],
                &rule["fullDescription"],
                &rule["help"],
                &result["message"]
            ]
            .iter()
            .all(|part| part["text"].is_string())
        );
        assert!(
            result["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64() >= Some(1)
        );
    }
    assert_eq!(
        results[1]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2C%20b.cover"
    );
}

#[test]
fn annotations_are_one_line_each_with_the_worst_first() {
    let text = report("github").stdout;
    let starts = Vec::from_iter(text.lines().map(|line| {
        line.split(",line=")
            .next()
            .unwrap()
            .split('.')
            .next()
            .unwrap()
    }));
    assert_eq!(
        starts,
        [
            "::error file=broken",
            "::error file=a%2C b",
            "::warning file=a%2C b",
            "check result: FAILED"
        ]
    );
    assert!(text.contains("%250A") && !text.contains("##["), "{text}");
}

#[test]
fn json_has_a_result_for_each_claim() {
    let report = report("json").json();
    let statuses = Vec::from_iter(
        report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["status"].as_str().unwrap()),
    );
    assert_eq!(statuses, ["failed", "passed", "passed", "error"]);
    assert_eq!(report["warnings"][0]["code"], "unused-name");
}

#[test]
fn paths_are_plain_and_start_from_the_working_directory() {
    let coverc = Coverc::new()
        .file("specs/s.cover", "let _ = load(\"../data/d.json\")")
        .file("data/d.json", "[1,");
    let whole = coverc.path("specs/s.cover");
    for spec in ["./specs/s.cover", whole.to_str().unwrap()] {
        let check = |format| coverc.run(&["check", spec, "--format", format]).exits(2);
        check("github").stdout_has("::error file=data/d.json,");
        check("sarif").stdout_has("\"uri\": \"data/d.json\"");
    }
}

#[test]
fn sarif_is_capped_with_the_failures_kept_and_says_so() {
    let idle = String::from_iter((0..25_010).map(|k| format!("let idle{k} = 1\n")));
    let coverc = Coverc::new().stdin(format!("item a\noption o {{ a }}\n{idle}expect unsolvable"));
    let log = coverc
        .run(&["check", "-", "--format", "sarif"])
        .exits(1)
        .json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert_eq!(results[0]["ruleId"], "failed-claim");
    let last = results[24_999]["message"]["text"].as_str().unwrap();
    assert!(last.contains("12 more are left out"), "{last}");
}

#[cfg(unix)]
#[test]
fn the_action_splits_paths_and_flags_as_people_write_them() {
    let action = std::fs::read_to_string(crate::run::repo_path("action.yml")).unwrap();
    let (_, script) = action.rsplit_once("run: |\n").unwrap();
    let script = format!("coverc() {{ shift 3; printf '%s|' \"$@\"; }}\n{script}");
    let folder = Coverc::new()
        .file("specs/a.cover", "")
        .file("specs/b c.cover", "")
        .file("my docs/d.md", "");
    for (paths, args, expected) in [
        ("specs docs\n", "", "--|specs|docs|"),
        (
            "specs/*.cover no*",
            "",
            "--|specs/a.cover|specs/b c.cover|no*|",
        ),
        ("my docs\n\nspecs\n", "", "--|my docs|specs|"),
        ("'my docs' $(false)", "", "--|my docs|$(false)|"),
        (
            ".",
            "-D who=\"Ann Lee\"\n-D 'x=*' $HOME",
            "-D|who=Ann Lee|-D|x=*|$HOME|--|.|",
        ),
        (".", "-D who=O'Neil", "-D|who=O'Neil|--|.|"),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-eo", "pipefail", "-c", &script])
            .current_dir(folder.path("."));
        let output = bash
            .env("COVERC_PATHS", paths)
            .env("COVERC_ARGS", args)
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            expected,
            "{output:?}"
        );
    }
}
