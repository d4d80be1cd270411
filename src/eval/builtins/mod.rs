//! The built-in functions: their table, and what they share.

mod choices;
mod graphs;
mod lists;
mod numbers;
mod paths;
mod puzzles;
mod real_data;
mod text;

use std::ops::RangeInclusive;

pub use paths::Patterns;

use super::code::Node;
use super::{Evaluated, Machine};
use crate::source::{Diagnostic, Span};
use crate::value::{Grid, Kind, Map, Number, Seq, Value};

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    pub usage: &'static str,
    /// The usage with what may be added to it.
    pub signature: &'static str,
    pub help: &'static str,
    run: fn(&mut Call) -> Evaluated,
}

const ANY: usize = usize::MAX;

macro_rules! table {
    ($($module:ident :: $function:ident as $name:literal ($arguments:literal $(, $more:literal)?) $arity:expr, $help:literal;)*) => {
        &[$(Builtin {
            name: $name,
            arity: $arity,
            usage: concat!($name, "(", $arguments, ")"),
            signature: concat!($name, "(", $arguments, $(", ", $more,)? ")"),
            help: $help,
            run: $module::$function,
        }),*]
    };
}

static ALL: &[Builtin] = table! {
    numbers::abs as "abs" ("number") 1..=1,
        "The number without its sign.";
    numbers::floor as "floor" ("number") 1..=1,
        "The greatest whole number that is not above it.";
    numbers::ceil as "ceil" ("number") 1..=1,
        "The least whole number that is not below it.";
    numbers::round as "round" ("number") 1..=1,
        "The nearest whole number. Halves go away from 0.";
    numbers::isqrt as "isqrt" ("number") 1..=1,
        "The square root, rounded down.";
    numbers::number as "number" ("text", "mark?") 1..=2,
        "The number that a text spells. The decimal mark may be named.";
    numbers::sum as "sum" ("list") 1..=1,
        "The numbers added up.";
    numbers::prod as "prod" ("list") 1..=1,
        "The numbers multiplied together.";
    lists::min as "min" ("list", "...") 1..=ANY,
        "The least of a list, or of several values.";
    lists::max as "max" ("list", "...") 1..=ANY,
        "The greatest of a list, or of several values.";
    lists::len as "len" ("list") 1..=1,
        "How many elements, keys or characters there are.";
    lists::count as "count" ("conditions") 1..=1,
        "How many of the conditions are true.";
    lists::any as "any" ("list") 1..=1,
        "Whether some condition is true.";
    lists::all as "all" ("list") 1..=1,
        "Whether every condition is true.";
    lists::sorted as "sorted" ("list") 1..=1,
        "The elements in rising order.";
    lists::reversed as "reversed" ("list") 1..=1,
        "The elements from last to first.";
    lists::unique as "unique" ("list") 1..=1,
        "The elements with repeats left out.";
    lists::list as "list" ("values") 1..=1,
        "What `for` would walk, as a list.";
    lists::tuple as "tuple" ("list") 1..=1,
        "The elements as a tuple.";
    lists::enumerate as "enumerate" ("list") 1..=1,
        "Each element as `(place, element)`, counting from 0.";
    lists::flatten as "flatten" ("lists") 1..=1,
        "The lists joined into one. It goes one level deep.";
    lists::zip as "zip" ("list, list", "...") 2..=ANY,
        "Tuples of the elements at each place, up to the shortest list.";
    lists::keys as "keys" ("map") 1..=1,
        "A map's keys, in order.";
    lists::values as "values" ("map") 1..=1,
        "A map's values, in order.";
    lists::pairs as "pairs" ("map") 1..=1,
        "A map's `(key, value)` pairs, in order.";
    lists::get as "get" ("map, key, default") 3..=3,
        "The key's value, or the default if the map has no such key.";
    lists::group as "group" ("pairs") 1..=1,
        "A map from each key of the `(key, value)` pairs to the list of its values.";
    choices::product as "product" ("list, list", "...") 1..=ANY,
        "Every tuple with one element from each list.";
    choices::tuples as "tuples" ("list, k") 2..=2,
        "Every tuple of `k` elements, with repeats.";
    choices::combinations as "combinations" ("list, k") 2..=2,
        "Every choice of `k` elements, as a tuple.";
    choices::permutations as "permutations" ("list, k") 1..=2,
        "Every order of `k` elements, or without `k` of them all, as a tuple.";
    text::str as "str" ("value") 1..=1,
        "The value as text.";
    text::split as "split" ("text, separator") 2..=2,
        "The parts of the text between separators.";
    text::join as "join" ("list, separator") 2..=2,
        "The elements as one text, with the separator between them.";
    text::lines as "lines" ("text") 1..=1,
        "The lines of the text.";
    text::words as "words" ("text") 1..=1,
        "The parts of the text between runs of white space.";
    text::trim as "trim" ("text") 1..=1,
        "The text without white space at either end.";
    text::lower as "lower" ("text") 1..=1,
        "The text in lower case.";
    text::upper as "upper" ("text") 1..=1,
        "The text in upper case.";
    text::contains as "contains" ("text, part") 2..=2,
        "Whether the part occurs in the text.";
    text::starts_with as "starts_with" ("text, part") 2..=2,
        "Whether the text starts with the part.";
    text::ends_with as "ends_with" ("text, part") 2..=2,
        "Whether the text ends with the part.";
    text::replace as "replace" ("text, old, new") 3..=3,
        "The text with each `old` replaced by `new`.";
    paths::glob as "glob" ("path, pattern") 2..=2,
        "Whether the path matches. `*` stays within a folder, and `**/` is any folders.";
    paths::gitmatch as "gitmatch" ("path, pattern") 2..=2,
        "Whether the path matches, as in .gitignore and CODEOWNERS.";
    real_data::date as "date" ("text", "order?") 1..=2,
        "The day's number, from 1970-01-01. The order is `dmy`, `mdy` or `ymd`.";
    real_data::iso as "iso" ("day") 1..=1,
        "A day's number as a date such as 2027-03-04.";
    real_data::weekday as "weekday" ("day") 1..=1,
        "0 for Monday, up to 6 for Sunday.";
    real_data::junit as "junit" ("text") 1..=1,
        "A map from each test of a JUnit report to its seconds.";
    real_data::lcov as "lcov" ("text") 1..=1,
        "A map from each test of an LCOV trace to the lines that it hit.";
    graphs::adjacent as "adjacent" ("board", "lattice?") 1..=2,
        "Each pair `(p, q)` of positions that share a side, with `p < q`.";
    graphs::neighbours as "neighbours" ("position, board", "lattice?") 2..=3,
        "The board's positions that share a side with this one.";
    graphs::connected as "connected" ("nodes, links") 2..=2,
        "Whether every node reaches every other along the links.";
    puzzles::box_of as "box" ("rows, columns", "third?") 2..=3,
        "The positions of a rectangle or a cuboid, in row-major order.";
    puzzles::cells as "cells" ("grid", "symbols?") 1..=2,
        "A grid's positions, or those that hold one of the symbols.";
    puzzles::symbols as "symbols" ("grid") 1..=1,
        "A grid's different cells, sorted.";
    puzzles::shape as "shape" ("text") 1..=1,
        "The positions of all but spaces and `.`, where `/` also ends a row.";
    puzzles::solid as "solid" ("text") 1..=1,
        "As `shape`, with a blank line or `//` between layers.";
    puzzles::polyominoes as "polyominoes" ("n", "moves?") 1..=2,
        "One shape of each kind with `n` squares.";
    puzzles::polycubes as "polycubes" ("n", "moves?") 1..=2,
        "One shape of each kind with `n` cubes.";
    puzzles::polyhexes as "polyhexes" ("n") 1..=1,
        "One shape of each kind with `n` hexagons.";
    puzzles::polyiamonds as "polyiamonds" ("n") 1..=1,
        "One shape of each kind with `n` triangles.";
    puzzles::placements as "placements" ("shape, board", "moves?") 2..=3,
        "Each list of positions that the piece can fill on the board.";
    puzzles::grid as "grid" ("text", "separator?") 1..=2,
        "The text as a grid, read with `g[r, c]`, `g.rows` and `g.cols`.";
    puzzles::load as "load" ("path", "sheet?") 1..=2,
        "A data file's value, or any other file's text. The path starts from this file.";
};

pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.name == name)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    ALL.iter().map(|builtin| builtin.name)
}

/// What to write for another language's function.
pub fn foreign(name: &str, arguments: &[&str]) -> Option<String> {
    let all = arguments.join(", ");
    let spelling = match (name, arguments) {
        ("range", [end]) => format!("0..<{end}"),
        ("range", [start, end]) => format!("{start}..<{end}"),
        ("range", _) => "[2 * k for k in 0..<n]".into(),
        ("int", _) => format!("number({all})` for text, or `floor({all})"),
        ("float", _) => format!("number({all})"),
        ("set", _) => format!("unique({all})"),
        ("sqrt", _) => format!("isqrt({all})"),
        ("pow", [base, exponent]) => format!("{base} ** {exponent}"),
        ("length" | "size", _) => format!("len({all})"),
        ("items", _) => format!("pairs({all})"),
        ("neighbors", _) => format!("neighbours({all})"),
        ("strip", _) => format!("trim({all})"),
        ("sort", _) => format!("sorted({all})"),
        ("open" | "read", _) => format!("load({all})"),
        ("dict", _) => "{key: value for (key, value) in ...}".into(),
        ("map" | "filter", _) => "[f(x) for x in xs where ...]".into(),
        _ => return None,
    };
    Some(format!("write `{spelling}`"))
}

