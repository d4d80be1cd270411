//! Knuth's format, within what his programs read.

use std::io::Write;

use rustc_hash::FxHashSet;

use super::{Error, cannot_say, fates};
use crate::matrix::{Goal, Item, ItemId, OptionId};
use crate::model::Model;

const LONGEST_NAME: usize = 8;
const COLOURS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!\"#$%&'()*+,-./;<=>?@[\\]^_`{}~";
const OTHERS: &str = "use `--to lp` or `--to json`";

/// Each item's own name where that fits, and else `#` and its number.
fn names(model: &Model) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |item: ItemId| {
        let own = model
            .item_name(item)
            .to_string()
            .replace(['"', ']'], "")
            .replace('[', ".");
        let fits = own.len() <= LONGEST_NAME
            && own
                .bytes()
                .all(|byte| byte.is_ascii_graphic() && !b":|#".contains(&byte));
        if fits && taken.insert(own.clone()) {
            own
        } else {
            format!("#{item:x}")
        }
    };
    (0..model.problem.matrix.item_count() as ItemId)
        .map(name)
        .collect()
}

pub fn write(model: &Model, out: &mut dyn Write) -> Result<(), Error> {
    let problem = &model.problem;
    let matrix = &model.problem.matrix;
    let has_costs = problem.goal.has_cost();
    if problem.goal == Goal::MaxCost {
        return Err(cannot_say("`goal max cost`", None, OTHERS));
    }
    let fates = fates(problem);
    let names = names(model);
    let is_shut = |item: &ItemId| matches!(matrix.item(*item), Item::Primary { max: 0, .. });
    let options = Vec::from_iter(matrix.options().filter(|&option| {
        !fates[option as usize].is_barred && !matrix.items_of(option).iter().any(is_shut)
    }));
    let mut lengths = vec![0; names.len()];
    let mut palettes = vec![Vec::new(); names.len()];
    for &option in &options {
        let refuse = |what| Err(cannot_say(what, model.option_span(option), OTHERS));
        if has_costs && (matrix.cost(option) < 0 || !model.cost(matrix.cost(option)).is_whole()) {
            return refuse("a cost that is negative or a fraction");
        }
        for entry in matrix.entries(option) {
            lengths[entry.item as usize] += 1;
            let palette = &mut palettes[entry.item as usize];
            match matrix.item(entry.item) {
                Item::Primary { .. } if entry.weight() > 1 => {
                    return match entry.item as usize >= model.own_items() {
                        true => Err(cannot_say(
                            "a rule that needs weights",
                            model.item_span(entry.item),
                            OTHERS,
                        )),
                        false => refuse("a weight"),
                    };
                }
                Item::Secondary if entry.colour() != 0 && !palette.contains(&entry.colour()) => {
                    palette.push(entry.colour())
                }
                _ => {}
            }
            if palette.len() > COLOURS.len() {
                return refuse("so many colours on one item");
            }
        }
    }
    let mut primary = Vec::new();
    let mut secondary = Vec::new();
    for ((id, item), name) in (0..).zip(matrix.items()).zip(&names) {
        match *item {
            Item::Secondary => secondary.push(name.clone()),
            Item::Primary { min: 0, max: 0 } => {}
            // An item that nothing can meet is left with no options.
            Item::Primary { min, max } if min > max.min(lengths[id as usize]) => {
                primary.extend([format!("#n{id:x}"), name.clone()])
            }
            Item::Primary { min, max } => match (min, max.min(lengths[id as usize].max(1))) {
                (1, 1) => primary.push(name.clone()),
                _ if has_costs => {
                    return Err(cannot_say(
                        "bounds, or repeat mode, together with costs",
                        model.item_span(id),
                        "add `--goal any`, or use `--to lp`",
                    ));
                }
                (min, max) if min == max => primary.push(format!("{min}|{name}")),
                (min, max) => primary.push(format!("{min}:{max}|{name}")),
            },
        }
    }
    let forcing = |option: OptionId| {
        fates[option as usize]
            .is_given
            .then(|| format!("#g{option:x}"))
    };
    primary.extend(matrix.options().filter_map(forcing));
    if primary.is_empty() {
        return Err(cannot_say("a matrix with no primary item", None, OTHERS));
    }
    writeln!(
        out,
        "{}{}{}",
        primary.join(" "),
        if secondary.is_empty() { "" } else { " | " },
        secondary.join(" ")
    )?;
    let mut line = Vec::new();
    for &option in &options {
        line.clear();
        for entry in matrix.entries(option) {
            line.extend(names[entry.item as usize].as_bytes());
            if let Some(place) = palettes[entry.item as usize]
                .iter()
                .position(|&colour| colour == entry.colour())
            {
                line.extend([b':', COLOURS[place]]);
            }
            line.push(b' ');
        }
        for token in forcing(option)
            .into_iter()
            .chain(has_costs.then(|| format!("|{}", model.cost(matrix.cost(option)))))
        {
            write!(line, "{token} ")?;
        }
        line.pop();
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
