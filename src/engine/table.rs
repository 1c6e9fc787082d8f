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
        let (mut starts, mut count) = (vec![0; rows + 1], 0);
        entries.clone().for_each(|(row, _)| {
            starts[row + 1] += 1;
            count += 1;
        });
        let (mut items, mut total) = (vec![T::default(); count], 0);
        if count > 0 {
            starts.iter_mut().for_each(|start| (*start, total) = (total, total + *start));
            let (ends, items) = (&mut starts[1..], &mut items[..]);
            entries.for_each(|(row, item)| {
                items[ends[row] as usize] = item;
                ends[row] += 1;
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
        let (items, mut write, mut read) = (&mut self.items[..], 0, 0);
        if items.is_empty() {
            return;
        }
        // By key: one past where it was last written.
        let mut written = vec![0u32; keys];
        for end in &mut self.starts[1..] {
            let start = write;
            for at in read..*end as usize {
                let (item, place) = (items[at], &mut written[key(&items[at])]);
                if *place > start {
                    items[*place as usize - 1] = merge(items[*place as usize - 1], item);
                } else {
                    items[write as usize] = item;
                    write += 1;
                    *place = write;
                }
            }
            read = std::mem::replace(end, write) as usize;
        }
        self.items.truncate(write as usize);
    }
}
