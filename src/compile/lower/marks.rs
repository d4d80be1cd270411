//! What options draw.

use crate::compile::program::Mark;
use crate::eval::{Evaluated, Machine};
use crate::matrix::OptionId;
use crate::model::atoms::Atoms;
use crate::model::picture::{Axis, FIRST_OWN_REGION, NO_REGION, Picture, Stroke};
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
    atoms: Atoms,
    strokes: Vec<Stroke>,
    ends: Vec<u32>,
}

impl Marks {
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
        let mut own_region = FIRST_OWN_REGION;
        for mark in marks {
            machine.each(&mark.clauses, |machine| {
                let value = self.atoms.add(&machine.eval(&mark.value)?);
                let (position, span) = (machine.eval(&mark.position)?, mark.position.span);
                let region = mark
                    .region
                    .as_ref()
                    .map(|region| machine.eval(region))
                    .transpose()?
                    .map(|region| self.atoms.add(&region));
                let most = machine.limits.entries / 4;
                if self.strokes.len() >= most {
                    return Err(super::too_many("marks", most, &mark.clauses, span));
                }
                let Some(positions) = position.as_seq().filter(|_| position.kind() == Kind::List)
                else {
                    return self.add(value, region.unwrap_or(NO_REGION), &position, span);
                };
                machine.spend(positions.len(), span)?;
                own_region = (own_region + 1).min(NO_REGION - 1);
                let region = region.unwrap_or(if positions.len() > 1 {
                    own_region
                } else {
                    NO_REGION
                });
                positions
                    .iter()
                    .try_for_each(|position| self.add(value, region, &position, span))
            })?;
        }
        self.ends.push(self.strokes.len() as u32);
        Ok(())
    }

    fn add(&mut self, value: u32, region: u32, position: &Value, span: Span) -> Evaluated<()> {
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
                    (*least, *most) = (n.min(*least), n.max(*most));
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
            value,
            region,
            coordinates,
        });
        Ok(())
    }

    pub fn finish(self) -> Option<Picture> {
        let mut axes = self.axes?.0.into_iter().rev().map(|extent| match extent {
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
            strokes: self.strokes,
            ends: self.ends,
        })
    }
}
