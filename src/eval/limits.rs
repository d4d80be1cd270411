//! Keeps a compile within its limits on steps, memory and the size of values.

use super::{Evaluated, Machine};
use crate::source::{Diagnostic, Limits, Span, grouped};
use crate::value::open::Term;
use crate::value::{Held, Value};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 18;
const DEEPEST_VALUE: u16 = 400;

impl Machine {
    /// Starts the counts of steps and of memory afresh.
    pub fn begin_compile(&mut self) {
        self.steps = 0;
        self.held_at_start = Held::balance();
        self.kept = 0;
        self.next_check = STEPS_BETWEEN_CHECKS.min(self.limits.steps);
    }

    /// Counts work against the limits.
    #[inline]
    pub fn spend(&mut self, steps: usize, span: Span) -> Evaluated<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > self.next_check {
            self.check_limits(span)
        } else {
            Ok(())
        }
    }

    /// Counts memory that the caller has stored against the limit.
    #[inline]
    pub fn keep(&mut self, bytes: usize) {
        self.kept += bytes;
    }

    #[cold]
    fn check_limits(&mut self, span: Span) -> Evaluated<()> {
        self.control.check()?;
        self.foresee(0, span)?;
        // Half of the ids are left for the gates that come between two checks.
        let most_gates = self.limits.items.min(Term::MOST / 2);
        if self.graph.gate_count() > most_gates {
            let label = format!("{} so far", grouped(self.graph.gate_count() as u64));
            return Err(
                Limits::exceeded("this spec", most_gates, "different open subexpressions")
                    .label(span, label),
            );
        }
        let values = Held::balance().wrapping_sub(self.held_at_start).max(0) as usize;
        let grown = values + self.graph.bytes() + self.kept;
        if grown > self.limits.compile_bytes {
            let label = format!("{} MiB so far", grouped(grown as u64 >> 20));
            return Err(Limits::exceeded(
                "compiling this spec",
                self.limits.compile_bytes >> 20,
                "MiB in memory",
            )
            .label(span, label));
        }
        self.next_check = (self.steps + STEPS_BETWEEN_CHECKS).min(self.limits.steps);
        Ok(())
    }

    /// Refuses at once work that is sure to pass the limit on steps.
    #[inline]
    pub fn foresee(&self, steps: usize, span: Span) -> Evaluated<()> {
        match self.steps.saturating_add(steps as u64) > self.limits.steps {
            true => Err(self.too_many_steps(steps, span)),
            false => Ok(()),
        }
    }

    #[cold]
    fn too_many_steps(&self, coming: usize, span: Span) -> Diagnostic {
        let mut label = format!("{} steps so far", grouped(self.steps));
        if coming > 0 {
            label += &format!(", and {} more here", grouped(coming as u64));
        }
        Limits::exceeded("compiling this spec", self.limits.steps as usize, "steps")
            .label(span, label)
    }

    /// Checks the length of a list before it is made, and pays for it.
    pub(super) fn allow_list(&mut self, len: usize, span: Span) -> Evaluated<()> {
        self.check_length(len, span)?;
        self.spend(len, span)
    }

    #[inline]
    pub(super) fn check_length(&self, len: usize, span: Span) -> Evaluated<()> {
        if len <= self.limits.list_len {
            return Ok(());
        }
        let label = format!("it reaches at least {}", grouped(len as u64));
        Err(Limits::exceeded("this list", self.limits.list_len, "elements").label(span, label))
    }

    /// Refuses a value that would take too long, or too much stack, to compare or print.
    #[inline]
    pub(super) fn admit(&self, value: Value, span: Span) -> Evaluated {
        let bulk = value.bulk();
        let most = self.limits.list_len.saturating_mul(20);
        if bulk.depth > DEEPEST_VALUE {
            let error = Diagnostic::error(
                "too-deep",
                format!("this value is nested more than {DEEPEST_VALUE} deep"),
            );
            return Err(error
                .label(span, "made here")
                .help("use `flatten`, or `+` to join lists"));
        }
        if bulk.size as usize > most {
            return Err(Limits::exceeded("this value", most, "parts")
                .label(span, format!("it reaches {}", grouped(bulk.size.into()))));
        }
        Ok(value)
    }
}
