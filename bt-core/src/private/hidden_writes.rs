//! Noticing a write inside an expression, such as `queue.pop()`, for hosts that track changes.
//!
//! Only rustc knows whether a method takes `&mut self`. So the code goes in a closure that captures nothing but the
//! blackboard's keys, and that closure is `Copy` just if it borrows none of them mutably.

use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::probe::Probe;

/// What `site` answers, and whether it has a key as `&mut`. `others` is all else that it uses.
#[inline(always)]
pub fn detect<A, R, F: FnOnce(A) -> R>(others: A, site: F) -> (R, bool) {
    (site(others), !is_copy::<F>())
}

/// Gives the answer, having told `probe` of the write.
#[inline(always)]
pub fn tell<R>((answer, wrote): (R, bool), probe: &mut impl Probe) -> R {
    if wrote {
        probe.wrote();
    }
    answer
}

/// What the site of a condition answers, whether or not it looks for writes.
pub trait Holds {
    fn holds(self, probe: &mut impl Probe) -> bool;
}

impl Holds for bool {
    #[inline(always)]
    fn holds(self, _: &mut impl Probe) -> bool {
        self
    }
}

impl Holds for (bool, bool) {
    #[inline(always)]
    fn holds(self, probe: &mut impl Probe) -> bool {
        tell(self, probe)
    }
}

/// A closure's captures are settled after methods are looked up, so no choice of method can tell this. But `Fuse` trusts
/// a `FusedIterator`, and asks it again after its end. If it ever ceases to, every such site counts as a write.
#[inline(always)]
fn is_copy<T>() -> bool {
    let mut resumes = Resumes::<T> { has_ended: false, of: PhantomData }.fuse();
    resumes.next();
    resumes.next().is_some()
}

/// Ends at once, and then goes on.
struct Resumes<T> {
    has_ended: bool,
    of: PhantomData<T>,
}

impl<T> Iterator for Resumes<T> {
    type Item = ();

    #[inline(always)]
    fn next(&mut self) -> Option<()> {
        core::mem::replace(&mut self.has_ended, true).then_some(())
    }
}

impl<T: Copy> FusedIterator for Resumes<T> {}
