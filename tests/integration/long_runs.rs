//! Checkpoints, shards and `merge`.

use std::time::Duration;

use crate::run::{Coverc, repo_path};

fn with(specs: &[&str]) -> Coverc {
    specs.iter().fold(Coverc::new(), |coverc, name| {
        coverc.file(
            name,
            std::fs::read(repo_path(&format!("specs/{name}.cover"))).unwrap(),
        )
    })
}

/// Runs every shard, and gives the names of their results.
fn shards(coverc: &Coverc, args: &[&str], of: usize, prefix: &str) -> Vec<String> {
    let run = |index: usize| {
        let name = format!("{prefix}{index}");
        coverc
            .run(
                &[
                    args,
                    &[
                        "--shard",
                        &format!("{index}/{of}"),
                        "-o",
                        &name,
                        "-j",
                        &index.to_string(),
                    ],
                ]
                .concat(),
            )
            .exits(0);
        name
    };
    (1..=of).rev().map(run).collect()
}

#[test]
fn merged_shards_print_what_the_whole_run_does() {
    let coverc = with(&[
        "queens",
        "dominoes",
        "matchsticks",
        "hitting-sets",
        "rota",
        "sudoku",
        "knuth",
    ]);
    for (args, is_ordered) in [
        (&["count", "queens", "-Dn=10"][..], true),
        (&["count", "queens", "-Dn=3"], true),
        (&["count", "dominoes", "-Dn=14"], true),
        (&["count", "sudoku"], true),
        (&["count", "matchsticks", "--format", "json"], true),
        (&["count", "hitting-sets"], true),
        (&["solve", "queens", "--all"], true),
        (&["solve", "queens", "--limit", "5"], true),
        (&["solve", "knuth"], true),
        (
            &["solve", "hitting-sets", "--all", "--format", "line"],
            false,
        ),
        (
            &["solve", "matchsticks", "-Dn=2", "--all", "--format", "line"],
            false,
        ),
        (&["solve", "rota"], true),
    ] {
        let files = shards(&coverc, args, 3, "part");
        let format = args.iter().skip_while(|&&arg| arg != "--format").copied();
        let merged = coverc
            .run(&Vec::from_iter(
                ["merge"]
                    .into_iter()
                    .chain(files.iter().map(String::as_str))
                    .chain(format),
            ))
            .exits(0)
            .stdout;
        let whole = coverc.run(args).stdout;
        let [mut merged, mut whole] = [&merged, &whole].map(|text| Vec::from_iter(text.lines()));
        if !is_ordered {
            merged.sort();
            whole.sort();
        }
        assert_eq!(merged, whole, "{args:?}");
    }
}

#[test]
fn shards_of_a_lopsided_tree_are_balanced() {
    let coverc = with(&["pentominoes"]);
    let nodes = |index| {
        let shard = format!("--shard={index}/6");
        let stats = coverc
            .run(&["count", "pentominoes", &shard, "--stats"])
            .exits(0)
            .stderr;
        let nodes = stats
            .lines()
            .find_map(|line| line.strip_prefix("nodes"))
            .unwrap();
        nodes.trim().replace(',', "").parse::<f64>().unwrap()
    };
    let nodes = Vec::from_iter((1..=6).map(nodes));
    let mean = nodes.iter().sum::<f64>() / 6.0;
    assert!(nodes.iter().all(|&own| own < 1.25 * mean), "{nodes:?}");
}

#[test]
fn merge_needs_no_file_but_the_results() {
    let coverc = Coverc::new()
        .file(
            "s.cover",
            "import \"l.cover\"\nitem a\noption o[w] for w in names { a }",
        )
        .file("l.cover", "let names = words(load(\"w\"))")
        .file("w", "x y");
    shards(&coverc, &["solve", "s.cover", "--all"], 2, "part");
    ["s.cover", "l.cover", "w"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(coverc.path(name)).unwrap());
    coverc
        .run(&["merge", "part1", "part2", "--format", "line"])
        .exits(0)
        .prints("o[\"x\"]\no[\"y\"]\n");
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let coverc = with(&["queens"]);
    shards(&coverc, &["count", "queens"], 2, "a");
    shards(&coverc, &["count", "queens", "-Dn=9"], 2, "b");
    shards(&coverc, &["solve", "queens"], 2, "c");
    coverc
        .run(&[
            "count",
            "queens",
            "-Dn=24",
            "--shard",
            "2/2",
            "--timeout",
            "0.3",
            "-o",
            "stopped",
        ])
        .exits(3);
    let coverc = {
        let text = std::fs::read_to_string(coverc.path("a2")).unwrap();
        coverc.file("edited", text.replace("\"count\":\"", "\"count\":\"1"))
    };
    for (other, code) in [
        ("a1", "repeated-shard"),
        ("b2", "foreign-file"),
        ("c2", "foreign-file"),
        ("stopped", "unfinished-shard"),
        ("edited", "damaged-file"),
        ("queens", "damaged-file"),
    ] {
        coverc
            .run(&["merge", "a1", other])
            .exits(2)
            .prints("")
            .stderr_has(code);
    }
    coverc
        .run(&["merge", "a1"])
        .exits(2)
        .stderr_has("missing: 2");
}

