//! Rows as a program writes them: nested lists, tuples or arrays in Python, C, MATLAB and the like.
//!
//! The text is cut into tokens and nested by its brackets. A bracket with no bracket inside holds
//! a row, or several if `;` or line ends divide it. Declarations, comments and constructors around
//! the rows are passed over. Anything that could change the rows, such as `.T`, is refused.

const DEEPEST: usize = 16;

/// The functions that give back the rows that they are given, in lower case.
const CONSTRUCTORS: [&str; 22] = [
    "array",
    "arrayof",
    "asarray",
    "aslist",
    "c",
    "csr_array",
    "csr_matrix",
    "dataframe",
    "double",
    "int8",
    "intarrayof",
    "list",
    "listof",
    "logical",
    "mat",
    "matrix",
    "of",
    "rbind",
    "sparse",
    "tensor",
    "tuple",
    "uint8",
];

#[derive(Clone)]
pub struct Row<'a> {
    pub text: &'a str,
    /// Without their quotes.
    pub cells: Vec<&'a str>,
}

/// Why the rows cannot be told.
pub struct Flaw<'a> {
    /// A slice of the text.
    pub part: &'a str,
    pub message: &'static str,
}

impl Flaw<'_> {
    pub const HELP: &'static str = "write the rows out alone, as in `[[1, 0], [0, 1]]`";
}

fn flaw<'a, T>(part: &'a str, message: &'static str) -> Result<T, Flaw<'a>> {
    Err(Flaw { part, message })
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_.!+-?".contains(letter)
}

/// A number, a truth value or a blank.
fn is_value(token: &str) -> bool {
    let words = ["true", "false", "none", "null"];
    let digits = token.trim_start_matches(['-', '+', '.']);
    digits.starts_with(|letter: char| letter.is_ascii_digit())
        || words.iter().any(|word| token.eq_ignore_ascii_case(word))
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '\''])
}

fn is_name(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') && !is_value(token)
}

/// Words, strings, line ends and single marks. Comments and sizes such as `m[2][3]` are left out.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() && letter != '\n');
            let first = rest.chars().next()?;
            let line_end = || rest.find('\n').unwrap_or(rest.len());
            let skipped = match first {
                '#' | '%' => line_end(),
                '/' if rest.starts_with("//") => line_end(),
                '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |at| at + 2),
                // MATLAB goes on with the row on the next line.
                '.' if rest.starts_with("...\n") => 4,
                _ => 0,
            };
            if skipped > 0 {
                rest = &rest[skipped..];
                continue;
            }
            let length = match first {
                '"' | '\'' => rest[1..]
                    .find([first, '\n'])
                    .filter(|&at| rest[1 + at..].starts_with(first))
                    .map_or(1, |at| at + 2),
                _ if is_word_letter(first) => word_length(rest),
                _ => first.len_utf8(),
            };
            let (token, after) = rest.split_at(length);
            rest = after;
            return Some(token);
        }
    })
}

/// A name takes in the sizes that follow it.
fn word_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_word_letter);
    let word = &text[..text.len() - rest.len()];
    while is_name(word)
        && !word.ends_with('!')
        && let Some(inner) = rest.strip_prefix('[')
        && let Some(after) = inner.trim_start_matches(is_word_letter).strip_prefix(']')
    {
        rest = after;
    }
    text.len() - rest.len()
}

/// Whether the text's values stand in brackets, as those of a plain table do not.
pub fn is_literal(text: &str) -> bool {
    let mut depth = 0_usize;
    let mut has_inner_value = false;
    let mut is_line_start = true;
    let mut outer_values = 0;
    for token in tokens(text) {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" => outer_values = 0,
            _ if depth > 0 => has_inner_value |= is_value(token) || is_string(token),
            // One number may belong to a title or to a declaration.
            _ if is_value(token) && (is_line_start || outer_values > 0) => return false,
            _ => outer_values += usize::from(is_value(token)),
        }
        is_line_start = token == "\n";
    }
    has_inner_value
}

/// A token, or a pair of brackets with what they hold.
struct Node<'a> {
    text: &'a str,
    inner: Option<Vec<Node<'a>>>,
}

impl Node<'_> {
    fn holds_values(&self) -> bool {
        let is_data = |node: &Node| is_value(node.text) || is_string(node.text);
        let mut inner = self.inner.iter().flatten();
        inner.any(|node| is_data(node) || node.holds_values())
    }

    fn is_divider(&self) -> bool {
        matches!(self.text, "," | ";" | "\n")
    }
}

/// From the start of one slice of `text` to the end of a later one.
fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    &text[offset(first)..offset(last) + last.len()]
}