/// One call, with its arguments evaluated.
pub(super) struct Call<'a> {
    pub machine: &'a mut Machine,
    pub builtin: &'static Builtin,
    pub values: &'a [Value],
    pub nodes: &'a [Node],
    pub span: Span,
}

impl<'a> Call<'a> {
    /// An error from a helper gets the call's place.
    pub fn run(mut self) -> Evaluated {
        (self.builtin.run)(&mut self).map_err(|error| {
            match error.stop.is_some()
                || error.labels.iter().any(|label| self.span.holds(label.span))
            {
                true => error,
                false => error.label(self.span, "in this call"),
            }
        })
    }

    #[cold]
    fn needs(&self, wanted: &str, argument: usize) -> Diagnostic {
        self.refuse(wanted, &self.values[argument], argument)
    }

    /// `found` is an argument, or a part of one.
    #[cold]
    fn refuse(&self, wanted: &str, found: &Value, argument: usize) -> Diagnostic {
        let help = match found.kind() {
            Kind::Text if wanted.contains("number") => {
                "text is never taken for a number: use `number(...)`".into()
            }
            Kind::Number if wanted.contains("string") => {
                "make text of a number with `str(...)`".into()
            }
            Kind::Bool if wanted.contains("number") => {
                "`count` gives the number of conditions that are true".into()
            }
            Kind::None => "leave `none` out first, as in `where x != none`".into(),
            _ => format!("write `{}`", self.builtin.usage),
        };
        let error = Diagnostic::error(
            "wrong-kind",
            format!(
                "`{}` needs {wanted}, not {}",
                self.builtin.name,
                found.kind().one()
            ),
        );
        let verb = if std::ptr::eq(found, &self.values[argument]) {
            "is"
        } else {
            "holds"
        };
        found.traced(
            error
                .label(
                    self.nodes[argument].span,
                    format!("this {verb} {}", found.brief()),
                )
                .help(help),
        )
    }

    fn number(&self, argument: usize) -> Evaluated<Number> {
        self.values[argument]
            .as_number()
            .ok_or_else(|| self.needs("a number", argument))
    }

    fn count(&self, argument: usize) -> Evaluated<usize> {
        let count = self.values[argument]
            .as_int()
            .and_then(|n| usize::try_from(n).ok());
        let message = || format!("`{}` needs a whole number from 0 up", self.builtin.name);
        let wrong = || {
            self.values[argument]
                .blamed("wrong-kind", message(), self.nodes[argument].span)
                .help(format!("write `{}`", self.builtin.usage))
        };
        count.ok_or_else(wrong)
    }

    /// Pays for one pass over the text.
    fn text(&mut self, argument: usize) -> Evaluated<&'a str> {
        let text = self.values[argument]
            .as_str()
            .ok_or_else(|| self.needs("a string", argument))?;
        self.spend(text.len() / 8)?;
        Ok(text)
    }

    fn optional_text(&mut self, argument: usize) -> Evaluated<Option<&'a str>> {
        (argument < self.values.len())
            .then(|| self.text(argument))
            .transpose()
    }

    fn map(&self, argument: usize) -> Evaluated<&'a Map> {
        match &self.values[argument] {
            Value::Map(map) => Ok(map),
            _ => Err(self.needs("a map", argument)),
        }
    }

    fn grid(&mut self, argument: usize) -> Evaluated<&'a Grid> {
        match &self.values[argument] {
            Value::Grid(grid) => self.spend(grid.cells().len()).map(|()| &**grid),
            _ => Err(self.needs("a grid", argument)),
        }
    }

    /// An argument as `for` would walk it.
    fn walkable(&mut self, argument: usize) -> Evaluated<Walked> {
        let value = self
            .machine
            .walkable(self.values[argument].clone(), self.span)?;
        match value.as_seq() {
            Some(_) => Ok(Walked(value)),
            None => Err(self.needs("a list", argument)),
        }
    }

    /// The same, with a pass over it and a list as long paid for.
    fn elements(&mut self, argument: usize) -> Evaluated<Walked> {
        let walked = self.walkable(argument)?;
        self.machine.allow_list(walked.seq().len(), self.span)?;
        Ok(walked)
    }

    fn spend(&mut self, steps: usize) -> Evaluated<()> {
        self.machine.spend(steps, self.span)
    }
}

/// A list or a tuple.
struct Walked(Value);

impl Walked {
    fn seq(&self) -> Seq<'_> {
        self.0.as_seq().unwrap_or(Seq::Values(&[]))
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + '_ {
        self.seq().iter()
    }
}
