//! Drops learned clauses, and closes the gaps that they leave in the arena.

use super::*;

/// Learned clauses of at most this glue and this length stay for good.
const CORE: (u64, u32) = (2, 8);

impl Clauses {
    fn added_during_search(&self) -> impl Iterator<Item = usize> {
        let next = |&clause: &usize| Some(clause + 1 + self.arena.get(clause)?.word as usize);
        std::iter::successors(Some(self.original_end), next).take_while(|&clause| clause < self.arena.len())
    }

    /// Drops the less useful half of the learned clauses that are no reason on the trail.
    pub fn reduce(&mut self, store: &mut Store) {
        let reasons =
            store.trail.iter().map(|entry| entry.reason).filter(|reason| reason.source == Reason::CLAUSE);
        let locked: rustc_hash::FxHashSet<u32> = reasons.map(|reason| reason.data).collect();
        let mut candidates = Vec::new();
        for clause in self.added_during_search().collect::<Vec<_>>() {
            let Lit { word: length, payload } = self.arena[clause];
            let (glue, used) = (payload & GLUE, payload & USED != 0);
            self.arena[clause].payload &= !USED;
            let kept = payload & LEARNED == 0 || (glue <= CORE.0 && length <= CORE.1);
            if !kept && !locked.contains(&(clause as u32)) {
                candidates.push((!used, 4 * glue + u64::from(length), clause));
            }
        }
        candidates.sort_unstable();
        for &(.., clause) in &candidates[candidates.len() / 2..] {
            self.arena[clause].payload |= DROPPED;
        }
        self.compact(store);
    }

    /// Drops the learned clauses, and if `wholly` all others added during search. None may be a reason.
    pub fn forget(&mut self, store: &mut Store, wholly: bool) {
        if self.arena.len() > self.original_end {
            for clause in self.added_during_search().collect::<Vec<_>>() {
                if wholly || self.arena[clause].payload & LEARNED != 0 {
                    self.arena[clause].payload |= DROPPED;
                }
            }
            self.compact(store);
        }
    }

    fn compact(&mut self, store: &mut Store) {
        // Each old header's payload becomes the clause's new place, or `GONE`.
        const GONE: u64 = u64::MAX;
        let mut old = self.arena.split_off(self.original_end);
        let mut at = 0;
        while let Some(&Lit { word: length, payload }) = old.get(at) {
            let (end, place) = (at + 1 + length as usize, self.arena.len() as u64);
            if payload & DROPPED == 0 {
                self.arena.extend_from_slice(&old[at..end]);
            }
            old[at].payload = if payload & DROPPED == 0 { place } else { GONE };
            at = end;
        }
        let moved = |clause: u32| match (clause as usize).checked_sub(self.original_end) {
            Some(offset) => {
                Some(old[offset].payload).filter(|&place| place != GONE).map(|place| place as u32)
            }
            None => Some(clause),
        };
        for entry in store.trail.iter_mut().filter(|entry| entry.reason.source == Reason::CLAUSE) {
            entry.reason.data = moved(entry.reason.data).expect("reasons are never dropped");
        }
        for &list in &self.open_lists {
            let [start, length, _] = &mut self.lists[list as usize];
            let watches = &mut self.pool[*start as usize..(*start + *length) as usize];
            *length = 0;
            for at in 0..watches.len() {
                let Watch { clause, .. } = watches[at];
                if let Some(place) = moved(clause & !BINARY) {
                    watches[*length as usize] = Watch { clause: place | clause & BINARY, ..watches[at] };
                    *length += 1;
                }
            }
        }
    }
}
