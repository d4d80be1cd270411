//! Lowers an open `connected` to a connection of the matrix, which the engines keep by themselves.

use super::encoder::Encoder;
use crate::eval::Evaluated;
use crate::eval::open::Conditions;
use crate::matrix::Link;
use crate::model::RuleId;
use crate::value::Distinct;
use crate::value::open::{Condition, OpenList};

/// A connection whose conditions have no options yet. None of them is `FALSE`.
pub struct OpenConnection {
    pub rule: RuleId,
    pub guard: Condition,
    pub nodes: Vec<Condition>,
    pub links: Vec<([u32; 2], Condition)>,
}

impl Encoder<'_> {
    pub fn connect(&mut self, guard: Condition, [nodes, links]: &[OpenList; 2]) -> Evaluated<()> {
        let guard = self.simplified(guard);
        if guard == Condition::FALSE {
            return Ok(());
        }
        let mut places = Distinct::default();
        // A node that is listed several times is there if any of its mentions is.
        let mut mentions = Vec::<Conditions>::new();
        for (node, &when) in nodes.values.iter().zip(&nodes.guards) {
            let when = self.simplified(when);
            if when != Condition::FALSE {
                let (place, _) = places.insert(node);
                mentions.resize_with(places.len(), Conditions::new);
                mentions[place].push(when);
            }
        }
        let mut connection = OpenConnection {
            rule: self.source.rule,
            guard,
            nodes: mentions
                .into_iter()
                .map(|whens| self.graph.any(whens))
                .collect(),
            links: Vec::new(),
        };
        for (link, &when) in links.values.iter().zip(&links.guards) {
            let ends = link.as_seq().expect("a link has been checked to be a pair");
            let when = self.simplified(when);
            if let [Some(from), Some(to)] = [0, 1].map(|end| places.position(&ends.at(end)))
                && from != to
                && when != Condition::FALSE
            {
                connection.links.push(([from as u32, to as u32], when));
            }
        }
        let whens = connection.links.iter().map(|(_, when)| when);
        for condition in whens.chain(&connection.nodes).chain([&guard]) {
            self.need(condition.term());
        }
        let size = connection.nodes.len() + connection.links.len();
        self.machine.keep(2 * size * size_of::<Link>());
        self.connections.push(connection);
        self.spend(nodes.guards.len() + links.guards.len())
    }
}
