//! A spec's inputs and the files that they led to, so that merging needs nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use super::digits;
use crate::compile::{Argument, Inputs, Param};
use crate::formats::plain;
use crate::source::{self, Limits};
use crate::value::{self, Kind, List, Map, Number};
use crate::{matrix, model};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub path: Origin,
    pub spec: Changes,
    pub archive: Archive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub path: String,
    from: Option<MatrixFormat>,
    /// The spec itself, if it has no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Changes {
    defines: Vec<(String, Define)>,
    mode: Option<Mode>,
    goal: Option<Goal>,
    limit_scale: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Define {
    /// As after `-D NAME=`: `@FILE`, or a text in which a first `@` is doubled.
    Written(String),
    Typed {
        value: Value,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Value {
    None,
    Bool(bool),
    Number(#[serde(with = "digits")] BigRational),
    Text(String),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archive {
    files: BTreeMap<String, Content>,
    aliases: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

/// An enum that is stored by its names in lower case, and that stands for a live one.
macro_rules! stored_enum {
    ($name:ident for $live:ty { $($stored:ident = $variant:ident),* }) => {
        #[derive(Clone, Copy, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum $name {
            $($stored),*
        }

        impl $name {
            fn of(live: $live) -> Self {
                match live {
                    $(<$live>::$variant => Self::$stored),*
                }
            }

            fn live(self) -> $live {
                match self {
                    $(Self::$stored => <$live>::$variant),*
                }
            }
        }
    };
}

stored_enum!(Mode for model::Mode { Exact = Exact, Repeat = Repeat });
stored_enum!(Goal for matrix::Goal { Any = Any, Min = MinCost, Max = MaxCost, Irredundant = Irredundant });
stored_enum!(MatrixFormat for plain::Format {
    Dlx = Dlx, Scp = Scp, Rail = Rail, Spp = Spp, Steiner = Steiner, Hgr = Hgr, Matrix = Matrix
});

impl Recipe {
    /// The caller fills in where the spec itself is, and its encoding.
    pub fn new(inputs: &Inputs, from: Option<plain::Format>, limit_scale: Option<f64>) -> Self {
        let define = |param: &Param| (param.name.clone(), Define::of(&param.argument));
        Self {
            path: Origin {
                path: String::new(),
                from: from.map(MatrixFormat::of),
                text: None,
            },
            spec: Changes {
                defines: inputs.params.iter().map(define).collect(),
                mode: inputs.mode.map(Mode::of),
                goal: inputs.goal.map(Goal::of),
                limit_scale,
                encoding: None,
            },
            archive: inputs.access.archive().into(),
        }
    }

    /// Where none is stored, the file's ending may name one.
    pub fn matrix_format(&self) -> Option<plain::Format> {
        let by_ending = || {
            let (_, ending) = self.path.path.rsplit_once('.')?;
            serde_json::from_value(ending.to_lowercase().into()).ok()
        };
        self.path.from.or_else(by_ending).map(MatrixFormat::live)
    }

    /// All but the files and their encoding.
    pub fn inputs(&self) -> Inputs {
        let param = |(name, define): &(String, Define)| Param {
            name: name.clone(),
            argument: define.live(),
        };
        Inputs {
            params: self.spec.defines.iter().map(param).collect(),
            mode: self.spec.mode.map(Mode::live),
            goal: self.spec.goal.map(Goal::live),
            limits: (self.spec.limit_scale).map_or_else(Limits::default, Limits::scaled),
            ..Inputs::default()
        }
    }
}

impl Define {
    fn of(argument: &Argument) -> Self {
        match argument {
            Argument::Text(text) if text.starts_with('@') => Self::Written(format!("@{text}")),
            Argument::Text(text) => Self::Written(text.clone()),
            Argument::File(path) => Self::Written(format!("@{}", path.display())),
            Argument::Value(value) => Self::Typed {
                value: Value::of(value),
            },
        }
    }

    fn live(&self) -> Argument {
        match self {
            Self::Typed { value } => Argument::Value(value.live()),
            Self::Written(text) => match text.strip_prefix('@') {
                Some(rest) if rest.starts_with('@') => Argument::Text(rest.into()),
                Some(path) => Argument::File(path.into()),
                None => Argument::Text(text.clone()),
            },
        }
    }
}

impl Value {
    fn of(live: &value::Value) -> Self {
        let parts = || {
            Vec::from_iter(
                live.as_seq()
                    .iter()
                    .flat_map(|seq| seq.iter())
                    .map(|part| Self::of(&part)),
            )
        };
        match (live, live.as_number()) {
            (_, Some(number)) => Self::Number(number.ratio().into_owned()),
            (value::Value::None, _) => Self::None,
            (value::Value::Bool(flag), _) => Self::Bool(*flag),
            (value::Value::Map(map), _) => {
                let entry = |(key, value)| (Self::of(key), Self::of(value));
                Self::Map(map.iter().map(entry).collect())
            }
            _ if live.kind() == Kind::Tuple => Self::Tuple(parts()),
            _ if live.kind() == Kind::List => Self::List(parts()),
            _ => Self::Text(live.to_text().into()),
        }
    }

    fn live(&self) -> value::Value {
        let all = |parts: &[Self]| Vec::from_iter(parts.iter().map(Self::live));
        match self {
            Self::None => value::Value::None,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(ratio) => Number::from(ratio.clone()).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Tuple(parts) => value::Value::tuple(&all(parts)),
            Self::List(parts) => value::Value::list(all(parts)),
            Self::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| (key.live(), value.live()));
                let (keys, values) = entries.unzip();
                value::Value::Map(Map::new(Arc::new(List::new(keys)), values))
            }
        }
    }
}

impl From<source::Archive> for Archive {
    fn from(live: source::Archive) -> Self {
        let content = |bytes| match String::from_utf8(bytes) {
            Ok(text) => Content::Text(text),
            Err(error) => Content::Bytes(error.into_bytes()),
        };
        let files = live.files.into_iter();
        Self {
            files: files.map(|(name, bytes)| (name, content(bytes))).collect(),
            aliases: live.aliases,
        }
    }
}

impl From<Archive> for source::Archive {
    fn from(stored: Archive) -> Self {
        let mut live = Self::default();
        live.aliases = stored.aliases;
        for (name, content) in stored.files {
            let bytes = match content {
                Content::Text(text) => text.into_bytes(),
                Content::Bytes(bytes) => bytes,
            };
            live.files.insert(name, bytes);
        }
        live
    }
}
