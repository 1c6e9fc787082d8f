//! Many short lists in one allocation.

#[derive(Clone)]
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

    /// `fill` appends each row's items, of which there should be at most `capacity` in all.
    pub fn row_by_row(rows: usize, capacity: usize, mut fill: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let mut items = Vec::with_capacity(capacity);
        let ends = (0..rows).map(|row| {
            fill(row, &mut items);
            items.len() as u32
        });
        Self { starts: std::iter::once(0).chain(ends).collect(), items }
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

    /// Within each row, merges the items that have one key into the first. The keys are below `keys`.
    pub fn merge_by_key(&mut self, keys: usize, key: impl Fn(&T) -> usize, merge: impl Fn(T, T) -> T) {
        let (mut write, mut read) = (0, 0);
        // By key: one past where it was last written.
        let mut written = vec![0u32; if self.items.is_empty() { 0 } else { keys }];
        for row in 0..self.rows() {
            let start = write;
            for at in read..self.starts[row + 1] as usize {
                let (item, place) = (self.items[at], &mut written[key(&self.items[at])]);
                if *place > start {
                    self.items[*place as usize - 1] = merge(self.items[*place as usize - 1], item);
                } else {
                    self.items[write as usize] = item;
                    write += 1;
                    *place = write;
                }
            }
            read = std::mem::replace(&mut self.starts[row + 1], write) as usize;
        }
        self.items.truncate(write as usize);
    }
}
