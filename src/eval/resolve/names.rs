//! What a name or a call stands for, and what was meant if it stands for nothing.

use super::Resolver;
use crate::eval::code::{Node, Op};
use crate::eval::quantifiers::Quantifier;
use crate::eval::{Meaning, Target, builtins};
use crate::source::{Diagnostic, Span, closest, plural};
use crate::syntax::ast::{Expr, ExprKind, Name};

impl Resolver<'_> {
    fn declared(&mut self, name: &str, span: Span) -> Option<(Meaning, Span)> {
        let declared = self.scope.names.get_mut(name)?;
        declared.is_used = true;
        let (meaning, declaration) = (declared.meaning.clone(), declared.span);
        self.mention(name, span, Target::Declared(declaration));
        Some((meaning, declaration))
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Op {
        if let Some(local) = self.local(name) {
            self.reads.push(local);
            self.mention(name, span, self.bindings[local]);
            return Op::Local(local);
        }
        let uncalled = || {
            Diagnostic::error(
                "function-as-value",
                format!("`{name}` is a function, not a value"),
            )
            .label(span, "not called")
            .help(format!("call it: `{name}(...)`"))
        };
        match self.declared(name, span) {
            Some((Meaning::Global(global), _)) => {
                self.scope.names[name].read_at.get_or_insert(span);
                self.needs.globals.push(global);
                Op::Global(global)
            }
            Some((Meaning::Function(_), _)) => self.fail(uncalled()),
            Some((Meaning::Broken, _)) => self.fail(None),
            None if self.scope.is_partial => self.fail(None),
            None => {
                let mut families = Vec::from_iter(self.scope.families.keys());
                families.sort_unstable();
                let known = self.locals.iter().rev().chain(self.scope.names.keys());
                let known = known.chain(families);
                let constant = match name {
                    "True" => Some("true"),
                    "False" => Some("false"),
                    "None" | "null" | "nil" => Some("none"),
                    _ => None,
                };
                let meant = constant.or_else(|| closest(name, known).map(String::as_str));
                let help = match (name, meant) {
                    (_, Some(meant)) if constant.is_some() => format!("write `{meant}`"),
                    ("_", _) => "`_` skips a value in a pattern, and stands for any part of an option's index in an expression, `forbid` or `never`; elsewhere, name the value".into(),
                    ("cost", None) => "`cost` is the cover's cost only as a whole goal; add to it with `penalty`, or rank it with `then`".into(),
                    (_, Some(meant)) => format!("did you mean `{meant}`?"),
                    _ if builtins::find(name).is_some() => return self.fail(uncalled()),
                    _ => format!(
                        "declare it above with `let {name} = ...`, or write \"{name}\" for text"
                    ),
                };
                let error = Diagnostic::error("unknown-name", format!("`{name}` is not declared"));
                let error = error.slip(name, meant);
                self.fail(error.label(span, "unknown here").help(help))
            }
        }
    }

    pub(super) fn call(&mut self, name: Name, arguments: &[Expr], span: Span) -> Op {
        let declared = self.scope.names.get(name.text).map(|known| &known.meaning);
        let builtin = builtins::find(name.text)
            .filter(|_| matches!(declared, None | Some(Meaning::Global(_))));
        if let Some(builtin) = builtin {
            self.mention(name.text, name.span, Target::Builtin(builtin.name));
            if let ("group", [only]) = (name.text, arguments)
                && let ExprKind::ListFor(element, clauses) = &only.kind
                && let ExprKind::Tuple(parts) = &element.kind
                && let Ok(pair) = <&[Expr; 2]>::try_from(&parts[..])
            {
                let (clauses, pair) = self.within(clauses, |this| this.boxed(pair));
                return Op::GroupFor(pair, clauses);
            }
            let nodes = self.exprs(arguments);
            self.needs.loads_files |= name.text == "load";
            return match builtin.arity.contains(&nodes.len()) {
                true => quantified(Op::Builtin(builtin, nodes), span),
                false => self.fail(wrong_count(name, nodes.len(), span, builtin.usage)),
            };
        }
        let nodes = self.exprs(arguments);
        match self.declared(name.text, name.span) {
            Some((Meaning::Function(function), _)) if function.parameters.len() == nodes.len() => {
                self.needs.globals.extend(&function.needs.globals);
                self.needs.families.extend(&function.needs.families);
                self.needs.loads_files |= function.needs.loads_files;
                self.descend(function.needs.depth, span);
                self.depth -= function.needs.depth;
                Op::Call(function, nodes)
            }
            Some((Meaning::Function(function), declaration)) => {
                let usage = format!("{}({})", name.text, function.parameters.join(", "));
                self.fail(
                    wrong_count(name, nodes.len(), span, &usage)
                        .label(declaration, "declared here"),
                )
            }
            Some((Meaning::Broken, _)) => self.fail(None),
            None if self.scope.is_partial => self.fail(None),
            declared => {
                let is_value =
                    declared.is_some() || self.locals.iter().any(|local| local == name.text);
                let error = self.unknown_function(name, arguments, is_value);
                self.fail(error)
            }
        }
    }

    fn unknown_function(
        &self,
        Name { text, span }: Name,
        arguments: &[Expr],
        is_value: bool,
    ) -> Diagnostic {
        if is_value {
            return Diagnostic::error(
                "not-a-function",
                format!("`{text}` is a value, not a function"),
            )
            .label(span, "called here")
            .help(format!("index it with square brackets: `{text}[...]`"));
        }
        if self.scope.families.contains_key(text) {
            let message = format!("`{text}` is an option family, not a function");
            return Diagnostic::error("not-a-function", message)
                .label(span, "called here")
                .help(format!("index it with square brackets: `{text}[...]`"));
        }
        let arguments = Vec::from_iter(
            arguments
                .iter()
                .map(|argument| self.sources.text(argument.span)),
        );
        let known = self
            .scope
            .names
            .keys()
            .map(String::as_str)
            .chain(builtins::names());
        let foreign = builtins::foreign(text, &arguments);
        let spelling = |name| format!("write `{name}({})`", arguments.join(", "));
        let meant = match &foreign {
            Some(help) => builtins::names().find(|&name| *help == spelling(name)),
            None => closest(text, known),
        };
        let help = foreign
            .or_else(|| meant.map(|meant| format!("did you mean `{meant}`?")))
            .unwrap_or_else(|| {
                format!(
                    "declare it above with `let {text}(x) = ...`; a function cannot call itself"
                )
            });
        Diagnostic::error("unknown-function", format!("there is no function `{text}`"))
            .slip(text, meant)
            .label(span, "unknown here")
            .help(help)
    }
}

/// A call of a built-in function, in a form that makes no list if there is one.
fn quantified(call: Op, span: Span) -> Op {
    if let Op::Builtin(builtin, arguments) = &call
        && let Some(quantifier) = Quantifier::named(builtin.name)
        && let Op::ListFor(..) | Op::Options(..) = arguments[0].op
    {
        return Op::Quantified(quantifier, Box::new(Node { op: call, span }));
    }
    call
}

fn wrong_count(name: Name, count: usize, span: Span, usage: &str) -> Diagnostic {
    let message = format!(
        "`{}` cannot take {}",
        name.text,
        plural(count as u64, "argument")
    );
    Diagnostic::error("argument-count", message)
        .label(span, "called here")
        .help(format!("write `{usage}`"))
}
