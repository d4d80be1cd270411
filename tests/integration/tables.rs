//! Where a table starts, and what a workbook's cells hold.

use std::io::{Cursor, Write};

use crate::grids::{ANSWER, PUZZLE};
use crate::run::{Coverc, Output, repo_path};

/// Loads the file as `rows`, and requires `expression` to be `expected`.
#[track_caller]
fn gives(name: &str, content: impl AsRef<[u8]>, expression: &str, expected: &str) -> Output {
    let spec = format!(
        "let rows = load(\"{name}\")\nlet x = {expression}\nassert x == {expected}, str(x)"
    );
    let coverc = Coverc::new().file(name, content).file("s.cover", spec);
    coverc.run(&["compile", "s.cover"]).exits(0)
}

#[track_caller]
fn has_records(text: &str, first_cells: &str) -> Output {
    gives(
        "d.csv",
        text,
        "join([values(r)[0] for r in rows], \" \")",
        &format!("\"{first_cells}\""),
    )
}

#[test]
fn headings_that_look_like_a_title_lose_no_record() {
    for headings in [
        "Name:,Day:",
        "Name:,Day",
        "# name,day",
        "// name,day",
        "name,",
    ] {
        has_records(&format!("{headings}\nAnn,mon\nBob,mon\n"), "Ann Bob");
    }
    has_records("# of staff,day\n1,mon\n2,tue\n", "1 2");
    has_records("name,day,\nAnn,mon,ok\n", "Ann").stderr_has("no-heading");
    has_records("name,day,\nAnn,mon,\nBob,tue,x\nCy,wed,y\n", "Ann Bob Cy");
    has_records("Rota,,\n\nname,hours,\n\nAnn,7,x\nBob,8,y\n", "Ann Bob");
    has_records("name,hours,\nAnn,7,n/a\nBob,8,3\n", "Ann Bob");
    has_records("Full name,\nAnn,3\nBob,4\n", "Ann Bob");
    has_records("Name:\nAnn\nBob\n", "Ann Bob");
    has_records("# of staff\n1\n2\n", "1 2");
    has_records("Full name\n\nAnn\n\nBob\n", "Ann Bob");
}

#[test]
fn titles_are_passed_over_in_silence() {
    for title in [
        "Staff list,,",
        "Staff list,March 2027,",
        "Staff,March,\n",
        "# exported, by Ann",
        "# one\n# two",
        "Exported:,2027-03-04,",
        "Team:,Blue,",
        "Team,Blue,2027\nFrom,May,2\n",
    ] {
        let output = has_records(
            &format!("{title}\nname,day,hours\nAnn,mon,7\nBob,tue,8\n"),
            "Ann Bob",
        );
        assert!(
            !output.stderr.contains("d.csv"),
            "{title}\n{}",
            output.stderr
        );
    }
    let output = has_records("Sales,,\nName,2026,2027\nAnn,5,9\nBob,7,3\n", "Ann Bob");
    assert!(!output.stderr.contains("d.csv"), "{}", output.stderr);
}

#[test]
fn what_cannot_be_told_is_noted_at_its_line() {
    for (text, records, note) in [
        (
            "Staff,\nName,Day\nAnn,Mon\n",
            "Ann",
            "d.csv:1: this row was taken for a title",
        ),
        (
            "Ann,7\nBob,8\n",
            "Bob",
            "d.csv:1: this row was taken for the headings",
        ),
        (
            "a,b\nc,d\n#12\n",
            "c",
            "d.csv:3: this row was taken for a comment",
        ),
        (
            "word\nsalad\nword\n",
            "salad word",
            "d.csv:3: this row repeats the headings",
        ),
    ] {
        has_records(text, records).stderr_has(note);
    }
    let spec = "let _ = load(\"d.csv\")";
    let coverc = Coverc::new()
        .file("d.csv", "name,day\nAnn,mon,7\nBob,tue,8\n")
        .file("s.cover", spec);
    coverc
        .run(&["compile", "s.cover"])
        .exits(2)
        .stderr_has("[d.csv:2:9]");
}

#[test]
fn an_older_encoding_is_noted_and_can_be_named() {
    let spec = "param who = \"£ukasz\"\nitem a\noption b { a }\nassert load(\"d.csv\")[0].name == who, \"no\"\nexpect unique";
    let coverc = Coverc::new()
        .file("d.csv", b"name\n\xA3ukasz\n")
        .file("s.cover", spec);
    let assumed = coverc.run(&["check", "s.cover", "--deny-warnings"]);
    assumed.exits(0).stderr_has("Windows-1252");
    let named = coverc.run(&[
        "count",
        "s.cover",
        "-Dwho=Łukasz",
        "--encoding",
        "windows-1250",
    ]);
    assert!(!named.exits(0).stderr.contains("Windows"));
}

