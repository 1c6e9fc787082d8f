//! A graph whose vertices have kinds, and labelled edges to earlier vertices.

use smallvec::SmallVec;

pub type Vertex = u32;
/// Each is a child and a label.
pub type Edges = SmallVec<[(Vertex, i64); 2]>;
/// By vertex: a hash of what tells it from the others. An automorphism keeps it.
pub type Colors = Vec<u64>;

#[derive(Default)]
pub struct Graph {
    kinds: Vec<usize>,
    /// By vertex: where its edges end.
    ends: Vec<usize>,
    /// Those of a vertex are sorted. The labels are scrambled.
    edges: Vec<(Vertex, u64)>,
}

/// One to one, so that scrambled labels are equal only if the labels are.
#[inline]
pub fn scramble(value: u64) -> u64 {
    let once = (value ^ value >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (once ^ once >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
}

impl Graph {
    pub fn add(&mut self, kind: usize, edges: &[(Vertex, i64)]) -> Vertex {
        let start = self.edges.len();
        self.edges.extend(edges.iter().map(|&(child, label)| (child, scramble(label as u64))));
        self.edges[start..].sort_unstable();
        self.kinds.push(kind);
        self.ends.push(self.edges.len());
        self.kinds.len() as Vertex - 1
    }

    /// The steps of one pass over it.
    pub fn cost(&self) -> usize {
        4 * self.kinds.len() + self.edges.len()
    }

    #[inline]
    fn edges_of(&self, vertex: usize) -> &[(Vertex, u64)] {
        &self.edges[vertex.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[vertex]]
    }

    pub fn first_colors(&self) -> Colors {
        self.kinds.iter().map(|&kind| scramble(kind as u64)).collect()
    }

    /// Mixes each color into the children's, and then into the parents'. Gives a hash of them all.
    pub fn spread(&self, colors: &mut Colors) -> u64 {
        for vertex in (0..colors.len()).rev() {
            let color = scramble(colors[vertex]);
            colors[vertex] = color;
            for &(child, label) in self.edges_of(vertex) {
                colors[child as usize] = colors[child as usize].wrapping_add(color.wrapping_mul(label | 1));
            }
        }
        let mut all = 0u64;
        for vertex in 0..colors.len() {
            let add = |sum: u64, &(child, label): &(Vertex, u64)| {
                sum.wrapping_add(colors[child as usize].wrapping_mul(label | 1))
            };
            colors[vertex] = scramble(self.edges_of(vertex).iter().fold(colors[vertex], add));
            all = all.wrapping_add(colors[vertex]);
        }
        all
    }

    /// Whether a map of the vertices is an automorphism. This is exact, whatever the colors have missed.
    pub fn is_kept_by(&self, images: &[Vertex]) -> bool {
        let (mut is_taken, mut moved) = (vec![false; images.len()], Vec::new());
        images.iter().map(|&image| image as usize).enumerate().all(|(vertex, image)| {
            moved.clear();
            moved.extend(self.edges_of(vertex).iter().map(|&(child, label)| (images[child as usize], label)));
            moved.sort_unstable();
            !std::mem::replace(&mut is_taken[image], true)
                && self.kinds[vertex] == self.kinds[image]
                && moved == self.edges_of(image)
        })
    }
}

#[test]
fn only_an_automorphism_passes() {
    let mut graph = Graph::default();
    let [a, b, c, _, _] = [0, 0, 0, 0, 1].map(|kind| graph.add(kind, &[]));
    graph.add(2, &[(a, 1), (b, 1), (c, 2)]);
    assert!(graph.is_kept_by(&[1, 0, 2, 3, 4, 5]));
    for wrong in [[2, 1, 0, 3, 4, 5], [3, 1, 2, 0, 4, 5], [0, 1, 2, 4, 3, 5], [0, 1, 2, 0, 4, 5]] {
        assert!(!graph.is_kept_by(&wrong), "{wrong:?}");
    }
}
