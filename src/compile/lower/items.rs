//! `item` statements.

use super::{Lowering, too_many};
use crate::compile::program::Items;
use crate::eval::{Evaluated, Machine, Node};
use crate::matrix::Item;
use crate::model::Mode;
use crate::model::names::{Bounds, Declaration};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast;
use crate::value::Number;

/// In the matrix, in its family and in the tables that find it, apart from its index.
const BYTES_PER_ITEM: usize = 48;

impl Lowering {
    pub fn add_items(&mut self, machine: &mut Machine, items: &Items, span: Span) -> Evaluated<()> {
        let before = self.counts();
        let selection = &items.selection;
        let Self {
            matrix,
            names,
            index,
            ..
        } = self;
        // Each REF's declaration, which serves for as long as the bounds stay the same.
        let mut latest: Vec<Option<usize>> = vec![None; selection.references.len()];
        machine.each(&selection.clauses, "`item`", |machine| {
            let bounds = (!items.secondary)
                .then(|| bounds(machine, &items.bounds, names.mode))
                .transpose()?;
            for (reference, latest) in selection.references.iter().zip(&mut latest) {
                latest.take_if(|known| names.declarations[*known].bounds != bounds);
                let declaration = *latest.get_or_insert_with(|| {
                    let follows_mode =
                        !items.secondary && matches!(items.bounds, ast::Bounds::OfMode);
                    machine.keep(size_of::<Declaration>());
                    names.declarations.push(Declaration {
                        family: reference.family,
                        span: reference.span,
                        bounds: bounds.clone(),
                        follows_mode,
                    });
                    names.declarations.len() - 1
                });
                index.expand(machine, reference, |machine, index| {
                    let family = &mut names.item_families[reference.family];
                    index.encode(family, &mut names.index_atoms, reference.span)?;
                    if let Some(twin) = family.insert(&index.atoms, matrix.item_count() as u32) {
                        let first = names.declaration(twin);
                        return match first.bounds == bounds {
                            true => Ok(()),
                            false => Err(declared_differently(
                                &format!("{:#}", names.item(twin)),
                                first,
                                &names.declarations[declaration],
                            )),
                        };
                    }
                    if matrix.item_count() == machine.limits.items {
                        return Err(too_many(
                            "items",
                            machine.limits.items,
                            &selection.clauses,
                            reference.span,
                        ));
                    }
                    machine.keep(BYTES_PER_ITEM + size_of_val(&index.atoms[..]));
                    names
                        .items
                        .push((declaration as u32, family.len() as u32 - 1));
                    matrix.add_item(if items.secondary {
                        Item::Secondary
                    } else {
                        Item::EXACTLY_ONCE
                    });
                    Ok(())
                })?;
            }
            Ok(())
        })?;
        let families = Vec::from_iter(
            selection
                .references
                .iter()
                .map(|reference| self.names.item_families[reference.family].name.as_str()),
        );
        self.record_size(
            span,
            format!(
                "{}item {}",
                if items.secondary { "secondary " } else { "" },
                families.join(", ")
            ),
            before,
        );
        Ok(())
    }
}

fn bounds(machine: &mut Machine, written: &ast::Bounds<Node>, mode: Mode) -> Evaluated<Bounds> {
    let mut bound = |node: &Node| machine.amount(node, "a bound");
    let (min, max) = match written {
        ast::Bounds::OfMode => (Number::ONE, (mode == Mode::Exact).then_some(Number::ONE)),
        ast::Bounds::Exactly(count) => bound(count).map(|count| (count.clone(), Some(count)))?,
        ast::Bounds::Between(least, most) => (
            least.as_ref().map_or(Ok(Number::ZERO), &mut bound)?,
            most.as_ref().map(bound).transpose()?,
        ),
    };
    match (written, &max) {
        (ast::Bounds::Between(Some(least), Some(most)), Some(max)) if min > *max => {
            Err(Diagnostic::error(
                "bad-bounds",
                format!("nothing is at least {min} and at most {max}"),
            )
            .label(least.span, min.to_string())
            .label(most.span, max.to_string())
            .help("the lower bound comes first, and is no greater than the upper"))
        }
        _ => Ok(Bounds { min, max }),
    }
}

#[cold]
fn declared_differently(name: &str, first: &Declaration, second: &Declaration) -> Diagnostic {
    let words = |declaration: &Declaration| {
        declaration
            .bounds
            .as_ref()
            .map_or("secondary".into(), Bounds::to_string)
    };
    Diagnostic::error(
        "declared-twice",
        format!("{name} is declared twice, differently"),
    )
    .label(second.span, format!("now {}", words(second)))
    .label(first.span, format!("first {}", words(first)))
    .help("declare it once, with one kind and one set of bounds")
}