fn nested(text: &str, most_tokens: usize) -> Result<Vec<Node<'_>>, Flaw<'_>> {
    let mut open: Vec<(&str, Vec<Node>)> = Vec::new();
    let mut nodes = Vec::new();
    for (count, token) in tokens(text).enumerate() {
        match token {
            _ if count == most_tokens => return flaw(token, "this list is too long to read"),
            "(" | "[" | "{" if open.len() == DEEPEST => {
                return flaw(token, "this is nested too deep");
            }
            "(" | "[" | "{" => open.push((token, std::mem::take(&mut nodes))),
            ")" | "]" | "}" => {
                let pairs =
                    |opener: &str| matches!((opener, token), ("(", ")") | ("[", "]") | ("{", "}"));
                let Some((opener, outer)) = open.pop_if(|(opener, _)| pairs(opener)) else {
                    return flaw(token, "this bracket closes nothing");
                };
                let inner = Some(std::mem::replace(&mut nodes, outer));
                let text = spanning(text, opener, token);
                nodes.push(Node { text, inner });
            }
            text => nodes.push(Node { text, inner: None }),
        }
    }
    match open.pop() {
        Some((opener, _)) => flaw(opener, "this bracket is never closed"),
        None => Ok(nodes),
    }
}

/// What a flat list is, whose lines end in commas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flat {
    /// Its lines are rows, or it is a square that can be folded.
    Grid,
    /// It might be one long row, and is refused.
    Unknown,
}

/// The rows of a text that [`is_literal`].
pub fn rows(text: &str, flat: Flat, most_tokens: usize) -> Result<Vec<Row<'_>>, Flaw<'_>> {
    let nodes = nested(text, most_tokens)?;
    let mut reader = Reader {
        text,
        rows: Vec::new(),
        flat,
        shape: None,
    };
    reader.statements(&nodes)?;
    match (&reader.rows[..], reader.shape) {
        ([_], Some(shape)) if flat == Flat::Unknown => flaw(
            shape,
            "this may give the list a shape that its brackets lack",
        ),
        _ => Ok(reader.rows),
    }
}

struct Reader<'a> {
    text: &'a str,
    rows: Vec<Row<'a>>,
    flat: Flat,
    /// A size that a declaration or an argument gives.
    shape: Option<&'a str>,
}

impl<'a> Reader<'a> {
    /// The top level: declarations, then the rows, then perhaps other statements.
    fn statements(&mut self, nodes: &[Node<'a>]) -> Result<(), Flaw<'a>> {
        let mut is_after_rows = false;
        for (at, node) in nodes.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| &nodes[at]);
            let is_type = nodes.get(at + 1).is_some_and(|next| next.text == "=");
            if node.holds_values() && !is_type {
                if before.is_some_and(|before| before.text == "=") && !self.rows.is_empty() {
                    return flaw(node.text, "this is a second list of rows");
                }
                self.bracket(node, before, true)?;
                is_after_rows = true;
            } else if node.is_divider() {
                is_after_rows = false;
            } else if is_after_rows && node.inner.is_none() && node.text != ".astype" {
                return flaw(node.text, "this may change the rows");
            } else if node.text.contains("][") {
                self.shape = Some(node.text);
            }
        }
        Ok(())
    }

