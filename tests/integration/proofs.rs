//! `solve --proof`. tests/proofs.py gives the proofs to a checker.

use crate::run::Coverc;

const PIGEONS: &str = "item guest[1..31]\nsecondary item seat[1..30]
    option sit[g, s] for g in 1..31, s in 1..30 { guest[g], seat[s] }";

fn folder(spec: &str) -> Coverc {
    Coverc::new().file("spec.cover", spec).file("proof", "old")
}

fn proof_in(coverc: &Coverc) -> String {
    std::fs::read_to_string(coverc.path("proof")).unwrap()
}

#[test]
fn a_count_is_proved_by_one_sum_of_the_models_rows() {
    let coverc = folder(PIGEONS);
    for (goal, conclusion) in [("any", "UNSAT : 94"), ("min", "BOUNDS INF : 94 INF")] {
        coverc
            .run(&["solve", "spec.cover", "--proof", "proof", "--goal", goal])
            .exits(1)
            .prints("no solution\n");
        let floors = (1..=61).step_by(2).skip(1);
        let sum = String::from_iter(floors.chain(63..=92).map(|id| format!(" {id} +")));
        assert_eq!(
            proof_in(&coverc),
            format!(
                "pseudo-Boolean proof version 3.0\nf 92;\npol 1{sum};\nrup >= 1;\noutput NONE;\n\
                 conclusion {conclusion};\nend pseudo-Boolean proof;\n"
            )
        );
    }
}

#[test]
fn a_solution_leaves_the_file_alone() {
    let coverc = folder("item a\noption only { a }");
    coverc
        .run(&["solve", "spec.cover", "--proof", "proof"])
        .exits(0)
        .stdout_has("only")
        .stderr_has("no proof was written");
    assert_eq!(proof_in(&coverc), "old");
}

#[test]
fn a_limit_leaves_the_file_alone() {
    // Every colouring of 14 vertices in 13 colours fails, and no count shows it.
    let coverc = folder(
        "item vertex[1..14], edge[combinations(1..14, 2)]\nsecondary item paint[1..14]
        option for v in 1..14, k in 1..13 { vertex[v], paint[v] = k }
        option for (u, v) in combinations(1..14, 2), j in 1..13, k in 1..13 where j != k {
            edge[u, v], paint[u] = j, paint[v] = k
        }",
    );
    coverc
        .run(&[
            "solve",
            "spec.cover",
            "--proof",
            "proof",
            "--timeout",
            "0.5s",
        ])
        .exits(3);
    assert_eq!(proof_in(&coverc), "old");
}

#[test]
fn a_proof_is_of_one_whole_problem_and_replaces_no_input() {
    let coverc = folder(PIGEONS);
    for (flags, complaint) in [
        (["--proof", "proof", "--shard", "1/2"], "cannot be used"),
        (["--proof", "proof", "-o", "proof"], "both name"),
        (
            ["--proof", "./spec.cover", "--goal", "any"],
            "would replace",
        ),
    ] {
        let args = [&["solve", "spec.cover"], &flags[..]].concat();
        coverc.run(&args).exits(2).stderr_has(complaint);
    }
}
