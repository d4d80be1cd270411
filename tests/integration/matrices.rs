//! Other tools' matrix files.

use crate::run::{Coverc, Output};

fn solve(format: &str, text: &str) -> Output {
    Coverc::new()
        .stdin(text)
        .run(&["solve", "-", "--from", format, "--format", "json"])
}

#[test]
fn each_format_gives_its_best_rows() {
    for (format, text, rows) in [
        (
            "dlx",
            "| a note\na b | x\na x:R |2\nb x:G\nb x:R |1.5 |1\n",
            vec![1, 3],
        ),
        ("dlx", "2|a 0:1|b\na b\na b |1\na\nb |-1\n", vec![1, 3]),
        ("scp", "2 3\n5 1\n1\n2 1 2 2 1 3\n", vec![2, 3]),
        ("rail", "3 3\n2 2 1 2\n2 2 2 3\n9 3 1 2 3\n", vec![1, 2]),
        ("spp", "3 3\n2 2 1 2\n2 2 2 3\n9 3 1 2 3\n", vec![3]),
        ("steiner", "5 2\n1 2 3\n3 4 5\n", vec![3]),
        ("hgr", "c note\np hs 3 2\n1 2\n2 3\n", vec![2]),
        ("matrix", "110\n011\n001\n", vec![1, 3]),
        (
            "matrix",
            "My table,,\n1.0e+00,1,0.0\n0,1,1\n0,0,1\n",
            vec![1, 3],
        ),
        ("matrix", "a,b,c\n1,1,0\n0,1,1\n0,0,1\n", vec![1, 3]),
        ("matrix", "[[1 1 0]\n [0 1 1]\n [0 0 1]]", vec![1, 3]),
        (
            "matrix",
            "[[True, True, False], [0, 1, 1], [0, 0, 1]]",
            vec![1, 3],
        ),
    ] {
        let answer = solve(format, text).exits(0).json();
        let found = Vec::from_iter(
            answer["solutions"][0]["options"]
                .as_array()
                .unwrap()
                .iter()
                .map(|option| option["index"][0].as_u64().unwrap()),
        );
        assert_eq!(found, rows, "{text}");
    }
}

#[test]
fn a_broken_file_is_refused_at_its_place() {
    for (format, text, place) in [
        ("dlx", "a b\na c\n", "2:3"),
        ("dlx", "a b\na:R\n", "2:1"),
        ("dlx", "a 3:1|b\n", "1:3"),
        ("scp", "2 2\n1 1\n1 3\n", "3:3"),
        ("scp", "2 2\n1 1\n1 1\n", "3:3"),
        ("rail", "2 1\n1 2 1 0\n", "2:7"),
        ("rail", "1 1\n1 1 1\n7\n", "3:1"),
        ("spp", "2 1\n1 2 1 1\n", "2:7"),
        ("steiner", "3 99999999999\n", "1:3"),
        ("hgr", "p hs 2 2\n1 2\n", "2:1"),
        ("matrix", "1 0 1\n1 2 0\n", "2:3"),
        ("matrix", "101\n11\n", "2:1"),
        ("matrix", "1,0\n#REF!,1\n", "2:1"),
    ] {
        solve(format, text)
            .exits(2)
            .stderr_has(&format!("[<stdin>:{place}]"));
    }
}
