//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_rational::BigRational;
use smallvec::SmallVec;

use crate::source::{Diagnostic, Sources};
use crate::value::{Number, Value};

/// More digits than this, or a larger exponent, cannot fit in a number.
const MOST_DIGITS: usize = Number::MAX_BITS as usize;

/// The built-in `number`. `mark` is the decimal mark, if the spec gives one.
pub fn number(value: &Value, mark: Option<&str>, sources: &Sources) -> Result<Value, Diagnostic> {
    let marks: &[u8] = match mark {
        None => b".,",
        Some(mark @ ("." | ",")) => mark.as_bytes(),
        Some(other) => {
            let message = format!("{} is not a decimal mark", Value::from(other).brief());
            return Err(Diagnostic::error("not-a-number", message).help("give \".\" or \",\""));
        }
    };
    let text = match value {
        Value::Int(..) | Value::Big(..) => return Ok(value.clone()),
        Value::Text(text) => &**text,
        _ => {
            let message = format!(
                "`number` needs a string, and this is {}",
                value.kind().one()
            );
            let error = Diagnostic::error("not-a-number", message);
            return Err(error.help("leave such values out with `where`, as in `where x != none`"));
        }
    };
    if let Ok(whole) = text.parse() {
        return Ok(Value::Int(whole, value.origin()));
    }
    let text = plain_digits(text.trim());
    let mut readings = marks.iter().filter_map(|&mark| Written::read(&text, mark));
    let written = match (readings.next(), readings.next()) {
        (None, _) => return Err(not_a_number(value, &text)),
        (Some(point), Some(comma)) if point != comma => match settled(value, &text, sources) {
            Some(b'.') => point,
            Some(_) => comma,
            None => return Err(ambiguous(value, &point, &comma)),
        },
        (Some(only), _) => only,
    };
    let exact = written.value().ok_or_else(|| {
        let message = format!("{} needs more than {MOST_DIGITS} bits", value.brief());
        let error = Diagnostic::error("number-too-large", message).help("use larger units");
        pointing_at(value, error, "too long")
    })?;
    Ok(exact.at(value.origin()))
}

/// The decimal mark of a text that either mark could explain.
fn settled(value: &Value, text: &str, sources: &Sources) -> Option<u8> {
    let by_file = value.origin().and_then(|origin| {
        let cells = sources.file(origin.file).decimal_marks.as_ref()?;
        let place = cells.binary_search_by_key(&origin.start, |cell| cell.0);
        Some(cells[place.ok()?].1)
    });
    by_file.unwrap_or(text.contains('.').then_some(b'.'))
}

fn pointing_at(value: &Value, error: Diagnostic, label: &str) -> Diagnostic {
    match value.origin() {
        Some(origin) => error.label(origin, label),
        None => error,
    }
}

fn ambiguous(value: &Value, point: &Written, comma: &Written) -> Diagnostic {
    let [point, comma] = [point, comma].map(|written| written.value().unwrap_or_default());
    let message = format!("{} could be {point} or {comma}", value.brief());
    let error = Diagnostic::error("ambiguous-number", message).help(format!(
        "name the decimal mark: `number(text, \".\")` gives {point}, and `number(text, \",\")` gives {comma}"
    ));
    pointing_at(value, error, "nothing else in the file settles it")
}

fn not_a_number(value: &Value, text: &str) -> Diagnostic {
    let help = if text.is_empty() {
        "fill it in, or give a default, as in `if text == \"\" then 0 else number(text)`"
    } else if text.starts_with('#') {
        "if this is a spreadsheet's error, mend the formula and save the file again"
    } else if text.contains(|c: char| c.is_ascii_digit()) {
        "write the number alone, such as 1234.5, with no unit, currency or other text"
    } else {
        "write a number here, or leave such values out with `where`"
    };
    let message = format!("{} is not a number", value.brief());
    let label = if text.is_empty() {
        "empty"
    } else {
        "not a number"
    };
    pointing_at(
        value,
        Diagnostic::error("not-a-number", message).help(help),
        label,
    )
}

/// Full-width digits, typographic signs and the many kinds of space, as ASCII.
fn plain_digits(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |letter: char| match letter {
        '＋'..='９' => char::from((letter as u32 - 0xFEE0) as u8),
        '−' | '–' => '-',
        '’' => '\'',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    text.chars().map(plain).collect()
}

/// A number with a decimal point, if it is one and fits.
pub fn decimal(text: &str) -> Option<Value> {
    Written::read(text, b'.')?.value()
}

pub fn in_radix(digits: &str, radix: u32) -> Option<Value> {
    (digits.len() <= MOST_DIGITS).then_some(())?;
    fitting(BigInt::parse_bytes(digits.as_bytes(), radix)?.into())
}

fn fitting(number: Number) -> Option<Value> {
    (number.bits() <= Number::MAX_BITS).then(|| number.into())
}

/// What a table's cell shows about the table's decimal mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Nothing,
    Mark(u8),
    /// Either mark explains it, as with `1,234`.
    Ambiguous,
}