    /// `is_whole` unless the bracket is one of a list of rows.
    fn bracket(
        &mut self,
        node: &Node<'a>,
        before: Option<&Node<'a>>,
        is_whole: bool,
    ) -> Result<(), Flaw<'a>> {
        let adjoins = |name: &&str| name.as_bytes().as_ptr_range().end == node.text.as_ptr();
        let callee = before.map(|before| before.text).filter(adjoins);
        let callee = callee.filter(|name| is_name(name) && node.text.starts_with('('));
        if let Some(callee) = callee {
            let name = callee.rsplit('.').next().unwrap_or(callee).to_lowercase();
            if !CONSTRUCTORS.contains(&&*name) {
                return flaw(callee, "this may change the rows");
            }
        }
        let inner = node.inner.as_deref().unwrap_or_default();
        match inner.iter().filter(|node| node.inner.is_some()).count() {
            0 => self.cells(node, inner, is_whole),
            count => self.brackets(inner, callee.is_some(), is_whole && count == 1),
        }
    }

    /// What a bracket of brackets holds: rows, perhaps with keys, or a constructor's arguments.
    fn brackets(
        &mut self,
        nodes: &[Node<'a>],
        is_call: bool,
        is_whole: bool,
    ) -> Result<(), Flaw<'a>> {
        for element in nodes.split(Node::is_divider) {
            match element {
                [] => {}
                [_, sign, value @ ..] if sign.text == "=" && is_call => {
                    let size = value.iter().find(|node| is_value(node.text));
                    self.shape = self.shape.or(size.map(|size| size.text));
                }
                [dtype] if is_call && is_name(dtype.text) => {}
                // A key, whose rows may start on the next line.
                [_, colon] if colon.text == ":" => {}
                [before @ .., last] if last.inner.is_some() => {
                    let names = match before {
                        [_, colon, rest @ ..] if colon.text == ":" => rest,
                        _ => before,
                    };
                    for (at, name) in names.iter().enumerate() {
                        // Rows that have no commas between them, as numpy prints them.
                        if name.inner.is_some() {
                            self.bracket(name, names[..at].last(), false)?;
                        } else if !is_name(name.text) {
                            return flaw(name.text, "this stands outside any row");
                        }
                    }
                    self.bracket(last, before.last(), is_whole && is_call)?;
                }
                [.., last] => return flaw(last.text, "this stands outside any row"),
            }
        }
        Ok(())
    }

    /// An innermost bracket. Within a list of rows, a line end only wraps a long row.
    fn cells(
        &mut self,
        bracket: &Node<'a>,
        nodes: &[Node<'a>],
        is_whole: bool,
    ) -> Result<(), Flaw<'a>> {
        let ends_row = |node: &Node| node.text == ";" || is_whole && node.text == "\n";
        let rows = nodes
            .split(ends_row)
            .filter(|row| !row.iter().all(Node::is_divider));
        let rows = Vec::from_iter(rows);
        if rows.is_empty() {
            return flaw(bracket.text, "this row is empty");
        }
        for (at, row) in rows.iter().enumerate() {
            let last = &row[row.len() - 1];
            let may_wrap = last.text == "," && at + 1 < rows.len() && !is_string(row[0].text);
            if may_wrap && self.flat == Flat::Unknown {
                return flaw(last.text, "this line may end a row, or wrap one");
            }
            let cells = row.iter().filter(|node| !node.is_divider());
            let unquoted = |node: &Node<'a>| match is_string(node.text) {
                true => &node.text[1..node.text.len() - 1],
                false => node.text,
            };
            let cells = Vec::from_iter(cells.map(unquoted));
            // A lone list of strings has a row in each, or several between semicolons.
            if is_whole && is_string(row[0].text) && cells.iter().all(|cell| cell.len() > 1) {
                let lines = cells.iter().flat_map(|cell| cell.split(';')).map(str::trim);
                let cells = |text| Row {
                    text,
                    cells: vec![text],
                };
                self.rows.extend(lines.map(cells));
            } else {
                let text = spanning(self.text, row[0].text, last.text);
                self.rows.push(Row { text, cells });
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows between slashes, or the part that is refused.
    fn read(text: &str) -> Result<String, &str> {
        assert!(is_literal(text), "{text}");
        let rows = rows(text, Flat::Unknown, 1000).map_err(|flaw| flaw.part)?;
        Ok(Vec::from_iter(rows.iter().map(|row| row.cells.concat())).join("/"))
    }

    #[test]
    fn every_language_gives_the_same_rows() {
        for text in [
            "[[1, 1, 0],  # a note [1]\n [0, 0, 1],\n]",
            "((1, 1, 0), (0, 0, 1))",
            "[1, 1, 0]\n[0, 0, 1]\n",
            "[[1 1\n  0] [0 0\n  1]]",
            "import numpy as np\nn = 3\nA = np.array([[1, 1, 0], [0, 0, 1]], dtype=bool)\nprint(A)",
            "array([[1, 1, 0],\n [0, 0, 1]], shape=(2, 3)).astype(int)",
            "np.array([np.array([1, 1, 0]), np.array([0, 0, 1])], int)",
            "static const int m[2][3] = { /* first */ {1, 1, 0}, // second\n{0, 0, 1} };",
            "int[][] m = new int[][] { new int[] {1, 1, 0}, {0, 0, 1} };",
            "std::vector<std::vector<int>> m{{1, 1, 0}, {0, 0, 1}};",
            "let m: [[u8; 3]; 2] = [[1, 1, 0], [0, 0, 1]];",
            "vec![vec![1, 1, 0], vec![0, 0, 1]]",
            "A = [1 1 0; 0 0 1]; % two rows",
            "A = logical([\n1, 1, ...\n0\n0, 0, 1\n]);",
            "rbind(c(1, 1, 0), c(0, 0, 1))",
            "{'A': [1, 1, 0], 'B': [0, 0, 1]}",
            "{\"matrix\":\n [[\"1\", \"1\", \"0\"], [\"0\", \"0\", \"1\"]]}",
            "['110',\n '001']",
            "np.matrix('110; 001')",
        ] {
            assert_eq!(read(text).as_deref(), Ok("110/001"), "{text}");
        }
    }

    #[test]
    fn what_could_change_the_rows_is_refused() {
        for (text, part) in [
            ("np.array([[1, 0], [1, 1]]).T", ".T"),
            ("[1 0; 1 1]'", "'"),
            ("np.transpose([[1, 0], [1, 1]])", "np.transpose"),
            ("np.array([1, 0, 1, 1]).reshape(2, 2)", ".reshape"),
            ("matrix(c(1, 0, 1, 1), nrow=2)", "2"),
            ("int m[2][2] = {1, 0, 1, 1};", "m[2][2]"),
            ("[[1, 0] * 2, [1, 1]]", "2"),
            ("[[1, 0], ..., [1, 1]]", "..."),
            ("[1, 0,\n 1, 1]", ","),
            ("A = [[1, 0]]\nB = [[0, 1]]", "[[0, 1]]"),
            ("[[1, 0], [1, 1]", "["),
        ] {
            assert_eq!(read(text), Err(part), "{text}");
        }
    }

    #[test]
    fn brackets_in_a_table_do_not_make_it_a_literal() {
        for text in [
            "x[0],x[1]\n1,0",
            ",(0 0),(0 1)\np(1),1,0",
            "[Puzzle]\n12..",
            "Run (2)\n110",
        ] {
            assert!(!is_literal(text), "{text}");
        }
    }
}
