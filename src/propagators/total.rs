//! Three or more distinct variables of one word each, whose bit numbers add up to a total.
//!
//! Bounds while more than three are open, in O(n). After that, each value left is part of a solution.

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits, is_single};

#[derive(Clone)]
pub struct Total {
    pub words: Vec<u32>,
    pub total: i64,
}

const CAPPED: u32 = 0;
const RAISED: u32 = 1;
const MATCHED: u32 = 2;

fn ends(domain: u64) -> (i64, i64) {
    (domain.trailing_zeros().into(), domain.ilog2().into())
}

/// The bits from this one up.
fn from(bit: i64) -> u64 {
    u64::MAX.unbounded_shl(bit.clamp(0, 64) as u32)
}

/// The values of three domains that are among three different ones with this total.
fn matched([first, second, third]: [u64; 3], total: i64) -> [u64; 3] {
    let (mut kept, mirror) = ([0; 3], u128::from(third.reverse_bits()));
    let bit = |value: i64| u32::try_from(value).map_or(0, |value| 1u64.unbounded_shl(value));
    for value in bits(first & !from(total + 1) & from(total - 126)).map(|value| value as i64) {
        let rest = total - value;
        let repeats = bit(value) | bit(rest - value) | if rest % 2 == 0 { bit(rest / 2) } else { 0 };
        let seconds = second & (mirror << rest >> 63) as u64 & !repeats;
        kept[0] |= u64::from(seconds != 0) << value;
        kept[1] |= seconds;
        kept[2] |= (u128::from(seconds) << 63 >> rest) as u64;
    }
    [kept[0], kept[1], kept[2].reverse_bits()]
}

impl Propagator for Total {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.words.iter().for_each(|&word| on.change(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut room, mut excess, mut widest, mut open) = (self.total, -self.total, 0, 0u64);
        for (at, &word) in self.words.iter().enumerate() {
            let domain = store.word(word as usize);
            let (low, high) = ends(domain);
            (room, excess, widest) = (room - low, excess + high, widest.max(high - low));
            open |= u64::from(!is_single(domain)) << at;
        }
        if room.min(excess) < 0 {
            return store.enforce(Lit::FALSE, if room < 0 { CAPPED } else { RAISED });
        }
        for at in bits(if widest > room.min(excess) { open } else { 0 }) {
            let word = self.words[at];
            let (low, high) = ends(store.word(word as usize));
            store.enforce(Lit::among(word, !from(low + room + 1)), CAPPED)?;
            store.enforce(Lit::among(word, from(high - excess)), RAISED)?;
        }
        if !(2..=3).contains(&open.count_ones()) {
            return Ok(());
        }
        let mut places = bits(open).chain(bits(!open));
        let mut words = [(); 3].map(|()| self.words[places.next().unwrap_or(0)]);
        words.sort_by_key(|&word| store.word(word as usize).count_ones());
        let others = self.words.iter().filter(|word| !words.contains(word));
        let rest = others.fold(self.total, |rest, &word| rest - ends(store.word(word as usize)).0);
        let kept = matched(words.map(|word| store.word(word as usize)), rest);
        words.iter().zip(kept).try_for_each(|(&word, kept)| {
            let lost = store.word(word as usize) & !kept;
            store.enforce(Lit::among(word, !lost), MATCHED)
        })
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        for &word in self.words.iter().filter(|&&word| word as usize != lit.index()) {
            let domain = past.word(word as usize);
            facts.push(Lit::among(
                word,
                match hint {
                    CAPPED => from(ends(domain).0),
                    RAISED => !from(ends(domain).1 + 1),
                    _ => domain,
                },
            ));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let variables: Vec<_> = (0..case.random.usize(3..=4)).map(|_| case.variable(7)).collect();
        for (at, a) in variables.iter().enumerate() {
            variables[..at].iter().for_each(|b| case.engine.differ((a.first, 0), (b.first, 0)));
        }
        let total = case.random.i64(2..18);
        case.post(Total { words: variables.iter().map(|it| it.first).collect(), total }, move |at| {
            let values: Vec<_> = variables.iter().filter_map(|&variable| at.position(variable)).collect();
            (0..values.len()).all(|at| !values[..at].contains(&values[at]))
                && values.iter().sum::<usize>() as i64 == total
        })
    });
}

#[test]
fn matches_values_at_the_top_of_a_word() {
    let top = 0b1111 << 60;
    assert_eq!(matched([top; 3], 63 + 62 + 61), [0b1110 << 60; 3]);
    assert_eq!(matched([1, top, top], 63 + 62), [1, 0b11 << 62, 0b11 << 62]);
}
