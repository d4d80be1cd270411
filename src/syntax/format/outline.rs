//! All that formatting must keep of a spec. It shares no code with the layout, which it checks.

use crate::source::{Diagnostic, FileId};
use crate::syntax::tokens::Tokens;
use crate::syntax::{MOST_ERRORS, Pair, Rule, statements};

#[derive(Debug, PartialEq)]
pub struct Outline<'a> {
    /// The nodes of the trees in pre-order, each with its number of children.
    nodes: Vec<(Rule, usize)>,
    tokens: Vec<&'a str>,
    comments: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(file: FileId, text: &'a str) -> Result<Self, Vec<Diagnostic>> {
        let mut outline = Self {
            nodes: Vec::new(),
            tokens: Vec::new(),
            comments: Vec::new(),
        };
        let mut errors = Vec::new();
        let mut statements = statements(file, text).map_err(|error| vec![error])?;
        while errors.len() < MOST_ERRORS
            && let Some((_, tree)) = statements.next_with_tree()
        {
            match tree {
                Ok(tree) => outline.add_tree(tree),
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut end = 0;
        for token in Tokens::new(text, 0) {
            outline.add_comments(&text[end..token.start]);
            outline.tokens.push(token.text);
            end = token.end();
        }
        outline.add_comments(&text[end..]);
        Ok(outline)
    }

    fn add_tree(&mut self, tree: Pair) {
        let rule = tree.as_rule();
        let children = tree.into_inner();
        self.nodes.push((rule, children.len()));
        children.for_each(|child| self.add_tree(child));
    }

    fn add_comments(&mut self, gap: &'a str) {
        let lines = gap.lines().map(str::trim);
        self.comments.extend(lines.filter(|line| !line.is_empty()));
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;
    use crate::source::{SourceFile, Sources};

    #[test]
    fn it_tells_apart_all_but_white_space() {
        let file = Sources::default().add(SourceFile::new("spec", ""));
        let outline = |text| Outline::of(file, text).unwrap();
        let spec = outline("option { a with x = \" \", b = 2 } # c");
        assert_eq!(spec, outline("option{\n a with x=\" \",b=2\n}\n# c \n"));
        for other in [
            "option { a with x = \" \",\n b = 2 } # c",
            "option { a with x = \"  \", b = 2 } # c",
            "option { a with x = \" \", b = 2 } #c",
            "option { a with x = \" \", b = 2 }",
        ] {
            assert_ne!(spec, outline(other), "{other}");
        }
    }
}
