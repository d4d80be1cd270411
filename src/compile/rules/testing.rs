//! Random specs with rules, each with its meaning as Rust closures that know nothing of the compiler.

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;
use num_rational::Rational64 as Ratio;
use num_traits::Signed;

/// A set of the options `x[0]`, `x[1]`, and so on, with a bit for each.
pub type Choice = u32;

const DEEPEST: usize = 3;
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// An expression, and its value for any choice.
#[derive(Clone)]
pub struct Expr<T> {
    text: String,
    value: Rc<dyn Fn(Choice) -> T>,
}

impl<T> Expr<T> {
    fn new(text: String, value: impl Fn(Choice) -> T + 'static) -> Self {
        let value = Rc::new(value);
        Self { text, value }
    }

    pub fn at(&self, choice: Choice) -> T {
        (self.value)(choice)
    }
}

fn listed<T>(exprs: &[Expr<T>]) -> String {
    Vec::from_iter(exprs.iter().map(|expr| expr.text.as_str())).join(", ")
}

fn has(choice: Choice, option: usize) -> bool {
    choice >> option & 1 == 1
}

fn compares(symbol: &str, left: Ratio, right: Ratio) -> bool {
    match symbol {
        "==" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        _ => left >= right,
    }
}

/// Whether the nodes, with a bit for each, reach one another by the links.
fn is_connected(nodes: u32, links: &[(usize, usize)]) -> bool {
    let mut reached = nodes & nodes.wrapping_neg();
    for _ in 0..nodes.count_ones() {
        for &(a, b) in links {
            let ends = 1 << a | 1 << b;
            if ends & nodes == ends && ends & reached != 0 {
                reached |= ends;
            }
        }
    }
    reached == nodes
}

pub struct RandomSpec {
    pub text: String,
    pub options: usize,
    /// What the items, the givens and the forbids ask.
    pub basics: Vec<Expr<bool>>,
    pub rules: Vec<Expr<bool>>,
    /// The options' costs, and then the penalties.
    costs: Vec<Expr<Ratio>>,
    /// Each with whether it is a `max`. With no expression it is the cost.
    pub goals: Vec<(bool, Option<Expr<Ratio>>)>,
    rng: Rng,
    /// Runs of options that share an item.
    groups: Vec<Vec<usize>>,
    /// Expressions so far, which later ones repeat so that gates are shared.
    conditions: Vec<Expr<bool>>,
    numbers: Vec<Expr<Ratio>>,
}

