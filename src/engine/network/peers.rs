//! Words whose values must differ, and taking a fixed value from the others.

use crate::engine::store::Reason;
use crate::engine::{Outcome, Store, Table, bits};

/// A word whose value `v` rules out, in `word`, the bits of `pattern` rotated left by `v`.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Peer {
    pub pattern: u64,
    pub word: u32,
}

/// Groups of words that all differ, as they are posted.
#[derive(Default)]
pub struct Peers {
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
struct Member {
    word: u32,
    /// The value of bit 0, of which only differences below 64 matter.
    base: u8,
    /// Where its group starts in the list, and how long it is.
    group: (u32, u32),
}

impl Peers {
    #[inline]
    pub fn add(&mut self, members: impl IntoIterator<Item = (u32, i64)>) {
        let start = self.members.len();
        self.members.extend(members.into_iter().map(|(word, base)| Member {
            word,
            base: base as u8,
            group: (0, 0),
        }));
        let group = (start as u32, (self.members.len() - start) as u32);
        self.members[start..].iter_mut().for_each(|member| member.group = group);
    }

    /// For each word, its peers, each of them once.
    pub fn by_word(&self, words: usize) -> Table<Peer> {
        let places: Table<u32> =
            Table::new(words, self.members.iter().zip(0..).map(|(member, at)| (member.word as usize, at)));
        // By word: one past where it was last listed.
        let mut listed = vec![0u32; if self.members.is_empty() { 0 } else { words }];
        let most = self.members.iter().map(|member| member.group.1 as usize - 1).sum();
        Table::row_by_row(words, most, |word, peers: &mut Vec<Peer>| {
            let row_start = peers.len() as u32;
            for &place in places.row(word) {
                let Member { base, group: (start, length), .. } = self.members[place as usize];
                for other in
                    (start..start + length).filter(|&at| at != place).map(|at| self.members[at as usize])
                {
                    let (pattern, last) =
                        (1 << (base.wrapping_sub(other.base) & 63), &mut listed[other.word as usize]);
                    if *last > row_start {
                        peers[*last as usize - 1].pattern |= pattern;
                    } else {
                        peers.push(Peer { pattern, word: other.word });
                        *last = peers.len() as u32;
                    }
                }
            }
        })
    }
}

#[inline]
pub fn remove_from_peers(peers: &[Peer], store: &mut Store, word: u32, value: u64) -> Outcome {
    let (bit, reason) = (value.trailing_zeros(), Reason { source: Reason::PEER, data: word });
    for chunk in peers.chunks(64) {
        // Finding the hits first keeps unpredictable branches out of the scan.
        let is_hit =
            |peer: &Peer| u64::from(store.words[peer.word as usize] & peer.pattern.rotate_left(bit) != 0);
        let hits = chunk.iter().rev().fold(0, |hits, peer| hits << 1 | is_hit(peer));
        for peer in bits(hits).map(|at| chunk[at]) {
            store.remove(peer.word, peer.pattern.rotate_left(bit), reason)?;
        }
    }
    Ok(())
}
