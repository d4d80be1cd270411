//! Dates as people and spreadsheets write them. A day's number counts from 1 January 1970.

use chrono::{Datelike, Month, NaiveDate, Weekday};

use crate::source::Diagnostic;
use crate::value::{Evaluated, Value};

/// The orders of a numeric date's parts, by the places of its year, month and day.
const ORDERS: [(&str, [usize; 3]); 3] =
    [("dmy", [2, 1, 0]), ("mdy", [2, 0, 1]), ("ymd", [0, 1, 2])];
/// As in POSIX, a year of two digits from this one on is in the 1900s.
const PIVOT_YEAR: i32 = 69;
/// Words that add nothing to a date.
const FILLERS: [&str; 9] = ["st", "nd", "rd", "th", "of", "the", "年", "月", "日"];

/// The number of the one day that a text can mean.
pub fn date(text: &str, order: Option<&str>) -> Evaluated<i64> {
    if let Some(order) = order.filter(|order| ORDERS.iter().all(|(name, _)| name != order)) {
        let message = format!(
            "{} is not an order of a date's parts",
            Value::from(order).brief()
        );
        return Err(
            Diagnostic::error("not-a-date", message).help("give \"dmy\", \"mdy\" or \"ymd\"")
        );
    }
    let refuse = |code, cause: &str, help: &str| {
        let message = format!("{} {cause}", Value::from(text).brief());
        Err(Diagnostic::error(code, message).help(help))
    };
    let Some(written) = Written::read(text) else {
        return refuse("not-a-date", "is not a date", advice(text));
    };
    let readings = written.readings(order);
    let fits = |(_, day): &&(&str, NaiveDate)| written.weekday.is_none_or(|w| w == day.weekday());
    let mut fitting = readings.iter().filter(fits);
    let Some((first_order, first)) = fitting.next() else {
        return match (readings.first(), order) {
            (Some((_, day)), _) => {
                let help = format!(
                    "{day} is a {}; correct the date or the weekday",
                    day.weekday()
                );
                refuse("not-a-date", "names the wrong weekday", &help)
            }
            (None, Some(order)) if !written.readings(None).is_empty() => {
                let cause = format!("is not a date in the order \"{order}\"");
                refuse("not-a-date", &cause, "correct the date, or the order")
            }
            _ => refuse(
                "not-a-date",
                "is no day of the calendar",
                "check the day and the month",
            ),
        };
    };
    match fitting.find(|(_, day)| day != first) {
        None => Ok(first.to_epoch_days().into()),
        Some((other_order, other)) => refuse(
            "ambiguous-date",
            &format!("could be {first} or {other}"),
            &format!(
                "give the order: `date(text, \"{first_order}\")` is {first}, \
                 and `date(text, \"{other_order}\")` is {other}"
            ),
        ),
    }
}

/// The day with this number, in the years that four digits can write.
pub fn day(number: i64) -> Option<NaiveDate> {
    let day = NaiveDate::from_epoch_days(number.try_into().ok()?)?;
    (1..=9999).contains(&day.year()).then_some(day)
}

fn advice(text: &str) -> &'static str {
    match text.trim() {
        "" => "fill it in, or leave such values out with `where`",
        serial if serial.len() == 5 && serial.bytes().all(|byte| byte.is_ascii_digit()) => {
            "if this is a spreadsheet's count of days, format the cell as a date and save again"
        }
        _ => "write the day, the month and the year, as in 2027-03-04 or 4 March 2027",
    }
}

/// The parts of a date.
#[derive(Default)]
struct Written<'a> {
    /// Three, or two beside a month's name.
    numbers: Vec<&'a str>,
    month: Option<Month>,
    weekday: Option<Weekday>,
}

impl<'a> Written<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let mut written = Self::default();
        for run in without_time(text).flat_map(runs) {
            let word = run.to_lowercase();
            // The usual short forms that are not three letters long.
            let short = ["sept", "tues", "weds", "thur", "thurs"].contains(&&*word);
            let name = if short { &word[..3] } else { &word };
            if run.starts_with(|letter: char| letter.is_ascii_digit()) {
                written.numbers.push(run);
            } else if let (Ok(month), None) = (name.parse(), written.month) {
                written.month = Some(month);
            } else if let (Ok(weekday), None) = (name.parse(), written.weekday) {
                written.weekday = Some(weekday);
            } else if !FILLERS.contains(&name) {
                return None;
            }
        }
        if let [compact] = written.numbers[..]
            && compact.len() == 8
        {
            written.numbers = vec![&compact[..4], &compact[4..6], &compact[6..]];
        }
        (written.numbers.len() + usize::from(written.month.is_some()) == 3).then_some(written)
    }

    /// The day under each order that makes one. A year of four digits in front settles the order.
    fn readings(&self, order: Option<&str>) -> Vec<(&'static str, NaiveDate)> {
        let is_year_first = self.numbers[0].len() == 4;
        let order = if is_year_first { Some("ymd") } else { order };
        if let Some(month) = self.month {
            let [year, day] = match order {
                Some("ymd") if self.numbers[1].len() < 4 => [0, 1],
                _ => [1, 0],
            };
            let day = calendar(
                self.numbers[year],
                Some(month.number_from_month()),
                self.numbers[day],
            );
            return Vec::from_iter(day.map(|day| ("dmy", day)));
        }
        let orders = ORDERS
            .into_iter()
            .filter(|(name, _)| order.is_none_or(|own| own == *name));
        let read = |(name, places): (_, [usize; 3])| {
            let [year, month, day] = places.map(|place| self.numbers[place]);
            Some((name, calendar(year, month.parse().ok(), day)?))
        };
        orders.filter_map(read).collect()
    }
}

