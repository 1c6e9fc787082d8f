//! A map from terms that costs four bytes for a term that is not in it.

use crate::model::Term;

#[derive(Clone)]
pub struct Memo<T> {
    /// By term: the item's position plus one. Empty until something is inserted.
    slots: Vec<u32>,
    terms: usize,
    items: Vec<T>,
}

impl<T> Memo<T> {
    pub fn new(terms: usize) -> Self {
        Self { slots: Vec::new(), terms, items: Vec::new() }
    }

    #[inline]
    pub fn get(&self, term: Term) -> Option<&T> {
        self.items.get((*self.slots.get(term.index())? as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn contains(&self, term: Term) -> bool {
        self.get(term).is_some()
    }

    #[inline]
    pub fn insert(&mut self, term: Term, item: T) {
        if self.slots.is_empty() {
            self.slots = vec![0; self.terms];
            self.items.reserve(self.terms.min(64));
        }
        self.items.push(item);
        self.slots[term.index()] = self.items.len() as u32;
    }
}
