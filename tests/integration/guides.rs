//! The three checks that docs/ci.md walks through.

use crate::run::{Coverc, repo_path};

fn example(names: &[&str]) -> Coverc {
    names.iter().fold(Coverc::new(), |coverc, name| {
        coverc.file(
            name,
            std::fs::read(repo_path(&format!("examples/ci/{name}"))).unwrap(),
        )
    })
}

fn edited(coverc: Coverc, name: &str, edit: impl Fn(String) -> String) -> Coverc {
    let text = std::fs::read_to_string(coverc.path(name)).unwrap();
    coverc.file(name, edit(text))
}

#[test]
fn a_rota_stays_feasible_until_too_much_leave_is_added() {
    let coverc = example(&["on-call.cover", "leave.csv"]);
    coverc.run(&["check", "on-call.cover"]).exits(0);
    let coverc = edited(coverc, "leave.csv", |text| text + "C,wed\n");
    coverc
        .run(&["check", "on-call.cover"])
        .exits(1)
        .stderr_has("every option that covers duty[\"wed\"] is ruled out")
        .stderr_has("[leave.csv:");
}

#[test]
fn the_committed_matrix_covers_all_pairs_until_a_job_goes() {
    let coverc = example(&["pairs.cover", "settings.cover", "committed.yml"]);
    coverc.run(&["check", "pairs.cover"]).exits(0);
    let coverc = edited(coverc, "committed.yml", |text| {
        String::from_iter(
            text.split_inclusive('\n')
                .filter(|line| !line.contains("macos-latest, python: \"3.12\"")),
        )
    });
    coverc.run(&["check", "pairs.cover"]).exits(1).stderr_has(
        "add 1 option, the fewest that complete it: job[\"macos-latest\",\"3.12\",\"sqlite\"]",
    );
}

#[test]
fn a_generated_matrix_has_a_job_for_every_pair() {
    let answer = example(&["matrix.cover", "settings.cover"])
        .run(&["solve", "matrix.cover", "--format", "json"])
        .exits(0)
        .json();
    let jobs = Vec::from_iter(
        answer["solutions"][0]["options"]
            .as_array()
            .unwrap()
            .iter()
            .map(|option| &option["vars"]),
    );
    let pairs = |a: &str, b: &str| {
        std::collections::BTreeSet::from_iter(
            jobs.iter()
                .map(|job| (job[a].as_str().unwrap(), job[b].as_str().unwrap())),
        )
        .len()
    };
    assert_eq!(
        (
            jobs.len(),
            pairs("os", "python"),
            pairs("os", "db"),
            pairs("python", "db")
        ),
        (6, 6, 6, 4)
    );
}
