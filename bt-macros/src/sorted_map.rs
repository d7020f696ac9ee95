//! A map that keeps its keys in order, so that the same input always gives the same code.
//!
//! Every user compiles this crate, and each `BTreeMap` of another type costs rustc ten times what one of these does.

use std::ops::Index;

pub(crate) struct SortedMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord, V> SortedMap<K, V> {
    /// The position of `key`, or else the one that it would get.
    fn search(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.cmp(key))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.0[self.search(key).ok()?].1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let position = self.search(key).ok()?;
        Some(&mut self.0[position].1)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.search(key).is_ok()
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.search(&key) {
            Ok(position) => self.0[position].1 = value,
            Err(position) => self.0.insert(position, (key, value)),
        }
    }

    /// The value of `key`, which becomes `value` if there is none.
    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let found = self.search(&key);
        let (Ok(position) | Err(position)) = found;
        if found.is_err() {
            self.0.insert(position, (key, value));
        }
        &mut self.0[position].1
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().map(|(_, value)| value)
    }
}

impl<K: Ord, V> Index<&K> for SortedMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map has this key")
    }
}

#[test]
fn entries_are_in_the_order_of_their_keys() {
    let mut map = SortedMap::default();
    for (key, value) in [(2, 'a'), (3, 'b'), (1, 'c'), (3, 'd')] {
        map.insert(key, value);
    }
    assert_eq!(*map.get_or_insert(2, 'e'), 'a');
    assert_eq!(*map.get_or_insert(0, 'f'), 'f');
    assert_eq!(map.entries(), [(0, 'f'), (1, 'c'), (2, 'a'), (3, 'd')]);
    assert_eq!((map[&1], map.get(&4)), ('c', None));
}
