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
fn no_row_is_lost_to_a_comment_a_size_or_a_heading() {
    let rows = "1 1 0\n0 0 1\n0 0 1\n1 1 1\n";
    let tables = [
        "3",
        "4",
        "4 3",
        "My small matrix of rows",
        "a b c",
        "1 2 3",
        "% made by hand",
        "#rows",
        "Q1",
    ];
    let others = [
        "[[1, 1, 0],  # a note\n [0, 0, 1],\n [0, 0, 1],\n [1, 1, 1]]",
        "np.array(((1, 1, 0), (0, 0, 1), (0, 0, 1), (1, 1, 1)), dtype=bool)",
        "int m[4][3] = {{1, 1, 0}, {0, 0, 1}, // twice\n {0, 0, 1}, {1, 1, 1}};",
        "A = [1 1 0; 0 0 1\n0 0 1; 1 1 1];",
        "| a | b | c |\n|---|---|---|\n| 1 | 1 | 0 |\n|0|0|1|\n|0|0|1|\n|1|1|1|",
        "A: 1 1 0\nB: 0 0 1\nC: 0 0 1\nD: 1 1 1",
        "110 # first\n001\n001\n111",
        "1 1 0;\n0 0 1;\n0 0 1;\n1 1 1;",
        "1,0;1,0;0,0\n0;0;1\n0;0;1\n1;1;1",
        ",a,b,c\np,1,1,0\nq,0,0,1\nr,0,0,1\ns,1,1,1",
        "set,\"a, b\",x[0],c\np,1,1,0\nq,0,0,1\nr,0,0,1\ns,1,1,1",
        "   a  b  c\n0  1  1  0\n1  0  0  1\n2  0  0  1\n3  1  1  1",
    ];
    let texts = tables.map(|above| format!("{above}\n{rows}"));
    for text in texts.iter().map(String::as_str).chain(others) {
        let output = Coverc::new()
            .stdin(text)
            .run(&["count", "-", "--from", "matrix"]);
        assert_eq!(output.stdout, "3\n", "{text}\n{}", output.stderr);
    }
}

#[test]
fn the_bar_before_secondary_items_may_touch_a_name() {
    for items in ["a b |x y", "a b| x y", "a b|x y", "1|a b |x y"] {
        let coverc = Coverc::new().stdin(format!("{items}\na x\nb y\nb\n"));
        coverc.run(&["count", "-", "--from", "dlx"]).prints("2\n");
    }
    solve("dlx", "a\n|7 a\na\n")
        .exits(0)
        .stderr_has("leading-cost");
}

#[test]
fn a_matrix_that_is_read_as_a_spec_gets_its_format_named() {
    for (format, text) in [
        ("matrix", "1 1 0\n0 0 1\n"),
        ("matrix", "A = [[1, 0], [0, 1]]"),
        ("dlx", "a b | x\na x:R\nb\n"),
        ("scp", "2 3\n5 1\n1\n2 1 2 2 1 3\n"),
        ("rail", "3 3\n2 2 1 2\n2 2 2 3\n9 3 1 2 3\n"),
        ("steiner", "5 2\n1 2 3\n3 4 5\n"),
        ("hgr", "p hs 3 2\n1 2\n2 3\n"),
    ] {
        let output = Coverc::new().stdin(text).run(&["solve", "-"]);
        output.exits(2).stderr_has(&format!("`--from {format}`"));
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
        ("matrix", "hello world\n", "1:1"),
        ("matrix", "2 0 3\n1 0 1\n", "1:1"),
        ("matrix", "x . x\n1 0 1\n", "1:1"),
        ("matrix", "O11\n100\n", "2:1"),
        ("matrix", "7\n1 0 1\n", "2:1"),
        ("matrix", ",1,0\n0,0,1\n", "1:1"),
        ("matrix", "np.array([[1, 0], [1, 1]]).T", "1:27"),
        ("matrix", "1,0\n#REF!,1\n", "2:1"),
    ] {
        solve(format, text)
            .exits(2)
            .stderr_has(&format!("[<stdin>:{place}]"));
    }
}