#[test]
fn a_count_survives_kills_and_timeouts() {
    let coverc = with(&["queens"]);
    let args = ["count", "queens", "-Dn=15", "--checkpoint", "saved"];
    coverc
        .run(&[&args[..], &["--timeout", "0"]].concat())
        .exits(3)
        .prints("");
    for (round, cpu) in (0..6).zip(["portable", "avx2", "avx512"].into_iter().cycle()) {
        let mut child = coverc
            .command(
                &[
                    &args[..],
                    &["--cpu", cpu, "-j", &(1 + round % 3).to_string()],
                ]
                .concat(),
            )
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(60 * round));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    coverc.run(&args).exits(0).prints("2279184\n");
    coverc.run(&args).exits(0).prints("2279184\n");
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_untouched() {
    let good =
        std::fs::read_to_string(repo_path("tests/fixtures/format-1/queens-13.checkpoint")).unwrap();
    for (content, size, code) in [
        (good.clone(), "-Dn=12", "foreign-file"),
        (good[..good.len() / 2].into(), "-Dn=13", "damaged-file"),
        (
            good.replace("\"counted\":\"", "\"counted\":\"1"),
            "-Dn=13",
            "damaged-file",
        ),
        (
            good.replace("\"format\":1", "\"format\":99"),
            "-Dn=13",
            "newer-format",
        ),
        (String::new(), "-Dn=13", "damaged-file"),
    ] {
        let coverc = with(&["queens"]).file("saved", &content);
        coverc
            .run(&["count", "queens", size, "--checkpoint", "saved"])
            .exits(2)
            .prints("")
            .stderr_has(code);
        assert_eq!(
            std::fs::read_to_string(coverc.path("saved")).unwrap(),
            content
        );
    }
}

#[test]
fn a_save_that_fails_leaves_the_last_good_checkpoint() {
    let good = std::fs::read(repo_path("tests/fixtures/format-1/queens-13.checkpoint")).unwrap();
    let coverc = with(&["queens"]).file("saved", &good);
    let mut permissions = coverc.path("saved").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(coverc.path("saved"), permissions).unwrap();
    coverc
        .run(&["count", "queens", "-Dn=13", "--checkpoint", "saved"])
        .exits(0)
        .prints("73712\n")
        .stderr_has("cannot save");
    assert_eq!(std::fs::read(coverc.path("saved")).unwrap(), good);
}

#[test]
fn stored_files_of_format_1_still_open() {
    let path = |name| format!("tests/fixtures/format-1/{name}");
    with(&["queens"])
        .file(
            "saved",
            std::fs::read(repo_path(&path("queens-13.checkpoint"))).unwrap(),
        )
        .run(&["count", "queens", "-Dn=13", "--checkpoint", "saved"])
        .prints("73712\n");
    Coverc::new()
        .run(&["merge", &path("count-1.json"), &path("count-2.json")])
        .exits(0)
        .prints("92\n");
    Coverc::new()
        .run(&["merge", &path("list.json"), "--format", "line"])
        .exits(0)
        .prints(".Q.....QQ.....Q.\n..Q.Q......Q.Q..\n");
    Coverc::new()
        .run(&["merge", &path("best.json")])
        .exits(0)
        .stdout_has("cost 4.95, proved best");
}

#[test]
fn stored_files_of_format_2_still_open() {
    let path = |name| format!("tests/fixtures/format-2/{name}");
    let saved = std::fs::read(repo_path(&path("queens-13.checkpoint"))).unwrap();
    with(&["queens"])
        .file("saved", saved)
        .run(&["count", "queens", "-Dn=13", "--checkpoint", "saved"])
        .prints("73712\n");
    let merged = Coverc::new().run(&["merge", &path("count-1.json"), &path("count-2.json")]);
    assert_eq!(merged.exits(0).prints("92\n").stderr, "");
    Coverc::new()
        .run(&["merge", &path("list.json"), "--format", "line"])
        .prints("o[\"Łukasz\"]\no[\"Ann\"]\n");
    Coverc::new()
        .run(&["merge", &path("best.json")])
        .stdout_has("cost 4.95, proved best");
}

#[test]
fn a_checkpoint_that_format_1_overcounted_is_counted_again() {
    let spec = "goal irredundant\nitem a, b\noption x[i] for i in 1..2 { a }\noption y[i] for i in 1..3 { b }";
    let saved =
        std::fs::read_to_string(repo_path("tests/fixtures/format-1/overcounted.checkpoint"))
            .unwrap();
    let coverc = Coverc::new().file("s.cover", spec).file("saved", saved);
    for _ in 0..2 {
        coverc
            .run(&["count", "s.cover", "--checkpoint", "saved"])
            .exits(0)
            .prints("6\n");
    }
}
