//! Every goal through every path to an answer, against brute force.

mod problem;

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use coverc::{
    Checkpoint, Engine, Error, Host, MemoryFiles, Merged, Number, Settings, Solution, Spec, Tally,
};
use serde_json::Value;

use crate::run::Coverc;
use problem::{Cover, Goal, MOST_OPTIONS, Problem, Truth, has, members};

/// Gives each problem that brute force can take to `test`, and makes sure that enough were telling.
fn for_each_problem(seeds: Range<u64>, mut test: impl FnMut(u64, &Problem, &Truth)) {
    for goal in [Goal::Any, Goal::Min, Goal::Max, Goal::Irredundant] {
        let mut with_several = 0;
        let mut with_rules = 0;
        for seed in seeds.clone() {
            let problem = Problem::random(seed, goal);
            if problem.option_count() > MOST_OPTIONS {
                continue;
            }
            // Shown if the test fails.
            println!("seed {seed}:\n{}", problem.spec());
            let truth = problem.brute_force(None);
            with_several += usize::from(truth.solutions.len() > 1);
            with_rules += usize::from(problem.has_rules() && !truth.solutions.is_empty());
            test(seed, &problem, &truth);
        }
        assert!(with_rules > 0 || goal == Goal::Irredundant, "{goal:?}");
        assert!(
            with_several >= seeds.clone().count() / 5,
            "{goal:?}: {with_several}"
        );
    }
}

/// Claims that hold, and that between them pin the truth down.
fn claims(problem: &Problem, truth: &Truth) -> Vec<String> {
    let mut claims = vec![format!("solutions == {}", truth.solutions.len())];
    let Some(&first) = truth.solutions.first() else {
        claims.push("unsolvable".into());
        return claims;
    };
    claims.extend(truth.cost.map(|cost| format!("cost == {cost}")));
    claims.extend((truth.solutions.len() == 1).then(|| "unique".into()));
    claims.push(format!(
        "covers o[k] for k in {:?}",
        Vec::from_iter(members(first))
    ));
    for option in 0..problem.option_count() {
        match truth
            .solutions
            .iter()
            .filter(|&&cover| has(cover, option))
            .count()
        {
            0 => claims.push(format!("never o[{option}]")),
            all if all == truth.solutions.len() => claims.push(format!("always o[{option}]")),
            _ => {}
        }
    }
    claims
}

fn with_claims(problem: &Problem, claims: &[String]) -> String {
    problem.spec() + &String::from_iter(claims.iter().map(|claim| format!("expect {claim}\n")))
}

/// The covers, which must not repeat, as a set.
#[track_caller]
fn distinct(covers: Vec<Cover>) -> BTreeSet<Cover> {
    let set = BTreeSet::from_iter(covers.iter().copied());
    assert_eq!(set.len(), covers.len(), "{covers:?}");
    set
}

mod library {
    use super::*;

    /// Has no threads, and a clock so fast that every chance to save is taken.
    #[derive(Default)]
    struct Hurried(AtomicU64);

    impl Host for Hurried {
        fn now(&self) -> Duration {
            Duration::from_millis(self.0.fetch_add(40, Ordering::Relaxed))
        }
    }

    /// Every state that was saved, which is all that a kill could leave.
    struct Saves(Vec<Vec<u8>>);

    impl Checkpoint for Saves {
        fn name(&self) -> String {
            "saves".into()
        }

        fn load(&mut self) -> Result<Option<Vec<u8>>, Error> {
            Ok(self.0.last().cloned())
        }

        fn save(&mut self, content: &[u8]) -> Result<(), Error> {
            self.0.push(content.into());
            Ok(())
        }
    }

    fn cover(solution: &Solution) -> Cover {
        solution
            .options()
            .iter()
            .map(|option| 1 << option.position())
            .sum()
    }

    fn settings(seed: u64) -> Settings {
        let engine = [Engine::Auto, Engine::Learn, Engine::Dlx][seed as usize % 3];
        Settings::new()
            .engine(engine)
            .threads(1 + seed as usize / 2 % 2)
            .seed(seed)
    }