pub fn evidence(text: &str) -> Evidence {
    let numeric = text.ends_with(|c: char| c.is_ascii_digit());
    if !numeric || !text.bytes().any(|byte| matches!(byte, b'.' | b',')) {
        return Evidence::Nothing;
    }
    let text = plain_digits(text);
    match [b'.', b','].map(|mark| Written::read(&text, mark).is_some()) {
        [true, true] => Evidence::Ambiguous,
        [true, false] => Evidence::Mark(b'.'),
        [false, true] => Evidence::Mark(b','),
        [false, false] => Evidence::Nothing,
    }
}

/// The value of a text under either decimal mark.
pub fn any_reading(text: &str) -> Option<Number> {
    let text = plain_digits(text);
    let written = Written::read(&text, b'.').or_else(|| Written::read(&text, b','))?;
    written.value()?.as_number()
}

/// The digits times ten to the exponent.
#[derive(PartialEq, Eq)]
struct Written {
    negative: bool,
    digits: SmallVec<[u8; 24]>,
    exponent: i64,
}

impl Written {
    fn read(text: &str, mark: u8) -> Option<Self> {
        let negative = text.starts_with('-');
        let text = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (text, exponent) = match text.bytes().position(|byte| byte | 0x20 == b'e') {
            Some(at) => (&text[..at], text[at + 1..].parse::<i32>().ok()?),
            None => (text, 0),
        };
        let mut halves = text.as_bytes().splitn(2, |&byte| byte == mark);
        let whole = halves.next()?;
        let fraction = halves.next().unwrap_or_default();
        let sound = is_grouped(whole) && fraction.iter().all(u8::is_ascii_digit);
        (sound && whole.len() + fraction.len() > 0).then(|| {
            let digits = whole.iter().chain(fraction).copied();
            Self {
                negative,
                digits: digits.filter(u8::is_ascii_digit).collect(),
                exponent: i64::from(exponent) - fraction.len() as i64,
            }
        })
    }

    fn value(&self) -> Option<Value> {
        let places = self.exponent.unsigned_abs();
        if self.digits.len() > MOST_DIGITS || places > MOST_DIGITS as u64 {
            return None;
        }
        let sign = if self.negative { -1 } else { 1 };
        if self.digits.len() <= 18 && places <= 18 {
            let digits = self.digits.iter().map(|digit| i64::from(digit - b'0'));
            let whole = Number::from(sign * digits.fold(0, |sum, digit| sum * 10 + digit));
            let power = Number::from(10_i64.pow(places as u32));
            return Some(Value::from(if self.exponent < 0 {
                &whole / &power
            } else {
                &whole * &power
            }));
        }
        let whole = BigInt::parse_bytes(&self.digits, 10)? * sign;
        let power = BigInt::from(10).pow(places as u32);
        fitting(if self.exponent < 0 {
            BigRational::new(whole, power).into()
        } else {
            (whole * power).into()
        })
    }
}

/// Whether this is plain digits, or digits in thousands (or lakhs) with one mark between them.
fn is_grouped(whole: &[u8]) -> bool {
    let Some(first) = whole.iter().position(|byte| !byte.is_ascii_digit()) else {
        return true;
    };
    let mark = whole[first];
    let sizes = || {
        whole[first + 1..]
            .rsplit(|&byte| byte == mark)
            .map(<[u8]>::len)
    };
    let lakhs = first <= 2 && mark == b',' && sizes().skip(1).all(|size| size == 2);
    b",. '_".contains(&mark)
        && (1..=3).contains(&first)
        && whole[0] != b'0'
        && whole
            .iter()
            .all(|&byte| byte == mark || byte.is_ascii_digit())
        && sizes().next() == Some(3)
        && (lakhs || sizes().all(|size| size == 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, mark: Option<&str>) -> String {
        match number(&text.into(), mark, &Sources::default()) {
            Ok(value) => value.to_string(),
            Err(error) => error.code.into(),
        }
    }

    #[test]
    fn every_spelling_gives_the_exact_value() {
        for text in [
            "1234.5",
            " +1234.50 ",
            "1234,5",
            "1,234.5",
            "1.234,5",
            "1 234,5",
            "1\u{202F}234,5",
            "1’234.5",
            "1.2345E+3",
            "12345e-1",
            "１２３４．５",
            "1_234.5",
        ] {
            assert_eq!(read(text, None), "1234.5", "{text}");
        }
        assert_eq!(read("−.5", None), "-0.5");
        assert_eq!(read("0,125", None), "0.125");
        assert_eq!(read("1.234", None), "1.234");
        assert_eq!(read("12,34,567", None), "1234567");
        assert_eq!(read("1.234.567", None), "1234567");
        assert_eq!(read("1e20", None), "100000000000000000000");
    }

    #[test]
    fn a_lone_comma_before_three_digits_needs_the_mark() {
        assert_eq!(read("1,234", None), "ambiguous-number");
        assert_eq!(read("1,234", Some(".")), "1234");
        assert_eq!(read("1,234", Some(",")), "1.234");
    }

    #[test]
    fn nothing_else_is_a_number() {
        for text in [
            "", ".", "-", "1,2,3", "1 2", "1.2.2024", "5%", "$5", "NaN", "1e", "e1", "1/2",
        ] {
            assert_eq!(read(text, None), "not-a-number", "{text}");
        }
        assert_eq!(read("1e999999999", None), "number-too-large");
    }
}
