//! Finds out how long the tests that a reactive node repeats will lead it to its running child.
//!
//! The last tick's answers are no guide, as the nodes that ran after a test may have changed what it looks at. So each
//! condition that can say how long its answer holds is tested again.

use super::leaf::Call;
use crate::query::Query;
use crate::status::{Status, Step, Wake};

/// What the tests of one node have said so far. Once that is `Now`, their answers no longer matter.
pub struct Retest {
    soonest: Wake,
    has_asked: bool,
}

impl Default for Retest {
    #[inline(always)]
    fn default() -> Self {
        Self { soonest: Wake::OnEvent, has_asked: false }
    }
}

impl Retest {
    /// An answer that has been relied on lasts only until `wake`.
    #[inline(always)]
    pub fn holds_until(&mut self, wake: Wake) {
        self.soonest = self.soonest.min(wake);
    }

    /// Stands for the answer of a node that cannot say how long it holds.
    #[inline(always)]
    pub fn unknown(&mut self) -> bool {
        self.soonest = Wake::Now;
        false
    }

    /// The answer of the condition whose hooks `hook` calls. One that says `Now` is not tested.
    #[inline(always)]
    pub fn condition(&mut self, mut hook: impl FnMut(Call<'_, '_>) -> Step) -> bool {
        if let Wake::Now = self.soonest {
            return false;
        }
        let wake = Query::wake(
            #[inline(always)]
            |query| {
                hook(Call::Query(query));
                Status::Success
            },
        );
        if let Wake::Now = wake {
            return self.unknown();
        }
        self.has_asked = true;
        self.holds_until(wake);
        hook(Call::Tick) == Step::Return(Status::Success)
    }

    /// When the node needs a tick, given whether the answers lead to its running child.
    ///
    /// Only a user's condition lets it sleep, so a tree in which none says so is ticked at every chance.
    #[inline(always)]
    pub fn wake(&self, keeps_its_child: bool) -> Wake {
        if self.has_asked && keeps_its_child { self.soonest } else { Wake::Now }
    }
}
