//! Keeps a tree fit to be halted after a node's panic is caught. Without unwinding, all of it is optimised away.

use crate::status::Status;

/// Makes a region idle if its leaf panics in `halt` or `stop`. Else the next halt would call those again, and a
/// second panic would keep it from reaching the other actions.
pub struct Ending<'a, Region> {
    state: &'a mut Region,
    idle: Region,
    is_ending: bool,
}

impl<'a, Region> Ending<'a, Region> {
    #[inline(always)]
    pub fn new(state: &'a mut Region, idle: Region) -> Self {
        Self { state, idle, is_ending: false }
    }

    /// The region, and the flag that is set during those hooks.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut Region, &mut bool) {
        (self.state, &mut self.is_ending)
    }
}

impl<Region> Drop for Ending<'_, Region> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_ending {
            core::mem::swap(self.state, &mut self.idle);
        }
    }
}

/// Calls `work` on a region that the tree has no room for. If that panics it is called again, with `true`, to halt
/// the region while it still exists.
#[inline(always)]
pub fn halting<Region>(state: &mut Region, work: impl FnMut(&mut Region, bool) -> Status) -> Status {
    struct Halting<'a, Region, Work: FnMut(&mut Region, bool) -> Status> {
        state: &'a mut Region,
        work: Work,
        has_returned: bool,
    }

    impl<Region, Work: FnMut(&mut Region, bool) -> Status> Drop for Halting<'_, Region, Work> {
        #[inline(always)]
        fn drop(&mut self) {
            if !self.has_returned {
                (self.work)(self.state, true);
            }
        }
    }

    let mut guard = Halting { state, work, has_returned: false };
    let status = (guard.work)(guard.state, false);
    guard.has_returned = true;
    status
}
