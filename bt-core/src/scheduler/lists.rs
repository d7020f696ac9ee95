//! Unordered lists that hold the agents themselves, in chunks from one pool.
//!
//! An agent moves from list to list, so those that are due together lie together. Visiting agents
//! that are scattered among sleepers costs a cache miss each, which is dearer than polling them all.

use alloc::vec::Vec;

use super::AgentId;
use crate::packed_wake::PackedWake;

/// One bit of a `u64` for each entry.
const CHUNK: usize = 64;

/// No chunk, and a place that is in none.
const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Entry<A> {
    pub due: PackedWake,
    pub id: AgentId,
    pub agent: A,
}

#[derive(Debug)]
struct Chunk<A> {
    entries: Vec<Entry<A>>,
    list: u32,
    /// The next chunk of its list, which is full, or the next spare one.
    next: u32,
}

#[derive(Debug)]
pub(super) struct Lists<A> {
    chunks: Vec<Chunk<A>>,
    /// The first chunk of each list. It is never empty.
    heads: Vec<u32>,
    spare: u32,
    /// For each id's slot, `chunk * CHUNK + offset`.
    places: Vec<u32>,
}

impl<A> Lists<A> {
    pub const fn new() -> Self {
        Self { chunks: Vec::new(), heads: Vec::new(), spare: NONE, places: Vec::new() }
    }

    /// Makes room for one more id, and for this many lists.
    pub fn new_slot(&mut self, lists: usize) -> u32 {
        self.heads.resize(lists, NONE);
        self.places.push(NONE);
        (self.places.len() - 1) as u32
    }

    #[inline]
    fn head(&self, list: usize) -> usize {
        self.heads.get(list).map_or(NONE, |&head| head) as usize
    }

    #[inline]
    pub fn push(&mut self, list: usize, entry: Entry<A>) {
        if self.chunks.get(self.head(list)).is_none_or(|head| head.entries.len() == CHUNK) {
            self.add_chunk(list);
        }
        let head = self.head(list);
        let entries = &mut self.chunks[head].entries;
        self.places[entry.id.slot as usize] = (head * CHUNK + entries.len()) as u32;
        entries.push(entry);
    }

    #[cold]
    fn add_chunk(&mut self, list: usize) {
        if self.spare == NONE {
            assert!(self.chunks.len() < NONE as usize / CHUNK, "a scheduler holds at most 4 billion agents");
            self.spare = self.chunks.len() as u32;
            self.chunks.push(Chunk { entries: Vec::with_capacity(CHUNK), list: NONE, next: NONE });
        }
        let index = self.spare;
        let chunk = &mut self.chunks[self.spare as usize];
        self.spare = core::mem::replace(&mut chunk.next, self.heads[list]);
        chunk.list = list as u32;
        self.heads[list] = index;
    }

    /// Takes an entry out of `list`, and fills the gap with that list's newest.
    #[inline]
    fn take(&mut self, list: usize, chunk: usize, offset: usize) -> Entry<A> {
        let first = self.head(list);
        let head = &mut self.chunks[first];
        let newest = head.entries.pop().expect("a list's first chunk is never empty");
        if head.entries.is_empty() {
            self.heads[list] = core::mem::replace(&mut head.next, self.spare);
            self.spare = first as u32;
        }
        let Some(gap) = self.chunks[chunk].entries.get_mut(offset) else { return newest };
        self.places[newest.id.slot as usize] = (chunk * CHUNK + offset) as u32;
        core::mem::replace(gap, newest)
    }

    fn find(&self, id: AgentId) -> Option<(usize, usize)> {
        let place = *self.places.get(id.slot as usize)? as usize;
        let chunk = place / CHUNK;
        let offset = place % CHUNK;
        (self.chunks.get(chunk)?.entries.get(offset)?.id == id).then_some((chunk, offset))
    }

    pub fn get(&self, id: AgentId) -> Option<&Entry<A>> {
        self.find(id).map(|(chunk, offset)| &self.chunks[chunk].entries[offset])
    }

    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Entry<A>> {
        self.find(id).map(|(chunk, offset)| &mut self.chunks[chunk].entries[offset])
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Entry<A>> {
        self.find(id).map(|(chunk, offset)| self.take(self.chunks[chunk].list as usize, chunk, offset))
    }

    /// Asks each entry of `list` once whether it `leaves`, and moves it to the other list that `to` names.
    ///
    /// A whole chunk is asked before any of it is moved, so that the cache misses of the moves overlap.
    /// Moves go from newest to oldest, so gaps are filled with entries that stay.
    #[inline]
    pub fn sift(
        &mut self,
        list: usize,
        mut leaves: impl FnMut(&mut Entry<A>) -> bool,
        to: impl Fn(&mut Entry<A>) -> usize,
    ) {
        let mut chunk = self.head(list);
        while let Some(Chunk { entries, next, .. }) = self.chunks.get_mut(chunk) {
            let next = *next as usize;
            let count = entries.len();
            let mut leavers = entries.iter_mut().fold(0_u64, |bits, entry| bits << 1 | u64::from(leaves(entry)));
            while leavers != 0 {
                let mut entry = self.take(list, chunk, count - 1 - leavers.trailing_zeros() as usize);
                self.push(to(&mut entry), entry);
                leavers &= leavers - 1;
            }
            chunk = next;
        }
    }

    /// Hands over to the list `to` each full chunk of `from` whose entries `leave` all. No agent moves, so this is far
    /// cheaper than [`Self::sift`]. `leave` may change the entries of a chunk, if it then says yes.
    #[inline]
    pub fn hand_over(&mut self, from: usize, to: usize, mut leave: impl FnMut(&mut [Entry<A>]) -> bool) {
        let mut earlier = NONE as usize;
        let mut index = self.head(from);
        while let Some(chunk) = self.chunks.get_mut(index) {
            let next = chunk.next;
            if chunk.entries.len() == CHUNK && leave(&mut chunk.entries) {
                chunk.list = to as u32;
                *self.link_after(from, earlier) = next;
                // Only a list's first chunk may have room, so that one stays first.
                let link = core::mem::replace(self.link_after(to, self.head(to)), index as u32);
                self.chunks[index].next = link;
            } else {
                earlier = index;
            }
            index = next as usize;
        }
    }

    /// The link that follows `chunk`, or with no such chunk the list's first.
    #[inline]
    fn link_after(&mut self, list: usize, chunk: usize) -> &mut u32 {
        self.chunks.get_mut(chunk).map_or(&mut self.heads[list], |chunk| &mut chunk.next)
    }

    pub fn entries(&self, list: usize) -> impl Iterator<Item = &Entry<A>> {
        core::iter::successors(self.chunks.get(self.head(list)), |chunk| self.chunks.get(chunk.next as usize))
            .flat_map(|chunk| &chunk.entries)
    }

    pub fn chunks_mut(&mut self, list: usize) -> impl Iterator<Item = &mut [Entry<A>]> {
        let in_list = move |chunk: &&mut Chunk<A>| chunk.list as usize == list && !chunk.entries.is_empty();
        self.chunks.iter_mut().filter(in_list).map(|chunk| &mut chunk.entries[..])
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Entry<A>> {
        self.chunks.iter_mut().flat_map(|chunk| &mut chunk.entries)
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry<A>> {
        self.chunks.iter().flat_map(|chunk| &chunk.entries)
    }
}