    #[track_caller]
    fn assert_tally(tally: &Tally, truth: &Truth) {
        assert_eq!(
            tally.count().unwrap().to_u64(),
            Some(truth.solutions.len() as u64)
        );
        assert_eq!(tally.cost(), truth.cost.map(Number::from));
    }

    #[test]
    fn plain_questions_batches_and_claims() {
        for_each_problem(0..40, |seed, problem, truth| {
            let settings = settings(seed);
            let claims = claims(problem, truth);
            let files = MemoryFiles::new().file("records", "0\n-1\n1\n");
            let spec = Spec::from_text(with_claims(problem, &claims)).files(files);
            let model = spec.compile().unwrap();
            assert_eq!(model.options().len(), problem.option_count());
            assert_tally(&model.tally(&settings), truth);

            let listed = Vec::from_iter(model.solutions(&settings).map(Result::unwrap));
            assert_eq!(
                distinct(listed.iter().map(cover).collect()),
                truth.solutions
            );
            for solution in &listed {
                let penalties = solution.penalties();
                let amounts = penalties
                    .iter()
                    .map(|penalty| penalty.amount().to_i64().unwrap());
                assert_eq!(amounts.sum::<i64>(), problem.penalty(cover(solution)));
            }
            // Any solution of another problem will do as a start.
            let other = spec
                .clone()
                .param("banned", 0)
                .goal(coverc::Goal::Any)
                .compile()
                .unwrap();
            if let Some(start) = other.solve(&settings).unwrap().solution() {
                assert_tally(&model.starting_from(start).tally(&settings), truth);
            }
            let drawn = model
                .sample(3, &settings)
                .map(|found| cover(&found.unwrap()));
            let drawn = drawn.filter(|cover| truth.solutions.contains(cover));
            assert_eq!(drawn.count(), 3 * truth.solutions.len().min(1));

            let checked = model.check(&settings);
            assert_eq!(checked.len(), claims.len());
            assert!(checked.iter().all(|claim| claim.holds()), "{checked:?}");

            let batch = spec.each("banned", "records", &settings).unwrap();
            let tallies = Vec::from_iter(batch.map(|model| model.unwrap().tally(&settings)));
            assert_tally(&tallies[0], &problem.brute_force(Some(0)));
            assert_tally(&tallies[1], truth);
            assert_tally(&tallies[2], &problem.brute_force(Some(1)));
        });
    }

    #[test]
    fn a_count_goes_on_from_every_state_that_it_saves() {
        let mut stopped_midway = 0;
        for_each_problem(40..70, |seed, problem, truth| {
            let model = Spec::from_text(problem.spec()).compile().unwrap();
            let mut saves = Saves(Vec::new());
            // Each attempt gets longer, so the stops fall all over the count.
            for attempt in 1.. {
                let time = Duration::from_millis(50 * attempt * attempt);
                let hurried = Settings::with_host(Hurried::default()).timeout(time);
                let tally = model.tally_with_checkpoint(&mut saves, &hurried).unwrap();
                if tally.count().is_ok() {
                    assert_tally(&tally, truth);
                    break;
                }
                stopped_midway += usize::from(!saves.0.is_empty());
            }
            saves.0.dedup();
            for state in saves.0 {
                let resumed = model.tally_with_checkpoint(&mut Saves(vec![state]), &settings(seed));
                assert_tally(&resumed.unwrap(), truth);
            }
        });
        assert!(stopped_midway > 20, "{stopped_midway}");
    }

