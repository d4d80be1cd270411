//! Choosing vector instructions at run time.

use fearless_simd::Level;

use crate::search::Cpu;

/// The widest level that the processor has and the user allows.
pub fn level(cpu: Cpu) -> Level {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let detected = Level::new();
        if let Some(avx512) = detected.as_avx512().filter(|_| cpu >= Cpu::Avx512) {
            return Level::Avx512(avx512);
        }
        if let Some(avx2) = detected.as_avx2().filter(|_| cpu >= Cpu::Avx2) {
            return Level::Avx2(avx2);
        }
    }
    let _ = cpu;
    Level::baseline()
}

impl Cpu {
    /// The level that a search capped at this one uses on this processor.
    pub fn in_use(self) -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match level(self) {
            Level::Avx512(_) => return Self::Avx512,
            Level::Avx2(_) => return Self::Avx2,
            _ => {}
        }
        Self::Portable
    }
}

/// About how many cycles it takes to count the bits of 32 words.
pub fn popcount_cost(level: Level) -> usize {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return if level.as_avx512().is_some() {
        3
    } else if level.as_avx2().is_some() {
        10
    } else {
        24
    };
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    {
        let _ = level;
        24
    }
}

/// Evaluates `$body` with `$simd` bound to the token for a CPU level. Unlike `dispatch!`, it
/// compiles the body for three levels only.
macro_rules! with_simd {
    ($cpu:expr, $simd:ident => $body:expr) => {{
        let level = $crate::search::enumerate::cpu::level($cpu);
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some($simd), ..) => $body,
            (_, Some($simd), _) => $body,
            (.., Some($simd)) => $body,
            _ => unreachable!("Rust's x86 targets have SSE2"),
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        fearless_simd::dispatch!(level, $simd => $body)
    }};
}
pub(in crate::search) use with_simd;

/// Writes the bits of `source` that `mask` selects to `packed`, end to end.
pub fn pack_bits(level: Level, source: &[u64], mask: &[u64], packed: &mut [u64]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        fearless_simd::kernel!(
            fn with_pext(_token: Avx2, source: &[u64], mask: &[u64], packed: &mut [u64]) {
                pack_with(source, mask, packed, |word, mask| {
                    std::arch::x86_64::_pext_u64(word, mask)
                });
            }
        );
        return with_pext(avx2, source, mask, packed);
    }
    let _ = level;
    pack_with(source, mask, packed, |word, mut mask| {
        let mut bits = 0;
        let mut next = 0;
        while mask != 0 {
            bits |= (word >> mask.trailing_zeros() & 1) << next;
            next += 1;
            mask &= mask - 1;
        }
        bits
    });
}

#[inline(always)]
fn pack_with(source: &[u64], mask: &[u64], packed: &mut [u64], extract: impl Fn(u64, u64) -> u64) {
    let mut pending = 0u64;
    let mut filled = 0usize;
    let last = packed.len() - 1;
    for (&word, &mask) in source.iter().zip(mask) {
        let bits = extract(word, mask);
        let at = filled / 64;
        let shift = filled % 64;
        pending |= bits << shift;
        filled += mask.count_ones() as usize;
        if at <= last {
            packed[at] = pending;
        }
        let overflow = bits >> 1 >> (63 - shift);
        pending = if filled / 64 > at { overflow } else { pending };
    }
    if filled / 64 <= last {
        packed[filled / 64] = pending;
    }
}
