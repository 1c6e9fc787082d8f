//! Many short lists in one allocation.

pub struct Table<T> {
    /// Where each row starts, and last where the items end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    /// Each entry names its row. A row keeps its items in the order given.
    pub fn new(rows: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; rows + 2];
        entries.clone().for_each(|(row, _)| starts[row + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        let mut items = vec![T::default(); starts.pop().unwrap_or(0) as usize];
        if !items.is_empty() {
            entries.for_each(|(row, item)| {
                items[starts[row + 1] as usize] = item;
                starts[row + 1] += 1;
            });
        }
        Self { starts, items }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn sort_rows_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for ends in self.starts.windows(2) {
            self.items[ends[0] as usize..ends[1] as usize].sort_unstable_by_key(&key);
        }
    }

    /// Within each row, joins each item to the one before it wherever `merge` allows.
    pub fn merge_neighbors(&mut self, merge: impl Fn(T, T) -> Option<T>) {
        let (mut write, mut read) = (0, 0);
        for row in 0..self.rows() {
            let start = write;
            for at in read..self.starts[row + 1] as usize {
                match if write > start { merge(self.items[write - 1], self.items[at]) } else { None } {
                    Some(merged) => self.items[write - 1] = merged,
                    None => {
                        self.items[write] = self.items[at];
                        write += 1;
                    }
                }
            }
            read = std::mem::replace(&mut self.starts[row + 1], write as u32) as usize;
        }
        self.items.truncate(write);
    }
}
