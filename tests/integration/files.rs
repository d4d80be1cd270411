//! No output replaces an input, and none is left half written.

use std::fs::{self, File};

use crate::run::Coverc;

const SPEC: &str = "import \"lib.cover\"\nparam n = 1\nitem a\noption o[row.name] for row in load(\"p.csv\") where n > least { a }\nexpect solvable\n";
const INPUTS: [(&str, &str); 5] = [
    ("s.cover", SPEC),
    ("lib.cover", "let least = 0"),
    ("p.csv", "name\nAnn\n"),
    ("n.txt", "1\n"),
    ("sub/notes.md", "```cover\nitem b\n```\n"),
];

fn project() -> Coverc {
    let add = |coverc: Coverc, (name, content)| coverc.file(name, content);
    INPUTS.into_iter().fold(Coverc::new(), add)
}

fn text(coverc: &Coverc, name: &str) -> String {
    fs::read_to_string(coverc.path(name)).unwrap()
}

fn names(coverc: &Coverc) -> Vec<String> {
    let entries = coverc.path(".").read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[track_caller]
fn assert_refused(coverc: &Coverc, command: &str) {
    let before = names(coverc);
    let args = Vec::from_iter(command.split(' '));
    coverc.run(&args).exits(2).stderr_has("output-is-input");
    assert_eq!(names(coverc), before, "{command}");
    for (name, content) in INPUTS {
        assert_eq!(text(coverc, name), content, "{command}");
    }
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let coverc = project();
    for command in [
        "solve s.cover -o",
        "sample s.cover -o",
        "count s.cover -o",
        "count s.cover --shard 2/2 -o",
        "count s.cover --checkpoint",
        "compile s.cover --to lp -o",
        "check s.cover --format json -o",
        "solve s.cover --each n=n.txt -o",
    ] {
        for input in ["s.cover", "./lib.cover", "sub/../p.csv"] {
            assert_refused(&coverc, &format!("{command} {input}"));
        }
    }
    assert_refused(&coverc, "solve s.cover -D n=@n.txt -o n.txt");
    assert_refused(&coverc, "count s.cover --each n=n.txt -o ./n.txt");
    assert_refused(&coverc, "check s.cover --each n=n.txt -o n.txt");
    assert_refused(&coverc, "check . -o sub/notes.md");
    assert_refused(&coverc, "count s.cover --checkpoint ./a -o a");

    coverc
        .run(&["count", "s.cover", "--shard", "1/1", "-o", "part"])
        .exits(0);
    assert_refused(&coverc, "merge part -o ./part");
}

#[test]
fn a_file_that_only_a_later_record_or_a_claim_loads_is_spared() {
    let coverc = project()
        .file(
            "late.cover",
            "param file = \"n.txt\"\nlet _ = load(file)\nexpect solvable with file = \"p.csv\"",
        )
        .file("files", "n.txt\np.csv\n");
    assert_refused(&coverc, "count late.cover --each file=files -o p.csv");
    assert_refused(&coverc, "check late.cover -o p.csv");
}

#[cfg(unix)]
#[test]
fn links_and_standard_input_hide_no_input() {
    let coverc = project();
    let link = |target, name| std::os::unix::fs::symlink(target, coverc.path(name)).unwrap();
    link("p.csv", "soft");
    link(".", "here");
    link("saved", "dangling");
    fs::hard_link(coverc.path("p.csv"), coverc.path("hard")).unwrap();
    for output in ["soft", "hard", "here/p.csv"] {
        assert_refused(&coverc, &format!("solve s.cover -o {output}"));
    }
    assert_refused(&coverc, "count s.cover --checkpoint saved -o dangling");

    let mut command = coverc.command(&["solve", "-", "-o", "s.cover"]);
    let output = command
        .stdin(File::open(coverc.path("s.cover")).unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(text(&coverc, "s.cover"), SPEC);
}

#[test]
fn partial_results_give_way_to_an_input_of_their_name() {
    let queens = fs::read(crate::run::repo_path("specs/queens.cover")).unwrap();
    let coverc = Coverc::new()
        .file("q.cover", queens)
        .file("out.partial", "26\n");
    coverc
        .run(&[
            "count",
            "q.cover",
            "--each",
            "n=out.partial",
            "--timeout",
            "2",
            "-o",
            "out",
        ])
        .exits(3)
        .stderr_has("out.partial.partial");
    assert_eq!(text(&coverc, "out.partial"), "26\n");
    assert_eq!(text(&coverc, "out.partial.partial"), "unknown\n");
}

#[test]
fn a_checkpoint_removes_only_its_own_stale_drafts() {
    let coverc = project()
        .file(".saved.coverc-draft-Ab12Cd", "")
        .file("saved.draft", "mine");
    coverc
        .run(&["count", "s.cover", "--checkpoint", "saved"])
        .exits(0);
    assert!(!coverc.path(".saved.coverc-draft-Ab12Cd").exists());
    assert_eq!(text(&coverc, "saved.draft"), "mine");
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_that_leads_to_a_file_is_appended_to() {
    let coverc = project();
    std::os::unix::fs::symlink("/dev/stderr", coverc.path("link")).unwrap();
    for stream in [
        "/dev/stderr",
        "/dev/fd/2",
        "/proc/self/fd/2",
        "link",
        "/dev/stdout",
    ] {
        fs::write(coverc.path("log"), "old\n").unwrap();
        let log = || {
            File::options()
                .append(true)
                .open(coverc.path("log"))
                .unwrap()
        };
        let mut command = coverc.command(&["count", "s.cover", "-o", stream]);
        assert!(
            command
                .stdout(log())
                .stderr(log())
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(text(&coverc, "log"), "old\n1\n", "{stream}");
    }
}

#[cfg(unix)]
mod signals {
    use std::io::Read;
    use std::process::{Child, Command};

    use super::*;

    fn dominoes() -> Coverc {
        let spec = fs::read(crate::run::repo_path("specs/dominoes.cover")).unwrap();
        Coverc::new().file("d.cover", spec)
    }

    fn signal(child: &Child, name: &str) {
        let kill = format!("kill -s {name} {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// The run is over only if it has heeded the signal, so these would hang and not fail.
    #[test]
    fn a_run_ends_though_its_reader_has_stalled() {
        let coverc = dominoes().file("records", "12\n");
        let list = ["solve", "d.cover", "-Dn=12", "--all"];
        let batch = ["solve", "d.cover", "--each=n=records", "--all"];
        // One solution that is far larger than a pipe.
        let one = ["solve", "d.cover", "-Dn=90", "--format=json"];
        for (args, name) in [(list, "TERM"), (batch, "INT"), (one, "TERM")] {
            let (mut reader, writer) = std::io::pipe().unwrap();
            let mut command = coverc.command(&args);
            let mut child = command
                .stdout(writer.try_clone().unwrap())
                .stderr(writer)
                .spawn()
                .unwrap();
            reader.read_exact(&mut [0]).unwrap();
            signal(&child, name);
            assert_eq!(child.wait().unwrap().code(), Some(130), "{args:?}");
        }
    }

    #[test]
    fn a_hang_up_leaves_no_draft() {
        let coverc = dominoes();
        let mut command = coverc.command(&["solve", "d.cover", "-Dn=12", "--all", "-o", "out"]);
        let mut child = command.spawn().unwrap();
        let has_results = |name: &String| {
            name.starts_with('.')
                && coverc
                    .path(name)
                    .metadata()
                    .is_ok_and(|file| file.len() > 0)
        };
        while !names(&coverc).iter().any(has_results) {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        signal(&child, "HUP");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(
            names(&coverc)
                .iter()
                .all(|name| name == "d.cover" || name == "out.partial")
        );
    }

    #[test]
    fn under_nohup_a_hang_up_is_ignored() {
        let mut command = Command::new("nohup");
        let coverc = dominoes();
        command
            .arg(env!("CARGO_BIN_EXE_coverc"))
            .current_dir(coverc.path("."));
        command.args(["solve", "d.cover", "-Dn=6", "--all"]);
        let mut child = command
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdout = child.stdout.take().unwrap();
        stdout.read_exact(&mut [0]).unwrap();
        signal(&child, "HUP");
        std::io::copy(&mut stdout, &mut std::io::sink()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}
