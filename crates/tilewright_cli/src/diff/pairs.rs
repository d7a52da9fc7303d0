//! Matches the things of two versions.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
};

use serde::Serialize;

/// The old and the new one, of which one can be missing.
pub(super) type Pair<T> = [Option<T>; 2];

#[derive(Serialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Added,
    Removed,
    Changed,
}

pub(super) fn status<T>(pair: &Pair<T>) -> Status {
    match pair {
        [None, _] => Status::Added,
        [_, None] => Status::Removed,
        _ => Status::Changed,
    }
}

/// In the new order, with what is gone at the end.
pub(super) struct Pairs<T>(pub Vec<Pair<T>>);

impl<T: Copy> Pairs<T> {
    pub(super) fn unmatched([old, new]: [Vec<T>; 2]) -> Self {
        let added = new.into_iter().map(|item| [None, Some(item)]);
        Self(added.chain(old.into_iter().map(|item| [Some(item), None])).collect())
    }

    /// Matches those that are still single and have equal keys, in order.
    pub(super) fn by<K: Eq + Hash>(mut self, key: impl Fn(T) -> Option<K>) -> Self {
        let mut gone = HashMap::<_, VecDeque<_>>::new();
        for (index, pair) in self.0.iter().enumerate() {
            if let [Some(old), None] = *pair {
                key(old).into_iter().for_each(|key| gone.entry(key).or_default().push_back(index));
            }
        }
        for index in 0..self.0.len() {
            if let [None, Some(new)] = self.0[index]
                && let Some(old) = key(new).and_then(|key| gone.get_mut(&key)?.pop_front())
            {
                self.0[index][0] = self.0[old][0].take();
            }
        }
        self.0.retain(|pair| pair.iter().any(Option::is_some));
        self
    }
}
