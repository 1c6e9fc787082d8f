//! Graphs as the data of a term, and the plain meaning of the constraints on them.

/// Laid out as the vertex count, the link count, each link's two ends, then `extra`.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub vertices: usize,
    links: &'a [[i64; 2]],
    pub extra: &'a [i64],
}

impl<'a> Graph<'a> {
    pub fn encode(vertices: usize, links: &[[u32; 2]], extra: &[i64]) -> Vec<i64> {
        let ends = links.as_flattened().iter().map(|&end| i64::from(end));
        [vertices as i64, links.len() as i64].into_iter().chain(ends).chain(extra.iter().copied()).collect()
    }

    pub fn new(data: &'a [i64]) -> Self {
        let (links, extra) = data[2..].split_at(2 * data[1] as usize);
        Self { vertices: data[0] as usize, links: links.as_chunks().0, extra }
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = [usize; 2]> + use<'a> {
        self.links.iter().map(|link| link.map(|end| end as usize))
    }

    fn chosen(&self, on: &'a [i64]) -> impl Iterator<Item = [usize; 2]> + use<'a> {
        self.links().zip(on).filter(|(_, on)| **on != 0).map(|(link, _)| link)
    }

    pub fn is_connected(&self, vertices: &[i64], links: &'a [i64]) -> bool {
        let usable = self.chosen(links).filter(|&[a, b]| vertices[a] != 0 && vertices[b] != 0);
        let mut groups = Groups::joined_by(self.vertices, usable);
        (0..self.vertices).filter(|&vertex| vertices[vertex] != 0 && groups.leader(vertex) == vertex).count()
            <= 1
    }

    /// The vertices in order, if the chosen links form exactly one cycle.
    pub fn tour(&self, links: &'a [i64]) -> Option<Vec<usize>> {
        let mut beside = vec![smallvec::SmallVec::<[usize; 2]>::new(); self.vertices];
        for [a, b] in self.chosen(links) {
            beside[a].push(b);
            beside[b].push(a);
        }
        if beside.iter().any(|others| !matches!(others.len(), 0 | 2)) {
            return None;
        }
        let first = beside.iter().position(|others| !others.is_empty())?;
        let (mut tour, mut next) = (vec![first], beside[first][0].min(beside[first][1]));
        while next != first {
            let previous = tour[tour.len() - 1];
            tour.push(next);
            next = beside[next][0] + beside[next][1] - previous;
        }
        (tour.len() == self.chosen(links).count()).then_some(tour)
    }

    /// For each vertex, the total of the weights in `extra` over its region.
    pub fn region_sums(&self, links: &'a [i64]) -> Vec<i64> {
        let mut groups = Groups::joined_by(self.vertices, self.chosen(links));
        let mut totals = vec![0; self.vertices];
        for (vertex, weight) in self.extra.iter().enumerate() {
            totals[groups.leader(vertex)] += weight;
        }
        (0..self.vertices).map(|vertex| totals[groups.leader(vertex)]).collect()
    }
}

/// A union-find structure.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn joined_by(size: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut groups = Self((0..size).collect());
        links.into_iter().for_each(|[a, b]| groups.join(a, b));
        groups
    }

    /// The smallest member of the group.
    #[inline]
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }
}