/// A workbook of one sheet. `|` parts the cells; `'` starts a text, `=` a formula's stored value,
/// and `@` a number that is formatted as a time.
fn workbook(rows: &[&str], merged: &[&str], calculation: &str) -> Vec<u8> {
    let cell = |row: usize, (column, text): (char, &str)| {
        let (attributes, body) = match text.split_at_checked(1) {
            None => return String::new(),
            Some(("'", text)) => ("t=\"inlineStr\"", format!("<is><t>{text}</t></is>")),
            Some(("=", value)) => ("", format!("<f>1+1</f><v>{value}</v>")),
            Some(("@", value)) => ("s=\"1\"", format!("<v>{value}</v>")),
            Some(_) => ("", format!("<v>{text}</v>")),
        };
        format!("<c r=\"{column}{row}\" {attributes}>{body}</c>")
    };
    let data = String::from_iter((1..).zip(rows).map(|(row, cells)| {
        let cells = ('A'..).zip(cells.split('|')).map(|each| cell(row, each));
        format!("<row r=\"{row}\">{}</row>", String::from_iter(cells))
    }));
    let merged = String::from_iter(
        merged
            .iter()
            .map(|area| format!("<mergeCell ref=\"{area}\"/>")),
    );
    let relation = |kind, target| {
        let types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            "<Relationships><Relationship Id=\"r\" Type=\"{types}/{kind}\" Target=\"{target}\"/></Relationships>"
        )
    };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            relation("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(
                "<workbook><sheets><sheet name=\"s\" r:id=\"r\"/></sheets><calcPr {calculation}/></workbook>"
            ),
        ),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"20\"/></cellXfs></styleSheet>"
                .into(),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!(
                "<worksheet><sheetData>{data}</sheetData><mergeCells>{merged}</mergeCells></worksheet>"
            ),
        ),
    ] {
        archive.start_file(name, stored).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbooks_cells_keep_their_types() {
    let book = workbook(&["'v", "1.125", "'2,5", "'1,250", "3"], &[], "");
    gives(
        "d.xlsx",
        book,
        "[number(r.v) for r in rows]",
        "[1.125, 2.5, 1.25, 3]",
    );
    let book = workbook(&["'v", "@1", "@1.25", "@0.75", "@46000.5"], &[], "");
    gives(
        "d.xlsx",
        book,
        "[r.v for r in rows]",
        r#"["00:00", "06:00", "18:00", "12:00"]"#,
    );
    let book = workbook(&["'sep=;", "'\"a\"", "'b,c"], &[], "");
    gives(
        "d.xlsx",
        book,
        "[r[\"sep=;\"] for r in rows]",
        r#"["\"a\"", "b,c"]"#,
    );
}

#[test]
fn a_merged_cell_stands_in_each_cell_of_a_record() {
    let rows = [
        "'Rota for May",
        "'name|'mon|'tue",
        "'Ann|'leave",
        "|'a|'b",
        "'Bob|'c|'d",
    ];
    let book = workbook(&rows, &["A1:C1", "A3:A4", "B3:C3"], "");
    let records = r#"["Ann leave leave", "Ann a b", "Bob c d"]"#;
    gives(
        "d.xlsx",
        book,
        "[join(values(r), \" \") for r in rows]",
        records,
    );
}

#[test]
fn a_formula_that_awaits_calculation_is_not_zero() {
    let values = "[r.v for r in rows]";
    let flag = "fullCalcOnLoad=\"1\"";
    gives(
        "d.xlsx",
        workbook(&["'v", "=0", "3"], &[], flag),
        values,
        r##"["#NOT CALCULATED", "3"]"##,
    );
    gives(
        "d.xlsx",
        workbook(&["'v", "=0", "=3"], &[], flag),
        values,
        r#"["0", "3"]"#,
    )
    .stderr_has("not-calculated");
    gives(
        "d.xlsx",
        workbook(&["'v", "=0"], &[], ""),
        values,
        r#"["0"]"#,
    );
}

#[test]
fn a_workbook_may_hold_a_puzzle() {
    let lines = crate::grids::rows(PUZZLE, "", "");
    let cells = crate::grids::rows(PUZZLE, "|", "|")
        .join("\n")
        .replace('.', "");
    let titled = format!("'Sudoku of the day\n\n{cells}");
    for sheet in [
        cells,
        titled,
        format!("'{}", lines.join("\n'")),
        format!("'easy|'{PUZZLE}"),
    ] {
        let book = workbook(&Vec::from_iter(sheet.lines()), &[], "");
        let spec = repo_path("specs/sudoku.cover");
        let args = [
            "solve",
            spec.to_str().unwrap(),
            "-Dpuzzle=@p.xlsx",
            "--format",
            "line",
        ];
        Coverc::new()
            .file("p.xlsx", book)
            .run(&args)
            .exits(0)
            .stdout_has(ANSWER);
    }
}
