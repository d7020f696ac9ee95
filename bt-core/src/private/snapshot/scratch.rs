//! The room that reading a keyed snapshot takes.

use crate::__private::edits::carry::Mark;
use crate::__private::edits::pairing::Identity;

/// That is about half a megabyte.
pub const MAX_ON_THE_STACK: usize = 8_192;

/// Where a line of a run or a value is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    /// `None` for the tree's own keys.
    pub(crate) node: Option<u32>,
    /// Where it starts in the text.
    pub(crate) at: u32,
    pub(crate) fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Unread,
    Taken,
    /// Its node's memory has failed to load, and is not offered again.
    Withheld,
}

impl Record {
    pub const BLANK: Self = Self { node: None, at: 0, fate: Fate::Unread };
}

/// Slices of one length, each of blanks.
pub struct Scratch<'a> {
    pub identities: &'a mut [Identity],
    pub order: &'a mut [u32],
    pub marks: &'a mut [Mark],
    pub records: &'a mut [Record],
}

pub type Work<'a> = &'a mut dyn FnMut(Scratch<'_>);

impl Scratch<'_> {
    /// An array's length is a constant, so it is the next power of two.
    pub fn on_the_stack(count: usize, work: Work<'_>) {
        match count.next_power_of_two() {
            ..=16 => lend::<16>(work),
            32 => lend::<32>(work),
            64 => lend::<64>(work),
            128 => lend::<128>(work),
            256 => lend::<256>(work),
            512 => lend::<512>(work),
            1_024 => lend::<1_024>(work),
            2_048 => lend::<2_048>(work),
            4_096 => lend::<4_096>(work),
            MAX_ON_THE_STACK => lend::<MAX_ON_THE_STACK>(work),
            _ => {}
        }
    }
}

/// Inlined, the largest would take its room for every tree.
#[inline(never)]
fn lend<const N: usize>(work: Work<'_>) {
    work(Scratch {
        identities: &mut [Identity::BLANK; N],
        order: &mut [0; N],
        marks: &mut [Mark::IDLE; N],
        records: &mut [Record::BLANK; N],
    });
}
