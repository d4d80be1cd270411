//! The same for specs with rules, which are evaluated as they are written.

use std::fmt::Write;

use fastrand::Rng;

use super::sentences::{blamed, items, options};
use super::{Constraints, Draft, compile, members, reason};

/// A condition on the options `p[a]`, `p[b]` and `p[c]`, or on the first four, with its meaning.
type Template = (&'static str, fn([bool; 3], [bool; 4]) -> bool);

const GUARD: &str = " where p[c]";

const TEMPLATES: &[Template] = &[
    ("p[a] or not p[b]", |[a, b, _], _| a || !b),
    ("p[a] or p[b]", |[a, b, _], _| a || b),
    ("count([p[a], p[b], p[c]]) <= 1", |it, _| count(&it) <= 1),
    ("count([p[a], p[b], p[c]]) == 2", |it, _| count(&it) == 2),
    ("any([p[a], p[b]]) == p[c]", |[a, b, c], _| (a || b) == c),
    ("p[a] != p[b] where p[c]", |[a, b, c], _| a != b || !c),
    (
        "3 * count([p[a]]) + 2 * count([p[b], p[c]]) >= 4",
        |[a, b, c], _| 3 * count(&[a]) + 2 * count(&[b, c]) >= 4,
    ),
    (
        "max(count([p[a], p[b]]), count([p[c]])) == 1",
        |[a, b, c], _| count(&[a, b]).max(count(&[c])) == 1,
    ),
    (
        "connected([k for k in 0..3 where p[k]], [(0, 1), (1, 2), (2, 3)])",
        |_, first| {
            first
                .split(|&is_in| !is_in)
                .filter(|run| !run.is_empty())
                .count()
                <= 1
        },
    ),
    (
        "connected(0..3, [(k, (k + 1) % 4) for k in 0..3 where not p[k]]) where p[c]",
        |[.., c], first| count(&first) <= 1 || !c,
    ),
];

/// So many options are in the connections.
const CONNECTED: usize = 4;

fn count(conditions: &[bool]) -> usize {
    conditions.iter().filter(|&&holds| holds).count()
}

/// A template, and the values of `a`, `b` and `c`. Its `id` is its place among the rules.
type Rule = (usize, [usize; 3]);

struct Ruled {
    draft: Draft,
    rules: Vec<Rule>,
    /// The options that have no primary item, are no switches, and are not given.
    idle: u32,
}

impl Ruled {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let mut draft = Draft::random(seed);
        draft.items.truncate(rng.usize(1..4));
        draft.kept.items = (1 << draft.items.len()) - 1;
        draft
            .options
            .resize(draft.options.len().max(CONNECTED), Vec::new());
        let mut idle = 0;
        for option in 0..draft.options.len() {
            draft.options[option].resize(draft.items.len(), None);
            let uses = |item: &usize| draft.options[option][*item].is_some();
            let mut used = members(draft.kept.items).filter(uses);
            if used.clone().all(|item| draft.bounds(item).is_none()) && used.next().is_some() {
                match option < CONNECTED {
                    true => draft.options[option].fill(None),
                    false => idle |= 1 << option & !draft.kept.given,
                }
            }
        }
        let mut places = Vec::from_iter(0..draft.options.len());
        let rules = (0..rng.u8(2..7)).map(|_| {
            rng.shuffle(&mut places);
            (
                rng.usize(..TEMPLATES.len()),
                [places[0], places[1], places[2]],
            )
        });
        Self {
            rules: rules.collect(),
            draft,
            idle,
        }
    }

    fn text(&self) -> String {
        let mut text = self.draft.text().replace(" {  }", "");
        let options = Vec::from_iter((0..self.draft.options.len()).map(|at| format!("o{at}")));
        _ = writeln!(text, "let p = [{}]", options.join(", "));
        for (place, (template, _)) in TEMPLATES.iter().enumerate() {
            let own = self
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| rule.0 == place);
            let bindings = Vec::from_iter(own.map(|(id, (_, [a, b, c]))| (id, a, b, c)));
            let condition = template.trim_end_matches(GUARD);
            let guard = &template[condition.len()..];
            _ = writeln!(
                text,
                "require {condition} for (id, a, b, c) in {bindings:?}{guard}"
            );
        }
        text
    }

    fn is_solvable(&self, draft: &Draft, rules: u32) -> bool {
        draft.covers().any(|chosen| {
            let is_chosen = |option: usize| chosen >> option & 1 == 1;
            members(rules).all(|id| {
                let (template, places) = self.rules[id];
                TEMPLATES[template].1(places.map(is_chosen), std::array::from_fn(is_chosen))
            })
        })
    }

    fn all_rules(&self) -> u32 {
        (1 << self.rules.len()) - 1
    }

    /// With its idle options forbidden.
    fn whole(&self) -> Draft {
        let forbidden = self.draft.kept.forbidden | self.idle;
        self.draft.with(Constraints {
            forbidden,
            ..self.draft.kept
        })
    }
}

fn rules_in(words: &str) -> u32 {
    let ids = words.split("id = ").skip(1);
    ids.fold(0, |set, rest| set | 1 << rest[..1].parse::<u32>().unwrap())
}

#[test]
fn a_reason_names_rules_that_are_unsolvable_alone_and_never_a_helper() {
    let marks = [
        "is minimal",
        "connected(",
        "room in `require",
        "never chosen",
        "no fewer",
    ];
    let mut seen = marks.map(|_| 0);
    for seed in 0..1200 {
        let spec = Ruled::random(seed);
        let whole = spec.whole();
        if spec.is_solvable(&whole, spec.all_rules()) {
            continue;
        }
        let reason = reason(&compile(&spec.text()));
        let notes = reason.notes.iter().map(String::as_str);
        let said = Vec::from_iter([reason.message.as_str()].into_iter().chain(notes));
        let words = said.join("\n");
        let context = format!("seed {seed}\n{}\n{words}", spec.text());
        assert!(!format!("{reason:?}").contains('_'), "{context}");

        let note = |start: &str| said.iter().find(|note| note.starts_with(start));
        let mut kept = blamed(&whole, &said);
        kept.forbidden |= note("never chosen").map_or(0, |note| options(note) & spec.idle);
        let core = whole.with(kept);
        let rules = rules_in(&words);
        assert!(!spec.is_solvable(&core, rules), "{context}");
        if note("this set is minimal").is_some() {
            let mut fewer_rules = members(rules).map(|dropped| rules ^ 1 << dropped);
            assert!(
                fewer_rules.all(|rest| spec.is_solvable(&core, rest)),
                "{context}"
            );
            let is_solvable = |rest| spec.is_solvable(&whole.with(rest), rules);
            assert!(kept.less_one().all(is_solvable), "{context}");
        }
        if let Some(fix) = note("nearest fix") {
            let solves = |left| spec.is_solvable(&whole.without_floors(left), spec.all_rules());
            let fewest = (0..=whole.kept.items)
                .filter(|&left| solves(left))
                .map(u32::count_ones)
                .min();
            assert!(solves(items(fix)), "{context}");
            assert_eq!(Some(items(fix).count_ones()), fewest, "{context}");
        }
        if let Some(advice) = note("repeat mode") {
            let solves = spec.is_solvable(&whole.in_repeat_mode(), spec.all_rules());
            assert_eq!(advice.contains("would solve it"), solves, "{context}");
        }
        for (mark, count) in marks.iter().zip(&mut seen) {
            *count += usize::from(words.contains(mark));
        }
    }
    assert!(!seen.contains(&0), "{marks:?} were seen {seen:?} times");
}
