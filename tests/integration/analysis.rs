//! What the library tells an editor.

use coverc::{Example, MemoryFiles, Outline, Position, Settings, Severity, Spec, Stop, SymbolKind};

/// The outline of a text of ASCII, and the position that its `|` marks.
fn outline(marked: &str) -> (Outline, Position) {
    let (before, _) = marked.split_once('|').unwrap_or_default();
    let at = Position {
        line: before.matches('\n').count(),
        column: before.rsplit('\n').next().unwrap().len(),
    };
    let spec = Spec::from_text(marked.replace('|', ""));
    (spec.outline(&Settings::new()).unwrap(), at)
}

fn rename(marked: &str, name: &str) -> Result<String, String> {
    let (outline, at) = outline(marked);
    let edits = outline.rename(at, name, &[], &Settings::new());
    let mut lines = Vec::from_iter(marked.replace('|', "").lines().map(String::from));
    for edit in edits.map_err(|error| error.to_string())?.iter().rev() {
        let (start, end) = (edit.place.start, edit.place.end);
        lines[start.line].replace_range(start.column..end.column, &edit.text);
    }
    Ok(lines.join("\n"))
}

#[test]
fn a_rename_takes_every_use_and_nothing_else() {
    // Each `@` is the name that is renamed. Any `n` is another.
    for text in [
        "param |@ = 8\nitem n[1..(@)]\nexpect solutions == @ with @ = @ + 1  # n",
        "let |@ = {\"n\": 1}\nlet f(n) = n + 1\nlet g = [n for n in @ where n == n.n] + [@.n]",
        "let n = 1\nlet g = [|@ for @ in 1..n with k = @]",
        "let |@(x) = x\nlet g = [@(n) for n in 1..2]",
        "item |@[1]\nitem @[2]\noption n { @[1], @[2] }\ngiven n",
        "item n\noption @[k] for k in 1..2 { n }\nforbid @[_]\nrequire (|@)[1]\nexpect never @[1]",
        "item a[1..2]\noption {\n  a[@] for |@ in [1]\n  a[n] for n in [2]\n}",
        "let |@ = 1\nlet broken = (\nlet m = @",
        "let g = [@ for |@ in 1..2]\nlet broken = [n + for n in",
    ] {
        assert_eq!(
            rename(&text.replace('@', "n"), "new"),
            Ok(text.replace('|', "").replace('@', "new"))
        );
    }
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    for (text, name, reason) in [
        ("let |a = 1", "item", "is a keyword"),
        ("let |a = 1", "sum", "is a built-in"),
        ("let |a = 1", "2 b", "is not a name"),
        ("let |a = 1", "", "is not a name"),
        ("let a = |len([])", "b", "is a built-in"),
        ("|let a = 1", "b", "is a keyword"),
        ("let |a = 1\nlet b = 2", "b", "would clash"),
        (
            "let |a = 1\nlet c = [a + b for b in 1..2]",
            "b",
            "would clash",
        ),
        (
            "let a = 1\nlet c = [a + |b for b in 1..2]",
            "a",
            "would clash",
        ),
        ("let f(|a, b) = 1", "b", "would clash"),
        ("item |a, b", "b", "would clash"),
        (
            "let |a = 1\nitem x[a]\noption b\nrequire b",
            "b",
            "would clash",
        ),
        (
            "let |a = 1\nlet b = a +",
            "c",
            "mend the statement at <spec>:2:1",
        ),
        (
            "item a\noption x[k] for |k in 1..2 { a }\n  cots k",
            "c",
            "mend the statement at <spec>:3:3",
        ),
    ] {
        let refusal = rename(text, name).expect_err(text);
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn completions_fit_their_place() {
    let above = "param n = 2\nlet f(x) = x\nitem cell\noption put { cell }\n";
    for (text, names, keyword) in [
        ("let g(a, b) = |", "b a n f put", "if"),
        ("let g = [k for k in 1..n] + |", "n f put", "not"),
        ("let g = [k| for k in 1..n]", "k n f put", "true"),
        (
            "option o for r in 1..n with s = r { cell[|",
            "s r n f put",
            "if",
        ),
        (
            "option o {\n  cell[k] for k in 1..n\n  cell[|]\n}",
            "n f put",
            "if",
        ),
        ("option o { cell, c| }", "cell", ""),
        ("option o { cell } |", "n f put", "cost"),
        ("option o for k in cost { c|", "cell", ""),
        ("expect unique |", "n f put", "with"),
        ("given |", "put", ""),
        ("expect never put, |", "put", ""),
        ("expect unique with |", "n", ""),
        ("expect |", "", "unique"),
        ("mode |", "", "repeat"),
        ("req|", "", "require"),
        ("let g = 1\n|", "n f put g", "require"),
        ("let |", "", ""),
        ("let g = \"a |", "", ""),
        ("let g = 1  # so |", "", ""),
        ("let g = n.|", "", ""),
    ] {
        let (outline, at) = outline(&format!("{above}{text}\nlet below = 1"));
        let all = outline.completions(at);
        let of = |test: fn(SymbolKind) -> bool| {
            Vec::from_iter(all.iter().filter(|it| test(it.kind)).map(|it| &*it.name))
        };
        let own = of(|kind| !matches!(kind, SymbolKind::Builtin | SymbolKind::Keyword));
        assert_eq!(own.join(" "), names, "{text}");
        let keywords = of(|kind| kind == SymbolKind::Keyword);
        assert!(
            keywords.contains(&keyword) || keywords.len() + keyword.len() == 0,
            "{text}"
        );
    }
}

/// As when it is being typed: each statement in turn breaks off, after its first name and a `(`.
#[test]
fn one_broken_statement_makes_one_problem() {
    let settings = Settings::new();
    for name in ["queens", "rota", "ward-rota", "hitori", "test-budget"] {
        let text = Example::named(name).unwrap().text();
        let lines = Vec::from_iter(text.lines());
        let starts = |line: &&str| line.starts_with(|first: char| first.is_ascii_lowercase());
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| starts(line)) {
            let mut broken = lines.clone();
            let changed = line.replacen(' ', " ( ", 1);
            broken[at] = &changed;
            let outline = Spec::from_text(broken.join("\n")).outline(&settings);
            let analysis = outline.unwrap().analyse(&settings).unwrap();
            assert_eq!(
                analysis.problems().len(),
                1,
                "{changed}: {:#?}",
                analysis.problems()
            );
        }
    }
}

#[test]
fn a_mistake_is_not_blamed_on_the_statements_below_it() {
    for text in [
        "option work[k] for k in 1..2\nrequire any(wrok[_])",
        "item row[1..\noption { row[1], col[1] }",
        "item row[r] for r in\nlet r = 1\noption { row[r] }",
        "import lib\nitem row[size]",
        "param n = \nexpect unique with n = 2",
        "item a\noption x { a } cost 1\noption y { a }\npenalty 1 where",
        "mode rep\nitem a\noption { a, a }",
    ] {
        let analysis = outline(text).0.analyse(&Settings::new()).unwrap();
        assert_eq!(analysis.problems().len(), 1, "{text}: {analysis:#?}");
    }
}

/// The line that the one problem's fix leaves, in a spec of ASCII or its data file.
fn fixed(spec: &str, name: &str, data: &str) -> Option<String> {
    let files = MemoryFiles::new().file("a.cover", spec).file(name, data);
    let settings = Settings::new();
    let outline = Spec::from_path("a.cover").files(files).outline(&settings);
    let analysis = outline.unwrap().analyse(&settings).unwrap();
    let [problem] = analysis.problems() else {
        panic!("{spec}: {analysis:#?}");
    };
    assert!(problem.help.as_ref().unwrap().contains("did you mean"));
    let fix = problem.fix.as_ref()?;
    let (start, end) = (fix.place.start, fix.place.end);
    let is_in_data = fix.place.file.ends_with(name);
    let text = if is_in_data { data } else { spec };
    let mut line = text.lines().nth(start.line).unwrap().to_owned();
    line.replace_range(start.column..end.column, &fix.text);
    Some(line)
}

#[test]
fn a_fix_changes_a_string_where_it_was_typed() {
    let above = "item p[[\"nigt\"], [\"night\", \"Lee, O'Neil\"]]\n\
                 let _m = {\"night\": 1, \"Max Hours\": 2}\n";
    for (text, expected) in [
        (
            "let nigt = \"nigt\"\nlet _a = _m[nigt]",
            Some("let nigt = \"night\""),
        ),
        ("let nigt = \"ni\" + \"gt\"\nlet _a = _m[nigt]", None),
        (
            r#"option { p["nigt", "nigt"] }"#,
            Some(r#"option { p["nigt", "night"] }"#),
        ),
        (r#"option { p["nigt", "ni" + "gt"] }"#, None),
        (
            r#"option { p["nigt", "Lee, ONeil"] }"#,
            Some(r#"option { p["nigt", "Lee, O'Neil"] }"#),
        ),
        ("let _a = _m.Max_Hours", Some(r#"let _a = _m["Max Hours"]"#)),
        (r#"let _a = _m[words("a MaxHours")[1]]"#, None),
    ] {
        let fixed = fixed(&format!("{above}{text}"), "unused.csv", "");
        assert_eq!(fixed.as_deref(), expected, "{text}");
    }
}

#[test]
fn a_fix_in_data_is_offered_only_if_it_would_be_read_back() {
    for (name, data, meant, expected) in [
        ("d.csv", "a,b\nONeil,1", "O'Neil", Some("O'Neil,1")),
        ("d.csv", "a,b\nLee Ann,1", "Lee, Ann", None),
        (
            "d.csv",
            "a,b\n\"Lee Ann\",1",
            "Lee, Ann",
            Some("\"Lee, Ann\",1"),
        ),
        ("d.yaml", "- a: Ward1", "Ward 1", Some("- a: Ward 1")),
        ("d.yaml", "- a: Ward 1", "Ward #1", None),
        ("d.yaml", "- a: Ward 1", "Ward: 1", None),
        (
            "d.yaml",
            "- a: \"Ward 1\"",
            "Ward #1",
            Some("- a: \"Ward #1\""),
        ),
        ("d.yaml", "- a: 'ONeil'", "O'Neil", None),
        ("d.yaml", "- a: ture", "true", None),
        ("d.yaml", "- a: 100O", "1000", None),
    ] {
        let spec = format!("item p[\"{meant}\"]\noption {{ p[load(\"{name}\")[0].a] }}");
        assert_eq!(fixed(&spec, name, data).as_deref(), expected, "{data}");
    }
}

#[test]
fn an_item_in_an_expression_is_called_an_item() {
    let (outline, _) = outline("item row[1..2]\nrequire row[_]");
    let analysis = outline.analyse(&Settings::new()).unwrap();
    let [problem] = analysis.problems() else {
        panic!("{analysis:?}");
    };
    assert_eq!(problem.message, "`row` is an item, not a value");
    assert_eq!(problem.labels[1].place.start.line, 0);
}

#[test]
fn names_outlast_any_number_of_errors() {
    let (outline, at) = outline(&format!("{}let a = 1\nlet b = |a", "let = 1\n".repeat(50)));
    assert_eq!(outline.symbol_at(at).unwrap().definitions[0].start.line, 50);
}

#[test]
fn a_stop_is_a_note_and_keeps_what_was_found() {
    let slow = "count(a == b for a in 1..9000, b in 1..9000)";
    let (outline, at) = outline(&format!("let |size = 2 * 4\nlet slow = {slow}"));
    let settings = Settings::new();
    settings.canceller().stop(Stop::Memory);
    let analysis = outline.analyse(&settings).unwrap();
    let [note] = analysis.problems() else {
        panic!("{analysis:?}");
    };
    assert_eq!(
        (note.severity, note.labels[0].place.start.line),
        (Severity::Note, 1)
    );
    assert_eq!(
        analysis
            .fact(&outline.symbol_at(at).unwrap())
            .unwrap()
            .excerpt,
        "8"
    );
}
