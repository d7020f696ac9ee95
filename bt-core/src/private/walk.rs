//! The one walk over a compiled tree's running nodes, which serves both a halt and a query.

use core::hash::{Hash, Hasher};

use super::deadlines::Short;
use super::leaf::{NodeType, Phase, RunningLeaf};
use crate::query::Query;
use crate::status::Wake;
use crate::time::Timestamp;

/// What generated code names most often. Each token that it leaves out saves the user's compiler some time.
pub mod names {
    pub use core::option::Option::{None as __None, Some as __Some};

    pub use super::super::leaf::Phase::{
        Enter as __Enter, Prepare as __Prepare, Resume as __Resume, Retest as __Retest,
    };
    pub use super::super::leaf::RunningLeaf as __RunningLeaf;
    pub use super::super::probe::Probe as __Probe;
    pub use super::super::trial::{OnTrial as _, Pass as __Pass};
    pub use super::{Halt as __Halt, Request as __Request, tag as __tag_of};
    pub use crate::status::Status::{
        self as __Status, Failure as __Failure, Running as __Running, Success as __Success,
    };
}

/// What the walk is for. Each kind gets its own copy, so a program links only the one that it uses.
pub trait Request<'e> {
    const HALTS: bool;

    fn query(&mut self) -> Option<&mut Query<'e>>;

    #[inline(always)]
    fn needs(&mut self, wake: Wake) {
        if let Some(query) = self.query() {
            query.needs(wake);
        }
    }

    #[inline(always)]
    fn needs_deadline(&mut self, deadline: impl Short, now: impl FnOnce() -> Timestamp) {
        if let Some(query @ Query::Wake(_)) = self.query() {
            query.needs(deadline.to_wake(now()));
        }
    }

    #[inline(always)]
    fn asks_wake(&mut self) -> bool {
        matches!(self.query(), Some(Query::Wake(_)))
    }

    /// A tree with a `deadline_unit` calls it when a leaf has answered.
    #[inline(always)]
    fn after_leaf(&mut self) {}

    #[inline(always)]
    fn of<'a, L: NodeType>(&'a mut self, leaf: &'a mut RunningLeaf<L>, is_ending: &'a mut bool) -> Phase<'a, 'e, L> {
        match self.query() {
            Some(query) => Phase::Query(leaf, query),
            None => Phase::Halt(leaf, is_ending),
        }
    }
}

pub struct Halt;

impl Request<'static> for Halt {
    const HALTS: bool = true;

    #[inline(always)]
    fn query(&mut self) -> Option<&mut Query<'static>> {
        None
    }
}

impl<'e> Request<'e> for Query<'e> {
    const HALTS: bool = false;

    #[inline(always)]
    fn query(&mut self) -> Option<&mut Query<'e>> {
        Some(self)
    }
}

/// The position of a value's variant in its enum. Hashing is the only safe way to read it, and compiles to a load.
#[inline(always)]
pub fn tag<Enum>(value: &Enum) -> usize {
    struct Reader(usize);

    impl Hasher for Reader {
        #[inline(always)]
        fn write_isize(&mut self, tag: isize) {
            self.0 = tag as usize;
        }

        /// An enum that is `repr(u8)` comes here.
        #[inline(always)]
        fn write(&mut self, tag: &[u8]) {
            self.0 = tag.first().copied().unwrap_or_default().into();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    let mut reader = Reader(0);
    core::mem::discriminant(value).hash(&mut reader);
    reader.0
}

#[test]
fn a_tag_is_the_position_of_its_variant() {
    #[repr(u8)]
    enum Byte {
        First,
        Second,
    }
    assert_eq!([tag(&None::<&u8>), tag(&Some(&1)), tag(&Byte::First), tag(&Byte::Second)], [0, 1, 0, 1]);
}
