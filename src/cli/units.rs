//! Reads the values that flags take.

use std::time::Duration;

/// Shard `index` of `of`, counting from 1.
#[derive(Clone, Copy)]
pub struct Part {
    pub index: usize,
    pub of: usize,
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    let number: f64 = number.trim().parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some((number, unit))
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = split_unit(text).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        "d" => Some(number * 86_400.0),
        _ => None,
    });
    let seconds = seconds.ok_or("write a time such as 10, 0.5, 90s, 20m or 2h")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub fn bytes(text: &str) -> Result<usize, String> {
    const HINT: &str = "write a size such as 500M or 4G";
    let (number, unit) = split_unit(text).ok_or(HINT)?;
    let power = match unit.as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(HINT.into()),
    };
    match (number * 2f64.powi(power)) as usize {
        bytes if bytes < 1 << 20 => Err(format!("nothing runs in {bytes} bytes; {HINT}")),
        bytes => Ok(bytes),
    }
}

pub fn positive(text: &str) -> Result<u64, String> {
    let number = text
        .replace('_', "")
        .parse()
        .ok()
        .filter(|&number| number > 0);
    number.ok_or_else(|| "write a whole number from 1 up".into())
}

pub fn threads(text: &str) -> Result<usize, String> {
    const MOST: usize = 1024;
    let number = text
        .parse()
        .ok()
        .filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| format!("write a whole number from 1 to {MOST}"))
}

pub fn factor(text: &str) -> Result<f64, String> {
    match split_unit(text) {
        Some((number, unit)) if number > 0.0 && unit.is_empty() => Ok(number),
        _ => Err("write a number above 0, such as 10".into()),
    }
}

pub fn assignment(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => {
            Err("write a param's name and `=` first, as in `-D n=8` or `--each puzzle=FILE`".into())
        }
    }
}

pub fn shard(text: &str) -> Result<Part, String> {
    const MOST: usize = 100_000;
    match text
        .split_once('/')
        .map(|(index, of)| (index.parse(), of.parse()))
    {
        Some((Ok(index), Ok(of))) if (1..=of).contains(&index) && of <= MOST => {
            Ok(Part { index, of })
        }
        _ => Err(format!(
            "write I/N, such as 3/64, where I counts from 1 to N and N is at most {MOST}"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_seconds_unless_marked() {
        assert_eq!(duration("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(duration("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(duration("1e300"), Ok(Duration::MAX));
        for wrong in ["", "-1", "nan", "inf", "5 weeks"] {
            assert!(duration(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn sizes_are_binary_and_need_a_unit_to_be_of_use() {
        assert_eq!(bytes("1.5G"), Ok(3 << 29));
        assert_eq!(bytes("64 MiB"), Ok(64 << 20));
        assert_eq!(bytes("2097152"), Ok(2 << 20));
        for wrong in ["", "512", "-1G", "lots"] {
            assert!(bytes(wrong).is_err(), "{wrong}");
        }
    }
}
