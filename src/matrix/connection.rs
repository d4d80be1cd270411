//! The one constraint that is no item: that a graph which depends on the options is connected.

use super::OptionId;

/// That an option is chosen, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub option: OptionId,
    pub chosen: bool,
}

/// A link works both ways, and counts only if both its ends are present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// Places in the connection's `nodes`.
    pub ends: [u32; 2],
    /// When the link is present. `None` is always.
    pub when: Option<Literal>,
}

/// Every node that is present reaches every other. With no nodes it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Connection {
    /// When the constraint applies. `None` is always.
    pub guard: Option<Literal>,
    /// When each node is present. `None` is always.
    pub nodes: Vec<Option<Literal>>,
    pub links: Vec<Link>,
}
