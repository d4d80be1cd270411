//! What options draw, and what `show` adds to that.

use std::sync::Arc;

use crate::compile::program::{Mark, Program};
use crate::eval::{Evaluated, Machine, Node};
use crate::matrix::OptionId;
use crate::model::atoms::{Atom, Atoms};
use crate::model::picture::{Axis, Drawn, FIRST_OWN_REGION, NO_REGION, Picture, Stroke};
use crate::model::{Lattice, Style};
use crate::source::{Diagnostic, Span};
use crate::value::{Distinct, Kind, Value};

enum Extent {
    Numbers(i32, i32),
    Headings(Distinct),
}

#[derive(Default)]
pub struct Marks {
    /// Set by the first position, which was written at the span.
    axes: Option<(Vec<Extent>, Span)>,
    /// What a `picture` statement says, and where.
    lattice: Option<(Lattice, Span)>,
    /// What the options draw, if these are the marks of `show`.
    drawn: Arc<Drawn>,
    atoms: Atoms,
    strokes: Vec<Stroke>,
    ends: Vec<u32>,
    /// How many lists of positions the option at hand has drawn on.
    pieces: Atom,
}

impl From<&Axis> for Extent {
    fn from(axis: &Axis) -> Self {
        match axis {
            &Axis::Numbers { first, len } => {
                Self::Numbers(first as i32, (first + len as i64 - 1) as i32)
            }
            Axis::Headings(headings) => {
                let mut distinct = Distinct::default();
                for heading in headings {
                    distinct.insert(&heading.as_str().into());
                }
                Self::Headings(distinct)
            }
        }
    }
}

impl Marks {
    /// No marks yet, in the space of the options' picture if they have one.
    pub fn over(picture: Option<&Picture>, program: &Program) -> Self {
        let empty = Self {
            lattice: program.picture,
            ..Self::default()
        };
        let Some(picture) = picture else {
            return empty;
        };
        let axes = picture
            .layers
            .iter()
            .chain([&picture.rows, &picture.columns]);
        Self {
            axes: Some((axes.map(Extent::from).collect(), picture.first_position)),
            drawn: picture.drawn.clone(),
            atoms: picture.atoms.clone(),
            ..empty
        }
    }

    pub fn draw(
        &mut self,
        machine: &mut Machine,
        marks: &[Mark],
        option: OptionId,
    ) -> Evaluated<()> {
        if marks.is_empty() {
            return Ok(());
        }
        self.ends.resize(option as usize, self.strokes.len() as u32);
        self.pieces = 0;
        for mark in marks {
            self.add_marks(machine, mark)?;
        }
        self.ends.push(self.strokes.len() as u32);
        Ok(())
    }

    pub fn add_marks(&mut self, machine: &mut Machine, mark: &Mark) -> Evaluated<()> {
        machine.each(&mark.clauses, "`draw`", |machine| {
            self.add_binding(machine, mark)
        })
    }

    /// The marks of a `show` that are the same in every solution. It may do with options what no
    /// open value allows, so an error only says that a mark has to wait for a solution.
    pub fn add_known_marks(&mut self, machine: &mut Machine, mark: &Mark) -> Evaluated<()> {
        let forgive = |machine: &mut Machine, result: Evaluated<()>| match result {
            Err(error) if error.is_limit() => Err(error),
            _ => {
                machine.forget_error();
                Ok(())
            }
        };
        let walked = machine.each_guarded(&mark.clauses, |machine, guard| {
            if !machine.guards(guard).is_empty() {
                return Ok(());
            }
            let added = self.add_binding(machine, mark);
            forgive(machine, added)
        });
        forgive(machine, walked.map(drop))
    }

    fn add_binding(&mut self, machine: &mut Machine, mark: &Mark) -> Evaluated<()> {
        let value = self.atom(machine, &mark.value)?;
        let position = machine.eval_known(&mark.position, "a mark")?;
        let span = mark.position.span;
        let region = mark
            .region
            .as_ref()
            .map(|region| self.atom(machine, region));
        let region = region.transpose()?;
        let most = machine.limits.entries / 4;
        if self.strokes.len() >= most {
            return Err(super::too_many("marks", most, &mark.clauses, span));
        }
        let mut stroke = Stroke {
            value,
            region: region.unwrap_or(NO_REGION),
            coordinates: [0; 3],
            style: mark.style,
            is_first: true,
        };
        let Some(positions) = position.as_seq().filter(|_| position.kind() == Kind::List) else {
            machine.keep(size_of::<Stroke>());
            return self.add(stroke, &position, span);
        };
        machine.keep(positions.len().saturating_mul(size_of::<Stroke>()));
        machine.spend(positions.len(), span)?;
        self.pieces = (self.pieces + 1).min(NO_REGION - 1 - FIRST_OWN_REGION);
        if region.is_none() && positions.len() > 1 && mark.style == Style::Plain {
            stroke.region = FIRST_OWN_REGION + self.pieces;
        }
        for position in positions.iter() {
            self.add(stroke, &position, span)?;
            stroke.is_first = false;
        }
        Ok(())
    }

