//! A solution as a table of values.

use super::{Format, Printer, Solution, Value};
use crate::report;

impl Solution {
    /// The rows of its CSV, each value with the name of its column. There is a row for each chosen
    /// option, or for each row of the picture where the spec draws fields.
    ///
    /// ```
    /// # use coverc::{Settings, Spec, Value};
    /// let model = Spec::from_text("item a\noption work[day] for day in [\"mon\"] { a }").compile()?;
    /// let records = model.solve(&Settings::new())?.solution().unwrap().records();
    /// assert_eq!(records[0][1..], [("day".into(), "mon".into()), ("cost".into(), Value::from(1))]);
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn records(&self) -> Vec<Vec<(String, Value)>> {
        let model = &self.model.0;
        let layout = Printer::new(Format::Csv, &mut std::io::sink()).layout(Some(model), false);
        let names = report::column_names(&layout);
        let rows = report::row_values(&layout, model, &self.found.options);
        let record = |row: &Vec<_>| {
            let values = row.iter().map(Value::of);
            names.iter().cloned().zip(values).collect()
        };
        rows.iter().map(record).collect()
    }
}
