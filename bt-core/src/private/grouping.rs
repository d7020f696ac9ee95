//! Visits the elements of a slice in groups, without moving them. The benchmarks group hand-written machines with it too.

/// Agents that are grouped at once. They are read again, and must then still be in the nearest caches.
const CHUNK: usize = 1024;

/// Keys that are equal modulo this share a group.
const GROUPS: usize = 64;

/// Ends a list. Links of 16 bits would do, but processors forward those more slowly from a store to a load.
const END: u32 = u32::MAX;

/// Which of two keys is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// One that takes no branch to read.
    Coarse,
    /// One that splits a coarse group, if there is any. Its branches are the same for all of that group.
    Fine,
}

/// Visits each of `agents` once. Those with equal keys come together, unless they lie far apart.
#[inline]
pub fn by_key<A>(agents: &mut [A], key: impl Fn(&A, Detail) -> Option<usize>, mut visit: impl FnMut(&mut A)) {
    // Each group is a list that is threaded through this. A counting sort was slower.
    let mut next = [END; CHUNK];
    for chunk in agents.chunks_mut(CHUNK) {
        let mut coarse = [END; GROUPS];
        for (index, (link, agent)) in next.iter_mut().zip(chunk.iter()).enumerate().rev() {
            *link = core::mem::replace(&mut coarse[key(agent, Detail::Coarse).unwrap_or(0) % GROUPS], index as u32);
        }
        let mut fine;
        for head in &coarse {
            let Some(first) = chunk.get(*head as usize) else { continue };
            let mut heads = core::slice::from_ref(head);
            if key(first, Detail::Fine).is_some() {
                fine = [END; GROUPS];
                let mut index = *head;
                while let Some(agent) = chunk.get(index as usize) {
                    let group = &mut fine[key(agent, Detail::Fine).unwrap_or(0) % GROUPS];
                    index = core::mem::replace(&mut next[index as usize % CHUNK], core::mem::replace(group, index));
                }
                heads = &fine;
            }
            for &head in heads {
                let mut index = head as usize;
                while let Some(agent) = chunk.get_mut(index) {
                    index = next[index % CHUNK] as usize;
                    visit(agent);
                }
            }
        }
    }
}