    #[inline(always)]
    fn atom(&mut self, machine: &mut Machine, node: &Node) -> Evaluated<Atom> {
        machine.with_value(node, |machine, value| match value.holds_open() {
            true => Err(machine.must_be_known(value, "a mark", node.span)),
            false => Ok(self.atoms.add(value)),
        })?
    }

    /// Most marks lie within the numbered rows and columns that earlier ones have reached.
    #[inline(always)]
    fn add(&mut self, stroke: Stroke, position: &Value, span: Span) -> Evaluated<()> {
        if let (Value::Point(point), Some((axes, _))) = (position, &self.axes)
            && let &[row, column] = point.coordinates()
            && let [Extent::Numbers(top, bottom), Extent::Numbers(left, right)] = axes[..]
            && (top..=bottom).contains(&row)
            && (left..=right).contains(&column)
        {
            let coordinates = [0, row, column];
            self.strokes.push(Stroke {
                coordinates,
                ..stroke
            });
            return Ok(());
        }
        self.add_anywhere(stroke, position, span)
    }

    fn add_anywhere(&mut self, stroke: Stroke, position: &Value, span: Span) -> Evaluated<()> {
        let refuse = |message: &str| {
            Diagnostic::error("bad-position", message)
                .label(span, format!("this gives {}", position.brief()))
        };
        let parts = position
            .as_seq()
            .filter(|parts| position.kind() == Kind::Tuple && (2..=3).contains(&parts.len()));
        let parts = parts.ok_or_else(|| {
            refuse("a position is `(row, column)` or `(layer, row, column)`")
                .help("for a single row, write `(0, k)`")
        })?;
        if let Some((Lattice::Hex | Lattice::Tri, statement)) = self.lattice
            && parts
                .iter()
                .rev()
                .take(2)
                .any(|part| part.kind() == Kind::Text)
        {
            return Err(refuse("hexagons and triangles have no headings")
                .label(statement, "the shape of the cells")
                .help(
                    "give rows and columns as whole numbers, or drop the `picture` for a table",
                ));
        }
        let extent = |part: Value| {
            if part.kind() == Kind::Text {
                Extent::Headings(Distinct::default())
            } else {
                Extent::Numbers(i32::MAX, i32::MIN)
            }
        };
        let (axes, first) = self
            .axes
            .get_or_insert_with(|| (parts.iter().map(extent).collect(), span));
        let unlike = |message: &str| {
            refuse(message)
                .label(*first, "the first position")
                .help("make every position alike; `str(...)` turns a number into a heading")
        };
        if axes.len() != parts.len() {
            return Err(unlike("some positions have a layer, and some have none"));
        }
        let mut coordinates = [0; 3];
        for ((axis, part), coordinate) in axes
            .iter_mut()
            .zip(parts.iter())
            .zip(&mut coordinates[3 - parts.len()..])
        {
            *coordinate = match (axis, part.as_int().and_then(|n| i32::try_from(n).ok())) {
                (Extent::Numbers(least, most), Some(n)) => {
                    *least = n.min(*least);
                    *most = n.max(*most);
                    n
                }
                (Extent::Headings(headings), _) if part.kind() == Kind::Text => {
                    headings.insert(&part).0 as i32
                }
                _ => {
                    return Err(unlike(
                        "each axis is all whole numbers of up to 31 bits, or all strings",
                    ));
                }
            };
        }
        self.strokes.push(Stroke {
            coordinates,
            ..stroke
        });
        Ok(())
    }

    /// The picture of what the options draw.
    pub fn finish(mut self) -> Option<Picture> {
        let drawn = Drawn {
            strokes: std::mem::take(&mut self.strokes),
            ends: std::mem::take(&mut self.ends),
        };
        self.drawn = drawn.into();
        self.into_shown()
    }

    /// The picture in which these marks belong to no option.
    pub fn into_shown(self) -> Option<Picture> {
        let (axes, first_position) = self.axes?;
        let mut axes = axes.into_iter().rev().map(|extent| match extent {
            Extent::Numbers(least, most) => Axis::Numbers {
                first: least.into(),
                len: most.abs_diff(least) as usize + 1,
            },
            Extent::Headings(headings) => Axis::Headings(
                headings
                    .iter()
                    .map(|heading| heading.to_text().into())
                    .collect(),
            ),
        });
        Some(Picture {
            columns: axes.next()?,
            rows: axes.next()?,
            layers: axes.next(),
            atoms: self.atoms,
            first_position,
            lattice: self.lattice.map(|(lattice, _)| lattice).unwrap_or_default(),
            drawn: self.drawn,
            shown: self.strokes,
        })
    }
}
