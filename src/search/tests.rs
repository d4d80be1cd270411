//! Every engine against brute force.

use super::testing::{GOALS, brute_force, listed, random_problem, sorted};
use super::{Engine, Settings, count};

#[test]
fn dancing_links_agree_with_brute_force() {
    let settings = Settings {
        engine: Engine::Dlx,
        ..Settings::default()
    };
    for (seed, goal) in (0..4000).zip(GOALS.into_iter().cycle()) {
        let problem = random_problem(seed, goal);
        let expected = brute_force(&problem);
        assert_eq!(
            sorted(listed(&problem, &settings, None)),
            expected,
            "seed {seed}"
        );
        assert_eq!(
            count(&problem, &settings),
            Ok(expected.len().into()),
            "seed {seed}"
        );
    }
}
