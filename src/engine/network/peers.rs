//! Words whose values must differ, and taking a fixed value from the others.

use crate::engine::store::Reason;
use crate::engine::{Outcome, Store, Table, bits, is_single};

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
        if self.members.is_empty() {
            return Table::new(words, std::iter::empty());
        }
        let places: Table<u32> =
            Table::new(words, self.members.iter().zip(0..).map(|(member, at)| (member.word as usize, at)));
        let count = self.members.iter().map(|member| member.group.1 as usize - 1).sum();
        let mut peers = Table::row_by_row(words, count, |word, peers: &mut Vec<Peer>| {
            for &place in places.row(word) {
                let Member { base, group: (start, length), .. } = self.members[place as usize];
                let peer = |other: &Member| Peer {
                    pattern: 1 << (base.wrapping_sub(other.base) & 63),
                    word: other.word,
                };
                for others in [start..place, place + 1..start + length] {
                    peers.extend(self.members[others.start as usize..others.end as usize].iter().map(peer));
                }
            }
        });
        peers.merge_by_key(
            words,
            |peer| peer.word as usize,
            |kept, next| Peer { pattern: kept.pattern | next.pattern, ..kept },
        );
        peers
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

/// How much each value of a domain would take from its peers, all multiplied together.
///
/// A loss counts for more the fewer values it leaves. The product favors even branches.
pub fn pressure(peers: &[Peer], store: &Store, domain: u64) -> f32 {
    let loss = |peer: &Peer, bit: usize| {
        let domain = store.words[peer.word as usize];
        let rest = domain & !peer.pattern.rotate_left(bit as u32);
        let weight =
            1 + 2 * u32::from(is_single(rest & rest.wrapping_sub(1))) + 7 * u32::from(is_single(rest));
        u32::from(rest != domain) * weight
    };
    bits(domain).map(|bit| (1 + peers.iter().map(|peer| loss(peer, bit)).sum::<u32>()) as f32).product()
}
