//! The language's values as plain Python ones, and back. `coverc.values` makes any other plain.

use coverc::{BigRational, Number, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};

/// `None`, a bool, an int, a `Fraction`, a str, or a tuple, list or dict of these.
pub struct Plain(pub Value);

impl From<Number> for Plain {
    fn from(number: Number) -> Self {
        Self(number.into())
    }
}

impl From<&Number> for Plain {
    fn from(number: &Number) -> Self {
        number.clone().into()
    }
}

impl Plain {
    pub fn tuple(values: &[Value]) -> Self {
        Self(Value::Tuple(values.into()))
    }

    pub fn dict(named: &[(String, Value)]) -> Self {
        let entry = |(name, value): &(String, Value)| (name.as_str().into(), value.clone());
        Self(Value::Map(named.iter().map(entry).collect()))
    }
}

impl<'py> IntoPyObject<'py> for Plain {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::None => Ok(py.None().into_bound(py)),
            Value::Bool(flag) => flag.into_bound_py_any(py),
            Value::Number(number) => match number.to_ratio() {
                ratio if ratio.is_integer() => ratio.numer().into_bound_py_any(py),
                ratio => ratio.into_bound_py_any(py),
            },
            Value::Tuple(parts) => Ok(PyTuple::new(py, parts.into_iter().map(Self))?.into_any()),
            Value::List(parts) => Ok(PyList::new(py, parts.into_iter().map(Self))?.into_any()),
            Value::Map(entries) => {
                let dict = PyDict::new(py);
                for (key, value) in entries {
                    let key = Self(hashable(key)).into_pyobject(py)?;
                    if dict.contains(&key)? {
                        let message = format!("two keys of a map are both {key} to Python");
                        return Err(PyValueError::new_err(message));
                    }
                    dict.set_item(key, Self(value))?;
                }
                Ok(dict.into_any())
            }
            text => text.to_string().into_bound_py_any(py),
        }
    }
}

/// Any value may be a key in the language, but a list or a dict may not in Python.
fn hashable(key: Value) -> Value {
    let pair = |(key, value)| Value::Tuple(vec![hashable(key), hashable(value)]);
    match key {
        Value::List(parts) | Value::Tuple(parts) => {
            Value::Tuple(parts.into_iter().map(hashable).collect())
        }
        Value::Map(entries) => Value::Tuple(entries.into_iter().map(pair).collect()),
        other => other,
    }
}

pub fn from_python(object: &Bound<PyAny>) -> PyResult<Value> {
    let parts = || -> PyResult<_> { object.try_iter()?.map(|part| from_python(&part?)).collect() };
    Ok(if object.is_none() {
        Value::None
    } else if let Ok(flag) = object.cast::<PyBool>() {
        flag.is_true().into()
    } else if let Ok(text) = object.cast::<PyString>() {
        text.to_str()?.into()
    } else if object.is_instance_of::<PyTuple>() {
        Value::Tuple(parts()?)
    } else if object.is_instance_of::<PyList>() {
        Value::List(parts()?)
    } else if let Ok(dict) = object.cast::<PyDict>() {
        let entry = |(key, value)| Ok((from_python(&key)?, from_python(&value)?));
        Value::Map(dict.iter().map(entry).collect::<PyResult<_>>()?)
    } else if let Ok(whole) = object.extract::<i64>() {
        whole.into()
    } else {
        Number::from(object.extract::<BigRational>()?).into()
    })
}
