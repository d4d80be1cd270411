//! `coverc fmt` on files, folders and standard input.

use std::fs;

use crate::run::Coverc;

const MESSY: &str = "item a,b\n";
const TIDY: &str = "item a, b\n";

#[track_caller]
fn assert_holds(coverc: &Coverc, name: &str, content: impl AsRef<[u8]>) {
    assert_eq!(
        fs::read(coverc.path(name)).unwrap(),
        content.as_ref(),
        "{name}"
    );
}

#[test]
fn a_folder_is_formatted_but_for_ignored_and_other_files() {
    let others = ["build/c.cover", "notes.md", "data.txt"];
    let coverc = (others.iter().chain(&["a.cover", "sub/B.COVER"]))
        .fold(Coverc::new(), |coverc, name| coverc.file(name, MESSY))
        .file(".gitignore", "build\n");
    let run = coverc.run(&["fmt"]).exits(0).prints("");
    assert_eq!(run.stderr.lines().count(), 2, "{}", run.stderr);
    run.stderr_has("formatted a.cover\n");
    assert_holds(&coverc, "a.cover", TIDY);
    assert_holds(&coverc, "sub/B.COVER", TIDY);
    others
        .iter()
        .for_each(|name| assert_holds(&coverc, name, MESSY));
    coverc
        .run(&["fmt", "notes.md"])
        .exits(2)
        .stderr_has("Markdown");
}

#[test]
fn check_names_the_files_and_writes_nothing() {
    let coverc = Coverc::new().file("a.cover", MESSY).file("b.cover", TIDY);
    let run = coverc.run(&["fmt", "--check", ".", "a.cover"]);
    run.exits(1).prints("a.cover\n");
    assert_holds(&coverc, "a.cover", MESSY);
    coverc
        .run(&["fmt", "--check", "b.cover"])
        .exits(0)
        .prints("");
}

#[test]
fn standard_input_goes_to_standard_output() {
    let run = |text, args: &[&str]| Coverc::new().stdin(text).run(args);
    run(MESSY, &["fmt", "-"]).exits(0).prints(TIDY);
    run(TIDY, &["fmt", "-"]).exits(0).prints(TIDY);
    run(TIDY, &["fmt", "--check", "-"]).exits(0).prints("");
    run(MESSY, &["fmt", "--check", "-"])
        .exits(1)
        .prints("<stdin>\n");
    run("item a,", &["fmt", "-"]).exits(2).prints("");
}

#[test]
fn a_bad_file_is_left_alone_and_does_not_stop_the_others() {
    let broken = "item  a\nlet b = a && c\nlet d = [\n";
    let coverc = Coverc::new().file("a.cover", broken).file("b.cover", MESSY);
    let diagnostics = coverc.run(&["compile", "a.cover"]).stderr;
    coverc.run(&["fmt", "--check"]).exits(2).prints("b.cover\n");
    let run = coverc.run(&["fmt", "missing.cover", "."]).exits(2);
    run.stderr_has("missing.cover").stderr_has(&diagnostics);
    assert_holds(&coverc, "a.cover", broken);
    assert_holds(&coverc, "b.cover", TIDY);
}

#[test]
fn a_file_keeps_its_encoding_mark_and_line_ends() {
    type Save = fn(&str) -> Vec<u8>;
    let forms: [Save; 7] = [
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('é', "e\u{301}").into(),
        |text| Vec::from_iter(text.chars().map(|letter| letter as u8)),
        |text| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes)),
        |text| {
            let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
            Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
        },
    ];
    for save in forms {
        let coverc = Coverc::new().file("a.cover", save("let é=\"\"\"\n é\n\"\"\" #é"));
        coverc.run(&["fmt"]).exits(0);
        assert_holds(&coverc, "a.cover", save("let é = \"\"\"\n é\n\"\"\"  #é\n"));
        coverc.run(&["fmt", "--check"]).exits(0);
    }
    let coverc = Coverc::new().file("a.cover", b"let a=\"\x95\x5C\"\n");
    coverc.run(&["fmt", "--encoding", "shift_jis"]).exits(0);
    assert_holds(&coverc, "a.cover", b"let a = \"\x95\x5C\"\n");
}

#[test]
fn a_file_that_would_be_read_differently_afterwards_is_refused() {
    // With no byte order mark, UTF-16 is known only by its first two letters.
    let saved = Vec::from_iter("  #東\n".encode_utf16().flat_map(u16::to_le_bytes));
    let coverc = Coverc::new().file("a.cover", &saved);
    coverc.run(&["fmt"]).exits(2).stderr_has("save it as UTF-8");
    assert_holds(&coverc, "a.cover", saved);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_a_tidy_file_is_not_rewritten() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let coverc = Coverc::new()
        .file("real", MESSY)
        .file("locked", MESSY)
        .file("tidy", TIDY);
    let metadata = |name| fs::symlink_metadata(coverc.path(name)).unwrap();
    for (name, mode) in [("real", 0o750), ("locked", 0o444)] {
        fs::set_permissions(coverc.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    symlink("real", coverc.path("link")).unwrap();
    let inode = metadata("tidy").ino();

    let run = coverc.run(&["fmt", "locked", "link", "tidy"]);
    run.exits(2).stderr_has("cannot write `locked`");
    assert_holds(&coverc, "locked", MESSY);
    assert_holds(&coverc, "real", TIDY);
    assert!(metadata("link").is_symlink());
    assert_eq!(metadata("real").mode() & 0o777, 0o750);
    assert_eq!(metadata("tidy").ino(), inode);
    assert_eq!(coverc.path(".").read_dir().unwrap().count(), 4);
}