    #[test]
    fn shards_merge_to_the_whole() {
        for_each_problem(70..100, |seed, problem, truth| {
            let settings = settings(seed);
            let spec = Spec::from_text(problem.spec());
            let of = 2 + seed as usize / 2 % 2;
            let shards =
                Vec::from_iter((1..=of).map(|index| spec.shard(index, of, &settings).unwrap()));
            let counts = shards
                .iter()
                .map(|shard| shard.count(None, &settings).unwrap());
            let merged = Merged::new(counts.collect(), &settings).unwrap();
            assert_tally(&merged.tally().unwrap(), truth);

            for limit in [None, Some(1), Some(2)] {
                let lists = shards.iter().map(|shard| shard.solve(limit, &settings));
                let mut covers = Vec::new();
                let merged = Merged::new(lists.collect(), &settings).unwrap();
                let outcome = merged.search(&mut |solution| {
                    covers.push(cover(&solution));
                    ControlFlow::Continue(())
                });
                assert_eq!(outcome.unwrap().cost(), truth.cost.map(Number::from));
                let most = limit.map_or(usize::MAX, |limit| limit as usize);
                assert_eq!(covers.len(), truth.solutions.len().min(most));
                assert!(distinct(covers).is_subset(&truth.solutions));
            }
        });
    }
}

mod command_line {
    use super::*;

    fn answers(coverc: &Coverc, command: &str) -> Vec<Value> {
        let args = Vec::from_iter(command.split(' ').chain(["--format", "json"]));
        let output = coverc.run(&args);
        assert!(output.code <= 1, "{command}: {}", output.stderr);
        let answers = serde_json::Deserializer::from_str(&output.stdout).into_iter();
        answers.map(Result::unwrap).collect()
    }

    #[track_caller]
    fn assert_count(answer: &Value, truth: &Truth) {
        assert_eq!(
            answer["count"],
            truth.solutions.len().to_string(),
            "{answer}"
        );
        assert_eq!(answer["cost"].as_i64(), truth.cost, "{answer}");
    }

    #[track_caller]
    fn assert_list(answer: &Value, truth: &Truth) {
        let cover = |solution: &Value| {
            let options = solution["options"].as_array().unwrap().iter();
            options
                .map(|option| 1 << option["index"][0].as_u64().unwrap())
                .sum::<Cover>()
        };
        let covers = answer["solutions"].as_array().unwrap().iter().map(cover);
        assert_eq!(distinct(covers.collect()), truth.solutions, "{answer}");
        assert_eq!(answer["cost"].as_i64(), truth.cost, "{answer}");
    }

    #[test]
    fn every_command_gives_the_same_answer() {
        for_each_problem(100..110, |seed, problem, truth| {
            let claims = claims(problem, truth);
            let coverc = Coverc::new()
                .file("s.cover", with_claims(problem, &claims))
                .file("records", "-1\n1\n");
            let answers = |command: &str| answers(&coverc, command);
            assert_count(&answers("count s.cover")[0], truth);
            assert_list(&answers("solve s.cover --all")[0], truth);
            assert_eq!(
                answers("check s.cover")[0]["summary"]["passed"],
                claims.len()
            );

            let banned = problem.brute_force(Some(1));
            let counts = answers("count s.cover --each banned=records");
            assert_count(&counts[0], truth);
            assert_count(&counts[1], &banned);
            let lists = answers("solve s.cover --all --each banned=records");
            assert_list(&lists[0], truth);
            assert_list(&lists[1], &banned);

            let mut killed = coverc
                .command(&["count", "s.cover", "--checkpoint", "saved"])
                .spawn()
                .unwrap();
            while !coverc.path("saved").exists() && killed.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(100));
            }
            killed.kill().unwrap();
            killed.wait().unwrap();
            assert_count(&answers("count s.cover --checkpoint saved")[0], truth);

            let is_count = seed % 4 < 2;
            for index in 1..=2 {
                answers(&match is_count {
                    true => format!(
                        "count s.cover --shard {index}/2 -o {index} --checkpoint saved-{index}"
                    ),
                    false => format!("solve s.cover --all --shard {index}/2 -o {index}"),
                });
            }
            match is_count {
                true => assert_count(&answers("merge 1 2")[0], truth),
                false => assert_list(&answers("merge 1 2")[0], truth),
            }
        });
    }
}
