//! Hovers, completions and signatures.

use coverc::{Completion, Fact, Outline, Symbol, SymbolKind};
use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionList, Contents, Documentation,
    Hover, MarkupContent, MarkupKind, ParameterInformation, ParameterInformationLabel,
    SignatureHelp, SignatureInformation,
};

use super::requests::{Point, Session};
use super::transport::Reply;

enum Block {
    Code(String),
    Prose(String),
}

impl Block {
    /// A spec's text stays text: it can end no fence, and make no link, picture or tag.
    fn markdown(self) -> String {
        match self {
            Self::Code(code) => {
                let longest = code.split(|it| it != '`').map(str::len).max();
                let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
                format!("{fence}cover\n{code}\n{fence}")
            }
            Self::Prose(text) => {
                let mut parts = Vec::from_iter(text.split('`').map(String::from));
                let has_spans =
                    parts.len() % 2 == 1 && !text.contains("``") && !text.contains('\n');
                for part in parts.iter_mut().step_by(if has_spans { 2 } else { 1 }) {
                    for mark in ["\\", "<", "[", "*"] {
                        *part = part.replace(mark, &format!("\\{mark}"));
                    }
                }
                parts.join("`")
            }
        }
    }

    fn plain(self) -> String {
        let (Self::Code(text) | Self::Prose(text)) = self;
        text
    }
}

fn blocks(symbol: Symbol, fact: Option<Fact>) -> Vec<Block> {
    let is_plain_to_see = |fact: &Fact| symbol.signature.ends_with(&format!("= {}", fact.excerpt));
    let mut blocks = vec![Block::Code(symbol.signature.clone())];
    if !symbol.comment.is_empty() {
        blocks.push(Block::Prose(symbol.comment.clone()));
    }
    match fact {
        Some(fact) if fact.excerpt.is_empty() || is_plain_to_see(&fact) => {
            blocks.push(Block::Prose(fact.summary))
        }
        Some(fact) => blocks.extend([Block::Prose(fact.summary + ":"), Block::Code(fact.excerpt)]),
        None if symbol.kind == SymbolKind::Variable => {
            blocks.push(Block::Prose("a variable".into()))
        }
        None => {}
    }
    blocks
}

fn documentation(comment: String) -> Option<Documentation> {
    (!comment.is_empty()).then_some(Documentation::String(comment))
}

fn completion_item((rank, completion): (usize, Completion)) -> CompletionItem {
    CompletionItem {
        label: completion.name,
        kind: Some(match completion.kind {
            SymbolKind::Param => CompletionItemKind::Property,
            SymbolKind::Constant => CompletionItemKind::Constant,
            SymbolKind::Function | SymbolKind::Builtin => CompletionItemKind::Function,
            SymbolKind::Items => CompletionItemKind::Struct,
            SymbolKind::Options => CompletionItemKind::Class,
            SymbolKind::Keyword => CompletionItemKind::Keyword,
            _ => CompletionItemKind::Variable,
        }),
        detail: completion.signature.lines().next().map(String::from),
        documentation: documentation(completion.comment),
        sort_text: Some(format!("{rank:06}")),
        ..CompletionItem::default()
    }
}

impl Session {
    pub fn hover(&self, point: &Point) -> Reply<Option<Hover>> {
        use SymbolKind::{Constant, Items, Options, Param};
        let Some(symbol) = point.outline.symbol_at(point.at) else {
            return Ok(None);
        };
        let fact = match symbol.kind {
            Param | Constant | Items | Options => {
                (point.revision).wait_for(|analysis| analysis.fact(&symbol).cloned())
            }
            _ => None,
        };
        let range = Some(self.editor.range(&symbol.place));
        let kind = self.editor.hover_markup.clone();
        let write = match kind {
            MarkupKind::Markdown => Block::markdown,
            _ => Block::plain,
        };
        let value = Vec::from_iter(blocks(symbol, fact).into_iter().map(write)).join("\n\n");
        let contents = Contents::MarkupContent(MarkupContent { kind, value });
        Ok(Some(Hover { contents, range }))
    }

    pub fn completions(&self, point: &Point) -> Reply<CompletionList> {
        let completions = point.outline.completions(point.at).into_iter();
        Ok(CompletionList {
            is_incomplete: completions.len() >= Outline::MOST_COMPLETIONS,
            items: completions.enumerate().map(completion_item).collect(),
            ..CompletionList::default()
        })
    }

    pub fn signature(&self, point: &Point) -> Reply<Option<SignatureHelp>> {
        let Some(call) = point.outline.call_at(point.at) else {
            return Ok(None);
        };
        // By offsets, since one parameter's name may be a part of another's.
        let mut label = format!("{}(", call.name);
        let mut parameters = Vec::new();
        for name in &call.parameters {
            label += if parameters.is_empty() { "" } else { ", " };
            let start = label.encode_utf16().count() as u32;
            label += name;
            let end = label.encode_utf16().count() as u32;
            parameters.push(ParameterInformation {
                label: ParameterInformationLabel::Tuple((start, end)),
                documentation: None,
            });
        }
        let active = call.argument.min(parameters.len().saturating_sub(1));
        Ok(Some(SignatureHelp {
            signatures: vec![SignatureInformation {
                label: label + ")",
                documentation: documentation(call.comment),
                parameters: Some(parameters),
                active_parameter: None,
            }],
            active_signature: Some(0),
            active_parameter: Some(ActiveParameter::Int(active as u32)),
        }))
    }
}
