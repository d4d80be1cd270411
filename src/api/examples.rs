//! The specs that the library carries.

use super::Error;
use crate::source::closest;

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../specs/", $name, ".cover")))),*]
    };
}

const SPECS: &[(&str, &str)] = bundle![
    "calendar",
    "ci-shards",
    "code-owners",
    "codeowners-file",
    "colouring",
    "covering-array",
    "domination",
    "dominoes",
    "hexiamonds",
    "hexominoes",
    "hitori",
    "hitting-sets",
    "kakuro",
    "killer",
    "knuth",
    "langford",
    "matchsticks",
    "pairwise",
    "pentominoes",
    "queens",
    "rota",
    "slitherlink",
    "soma",
    "sudoku",
    "test-budget",
    "test-selection",
    "tetrahexes",
    "thermo-sudoku",
    "ward-rota",
    "word-square"
];

/// A bundled spec.
///
/// ```
/// use coverc::{Example, Settings, Spec};
///
/// let model = Spec::from_text(Example::named("queens")?.text()).compile()?;
/// assert_eq!(model.count(&Settings::new())?.to_u64(), Some(92));
/// assert!(Example::all().any(|example| example.name() == "sudoku"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Example {
    name: &'static str,
    text: &'static str,
}

impl Example {
    /// In order of name.
    pub fn all() -> impl Iterator<Item = Self> {
        SPECS.iter().map(|&(name, text)| Self { name, text })
    }

    /// The name may have its ending.
    pub fn named(name: &str) -> Result<Self, Error> {
        let bare = name.strip_suffix(".cover").unwrap_or(name);
        let found = Self::all().find(|example| example.name == bare);
        found.ok_or_else(|| {
            let error = Error::new("unknown-example", format!("no example is called `{name}`"));
            match closest(name, SPECS.iter().map(|(name, _)| name)) {
                Some(meant) => error.with_help(format!("did you mean `{meant}`?")),
                None => error.with_help("`coverc example` lists them"),
            }
        })
    }

    /// Such as `queens`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The whole spec.
    pub fn text(&self) -> &'static str {
        self.text
    }

    /// The first sentence of its opening comment.
    pub fn summary(&self) -> String {
        let comment = self.text.lines().map_while(|line| line.strip_prefix("# "));
        let comment = Vec::from_iter(comment).join(" ") + " ";
        let mut sentences = comment
            .split_inclusive(". ")
            .flat_map(|part| part.split_inclusive("? "));
        sentences.next().unwrap_or_default().trim_end().into()
    }
}