impl RandomSpec {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut spec = Self {
            text: String::new(),
            options: rng.usize(3..=9),
            basics: Vec::new(),
            rules: Vec::new(),
            costs: Vec::new(),
            goals: Vec::new(),
            rng,
            groups: Vec::new(),
            conditions: Vec::new(),
            numbers: Vec::new(),
        };
        let penalties = spec.rng.usize(..6).saturating_sub(3);
        spec.declare_options(penalties > 0);
        for _ in 0..spec.rng.usize(..4) {
            spec.require();
        }
        for _ in 0..penalties {
            spec.penalise();
        }
        spec.set_goal(penalties > 0);
        spec
    }

    pub fn goal_values(&self, choice: Choice) -> Vec<Ratio> {
        let cost = || self.costs.iter().map(|part| part.at(choice)).sum();
        let value = |(_, measure): &(bool, Option<Expr<Ratio>>)| {
            measure.as_ref().map_or_else(cost, |own| own.at(choice))
        };
        self.goals.iter().map(value).collect()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn declare_options(&mut self, has_penalties: bool) {
        let is_priced = self.rng.bool();
        let given = self.rng.usize(..8 * self.options);
        let mut first = 0;
        while first < self.options {
            let members = Vec::from_iter(first..self.options.min(first + self.rng.usize(1..=4)));
            let item = format!("g[{first}]");
            let (declaration, allowed) = match self.rng.usize(..8) {
                0..3 => (Some(format!("item {item}")), 1..=1),
                3 => (Some(format!("item {item} at most 1")), 0..=1),
                4 => (Some(format!("item {item} at least 1 at most 2")), 1..=2),
                _ => (None, 0..=members.len()),
            };
            self.line(declaration.clone().unwrap_or_default());
            for &option in &members {
                let is_idle = declaration.is_none() && self.rng.usize(..12) == 0;
                let body = match declaration {
                    Some(_) => format!("{{ {item} }}"),
                    None => if is_idle { "{}" } else { "" }.into(),
                };
                let written = is_priced.then(|| self.constant());
                let cost = written.map_or(String::new(), |cost| format!("cost {cost}"));
                self.line(format!("option x[{option}] {body} {cost}"));
                let cost = written.unwrap_or(i64::from(!has_penalties).into());
                self.costs.push(Expr::new(String::new(), move |choice| {
                    cost * i64::from(has(choice, option))
                }));
                if is_idle && option != given {
                    self.basics
                        .push(Expr::new(String::new(), move |choice| !has(choice, option)));
                }
            }
            first += members.len();
            self.groups.push(members.clone());
            let count = move |choice| {
                members
                    .iter()
                    .filter(|&&option| has(choice, option))
                    .count()
            };
            self.basics.push(Expr::new(String::new(), move |choice| {
                allowed.contains(&count(choice))
            }));
        }
        let forbidden = self.rng.usize(..8 * self.options);
        for (word, option) in [("given", given), ("forbid", forbidden)] {
            if option < self.options {
                self.line(format!("{word} x[{option}]"));
                self.basics.push(Expr::new(String::new(), move |choice| {
                    has(choice, option) == (word == "given")
                }));
            }
        }
    }

    /// An open `where`, or none.
    fn guard(&mut self) -> Expr<bool> {
        match self.rng.usize(..3) {
            0 => {
                let depth = self.rng.usize(..DEEPEST);
                let guard = self.condition(depth);
                Expr::new(format!("where {}", guard.text), move |choice| {
                    guard.at(choice)
                })
            }
            _ => Expr::new(String::new(), |_| true),
        }
    }

    fn require(&mut self) {
        let guard = self.guard();
        let depth = self.rng.usize(1..=DEEPEST);
        let rule = match self.rng.usize(..8) {
            0 => self.connected(),
            1 => {
                let options = self.some_options();
                let count =
                    Self::weighted(options.iter().map(|&option| (option, 1.into())).collect());
                let symbol = ["<=", "=="][self.rng.usize(..2)];
                Expr::new(format!("{} {symbol} 1", count.text), move |choice| {
                    compares(symbol, count.at(choice), 1.into())
                })
            }
            2 | 3 => self.comparison(depth),
            _ => self.condition(depth),
        };
        self.line(format!("require {} {}", rule.text, guard.text));
        self.rules.push(Expr::new(String::new(), move |choice| {
            !guard.at(choice) || rule.at(choice)
        }));
    }

    fn penalise(&mut self) {
        let guard = self.guard();
        let depth = self.rng.usize(..=DEEPEST);
        let amount = self.number(depth);
        self.line(format!("penalty {} {}", amount.text, guard.text));
        self.costs.push(Expr::new(String::new(), move |choice| {
            amount.at(choice) * i64::from(guard.at(choice))
        }));
    }

    fn set_goal(&mut self, has_penalties: bool) {
        if self.rng.usize(..if has_penalties { 10 } else { 2 }) == 0 {
            return self.line("goal any".into());
        }
        for _ in 0..self.rng.usize(usize::from(!has_penalties)..3) {
            let depth = self.rng.usize(..=DEEPEST);
            let measure = (self.rng.usize(..5) > 0).then(|| self.number(depth));
            self.goals.push((self.rng.bool(), measure));
        }
        if has_penalties {
            let place = self.rng.usize(..=self.goals.len());
            self.goals.insert(place, (false, None));
        }
        let ranks = self.goals.iter().map(|(is_max, measure)| {
            let word = if *is_max { "max" } else { "min" };
            format!(
                "{word} {}",
                measure.as_ref().map_or("cost", |own| &own.text)
            )
        });
        self.line(format!("goal {}", Vec::from_iter(ranks).join(" then ")));
    }

    fn connected(&mut self) -> Expr<bool> {
        let count = self.rng.usize(2..=5);
        let nodes =
            Vec::from_iter((0..count + 1).map(|place| (place % count, self.condition(place % 2))));
        let link = |_| {
            (
                (self.rng.usize(..count), self.rng.usize(..=count)),
                self.condition(0),
            )
        };
        let links = Vec::from_iter((0..2 * count).map(link));
        fn open_list<T: std::fmt::Debug>(elements: &[(T, Expr<bool>)]) -> String {
            let pairs = elements
                .iter()
                .map(|(element, when)| format!("({element:?}, {})", when.text));
            format!(
                "[e for (e, there) in [{}] where there]",
                Vec::from_iter(pairs).join(", ")
            )
        }
        Expr::new(
            format!("connected({}, {})", open_list(&nodes), open_list(&links)),
            move |choice| {
                let nodes = nodes.iter().filter(|(_, when)| when.at(choice));
                let links = links.iter().filter(|(_, when)| when.at(choice));
                let links = Vec::from_iter(links.map(|(ends, _)| *ends));
                is_connected(nodes.fold(0, |all, (node, _)| all | 1 << node), &links)
            },
        )
    }

    /// Mostly small and whole. The wide ones take a `max` past what a table holds.
    fn constant(&mut self) -> Ratio {
        match self.rng.usize(..10) {
            0 => Ratio::new(self.rng.i64(-7..=7), self.rng.i64(2..=3)),
            1 => self.rng.i64(-150..=150).into(),
            _ => self.rng.i64(-2..=4).into(),
        }
    }

    /// A group, or any few options.
    fn some_options(&mut self) -> Vec<usize> {
        if self.rng.bool() {
            return self.groups[self.rng.usize(..self.groups.len())].clone();
        }
        let sure = self.rng.usize(..self.options);
        (0..self.options)
            .filter(|&option| option == sure || self.rng.bool())
            .collect()
    }

    fn weighted(terms: Vec<(usize, Ratio)>) -> Expr<Ratio> {
        let pairs = Vec::from_iter(
            terms
                .iter()
                .map(|(option, weight)| format!("({option}, {weight})")),
        );
        let text = format!("sum(w for (k, w) in [{}] where x[k])", pairs.join(", "));
        Expr::new(text, move |choice| {
            let chosen = terms.iter().filter(|(option, _)| has(choice, *option));
            chosen.map(|(_, weight)| weight).sum()
        })
    }

    fn several<T>(&mut self, depth: usize, make: fn(&mut Self, usize) -> Expr<T>) -> Vec<Expr<T>> {
        let count = self.rng.usize(1..=4);
        let part = |_| {
            let depth = self.rng.usize(..depth);
            make(self, depth)
        };
        (0..count).map(part).collect()
    }

    fn comparison(&mut self, depth: usize) -> Expr<bool> {
        let left = self.number(depth - 1);
        // Values that the number does take, so that the comparison could go either way.
        let mut sample = || left.at(self.rng.u32(..1 << self.options));
        let samples = [sample(), sample(), sample()];
        let word = if self.rng.bool() { "in" } else { "not in" };
        let symbol = COMPARISONS[self.rng.usize(..COMPARISONS.len())];
        match self.rng.usize(..6) {
            0 => {
                let [a, b, c] = samples;
                Expr::new(
                    format!("({} {word} [{a}, {b}, {c}])", left.text),
                    move |choice| samples.contains(&left.at(choice)) == (word == "in"),
                )
            }
            1 => {
                let first = samples[0].min(samples[1]).to_integer();
                let last = samples[0].max(samples[1]).to_integer();
                Expr::new(
                    format!("({} {word} {first}..{last})", left.text),
                    move |choice| {
                        let value = left.at(choice);
                        (value.is_integer() && (first..=last).contains(&value.to_integer()))
                            == (word == "in")
                    },
                )
            }
            2 | 3 => Expr::new(
                format!("({} {symbol} {})", left.text, samples[0]),
                move |choice| compares(symbol, left.at(choice), samples[0]),
            ),
            _ => {
                let right = self.number(depth - 1);
                Expr::new(
                    format!("({} {symbol} {})", left.text, right.text),
                    move |choice| compares(symbol, left.at(choice), right.at(choice)),
                )
            }
        }
    }

    fn condition(&mut self, depth: usize) -> Expr<bool> {
        if depth == 0 {
            let option = self.rng.usize(..self.options);
            return match self.rng.usize(..16) {
                0 => Expr::new(option.is_multiple_of(2).to_string(), move |_| {
                    option.is_multiple_of(2)
                }),
                1..4 if !self.conditions.is_empty() => {
                    self.conditions[self.rng.usize(..self.conditions.len())].clone()
                }
                4..8 => Expr::new(format!("(not x[{option}])"), move |choice| {
                    !has(choice, option)
                }),
                _ => Expr::new(format!("x[{option}]"), move |choice| has(choice, option)),
            };
        }
        let [a, b, c] = [depth - 1, self.rng.usize(..depth), 0].map(|depth| self.condition(depth));
        let made = match self.rng.usize(..12) {
            0 => Expr::new(format!("(not {})", a.text), move |choice| !a.at(choice)),
            1 => Expr::new(format!("({} and {})", a.text, b.text), move |choice| {
                a.at(choice) && b.at(choice)
            }),
            2 | 3 => Expr::new(format!("({} or {})", a.text, b.text), move |choice| {
                a.at(choice) || b.at(choice)
            }),
            4 => Expr::new(format!("({} == {})", a.text, b.text), move |choice| {
                a.at(choice) == b.at(choice)
            }),
            5 => Expr::new(
                format!("(if {} then {} else {})", c.text, a.text, b.text),
                move |choice| {
                    if c.at(choice) {
                        a.at(choice)
                    } else {
                        b.at(choice)
                    }
                },
            ),
            6 => {
                let parts = self.several(depth, Self::condition);
                Expr::new(format!("all([{}])", listed(&parts)), move |choice| {
                    parts.iter().all(|part| part.at(choice))
                })
            }
            7 | 8 => {
                let options = self.some_options();
                let is_wanted = self.rng.bool();
                let text = format!("(any(x[{options:?}]) == {is_wanted})");
                Expr::new(text, move |choice| {
                    options.iter().any(|&option| has(choice, option)) == is_wanted
                })
            }
            _ => self.comparison(depth),
        };
        self.conditions.push(made.clone());
        made
    }

    fn number(&mut self, depth: usize) -> Expr<Ratio> {
        let known = self.constant();
        if depth == 0 {
            let options = self.some_options();
            let made = match self.rng.usize(..8) {
                0 => Expr::new(format!("({known})"), move |_| known),
                1 | 2 if !self.numbers.is_empty() => {
                    self.numbers[self.rng.usize(..self.numbers.len())].clone()
                }
                3 | 4 => Expr::new(format!("count(x[{options:?}])"), move |choice| {
                    (options
                        .iter()
                        .filter(|&&option| has(choice, option))
                        .count() as i64)
                        .into()
                }),
                _ => Self::weighted(
                    options
                        .iter()
                        .map(|&option| (option, self.constant()))
                        .collect(),
                ),
            };
            self.numbers.push(made.clone());
            return made;
        }
        let [a, b] = [depth - 1, self.rng.usize(..depth)].map(|depth| self.number(depth));
        let made = match self.rng.usize(..10) {
            0 => Expr::new(format!("({} + {})", a.text, b.text), move |choice| {
                a.at(choice) + b.at(choice)
            }),
            1 => Expr::new(format!("({} - {})", a.text, b.text), move |choice| {
                a.at(choice) - b.at(choice)
            }),
            2 => Expr::new(format!("({} * ({known}))", a.text), move |choice| {
                a.at(choice) * known
            }),
            3 => Expr::new(format!("abs({} - ({known}))", a.text), move |choice| {
                (a.at(choice) - known).abs()
            }),
            4 | 5 => {
                let test = self.condition(depth - 1);
                Expr::new(
                    format!("(if {} then {} else {})", test.text, a.text, b.text),
                    move |choice| {
                        if test.at(choice) {
                            a.at(choice)
                        } else {
                            b.at(choice)
                        }
                    },
                )
            }
            6 => {
                let parts = self.several(depth, Self::condition);
                Expr::new(format!("count([{}])", listed(&parts)), move |choice| {
                    (parts.iter().filter(|part| part.at(choice)).count() as i64).into()
                })
            }
            word => {
                let parts = self.several(depth, Self::number);
                let is_max = word != 7;
                let text = format!(
                    "{}({}, {})",
                    if is_max { "max" } else { "min" },
                    a.text,
                    listed(&parts)
                );
                let pick = if is_max { Ord::max } else { Ord::min };
                Expr::new(text, move |choice| {
                    parts
                        .iter()
                        .map(|part| part.at(choice))
                        .fold(a.at(choice), pick)
                })
            }
        };
        self.numbers.push(made.clone());
        made
    }
}