fn calendar(year: &str, month: Option<u32>, day: &str) -> Option<NaiveDate> {
    let year = match (year.len(), year.parse().ok()?) {
        (4, full @ 1..) => full,
        (2, short @ PIVOT_YEAR..) => 1900 + short,
        (2, short) => 2000 + short,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month?, day.parse().ok().filter(|_| day.len() <= 2)?)
}

/// The words of a text, without a time of day and its zone. The day is the one that is written.
fn without_time(text: &str) -> impl Iterator<Item = &str> {
    let mut is_after_time = false;
    text.split_whitespace().filter_map(move |word| {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let is_suffix = ["am", "pm", "z", "utc", "gmt"].contains(&&*word.to_lowercase());
        if is_after_time && (is_suffix || word.starts_with(['+', '-'])) {
            return None;
        }
        is_after_time = word
            .split_once(':')
            .is_some_and(|(_, minutes)| minutes.starts_with(is_digit));
        match word.split_once(['T', 't']) {
            Some((day, time)) if day.ends_with(is_digit) && time.starts_with(is_digit) => Some(day),
            // What stands before the colon is more than an hour if it is a date.
            _ if is_after_time && word.find(':') <= Some(2) => None,
            _ => Some(word),
        }
    })
}

/// The runs of digits and of letters in a word.
fn runs(word: &str) -> impl Iterator<Item = &str> {
    let parts = word.split(|letter: char| "-‐‑–/.,'’".contains(letter));
    parts.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_digits = rest.chars().next()?.is_ascii_digit();
            let end = rest.find(|letter: char| letter.is_ascii_digit() != is_digits);
            let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after;
            Some(run)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, order: Option<&str>) -> String {
        match date(text, order) {
            Ok(number) => day(number).unwrap().to_string(),
            Err(error) => error.code.into(),
        }
    }

    #[test]
    fn every_spelling_gives_the_same_day() {
        for text in [
            "2027-03-24",
            " 2027/3/24 ",
            "2027.03.24",
            "20270324",
            "2027-03-24T23:30:00-08:00",
            "2027-03-24 00:00:00",
            "24/03/2027",
            "3/24/2027 9:05 PM",
            "24.3.2027",
            "24. 3. 2027",
            "3/24/27",
            "24 March 2027",
            "March 24th, 2027",
            "the 24th of march 2027",
            "24-Mar-27",
            "24MAR2027",
            "Wed, 24 Mar 2027 09:00:00 +0000",
            "Wednesday, March 24, 2027",
            "Wed Mar 24 09:00:00 2027",
            "2027-Mar-24",
            "2027年3月24日",
        ] {
            assert_eq!(read(text, None), "2027-03-24", "{text}");
        }
        assert_eq!(read("1 Sept. 1999", None), "1999-09-01");
        assert_eq!(date("1970-01-02", None), Ok(1));
    }

    #[test]
    fn a_date_that_can_mean_two_days_needs_its_order() {
        assert_eq!(read("03/04/2027", None), "ambiguous-date");
        assert_eq!(read("25/12/27", None), "ambiguous-date");
        assert_eq!(read("03/04/2027", Some("dmy")), "2027-04-03");
        assert_eq!(read("03/04/2027", Some("mdy")), "2027-03-04");
        assert_eq!(read("2027-03-04", Some("dmy")), "2027-03-04");
        assert_eq!(read("03/03/2027", None), "2027-03-03");
        assert_eq!(read("Thu 03/04/2027", None), "2027-03-04");
        assert_eq!(read("3/24/2027", Some("dmy")), "not-a-date");
    }

    #[test]
    fn nothing_else_is_a_date() {
        for text in [
            "",
            "46470",
            "March 2027",
            "4 March",
            "2027-02-29",
            "2027-13-01",
            "Mon 24 Mar 2027",
            "24 Marhc 2027",
            "1/2/3",
            "2027-03-04 to 2027-03-05",
            "0000-01-01",
            "9:30",
        ] {
            assert_eq!(read(text, None), "not-a-date", "{text}");
        }
    }
}
