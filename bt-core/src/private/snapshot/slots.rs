//! The values that built-in nodes store.

use super::stream::{Done, Name, Sink, Source, Stop};
use crate::__private::beat::{Beat, ShortBeat};
use crate::__private::deadlines::{Kept, Short};
use crate::__private::number::deadline;
use crate::{Timestamp, Wake, WrappingDeadline};

/// A counter, a flag or a deadline, saved so that neither its width nor the clock's origin shows.
pub trait Slot: Sized {
    fn save(&self, name: &str, sink: &mut impl Sink) -> Done;

    fn load(name: &str, source: &mut impl Source) -> Done<Self>;
}

macro_rules! slots {
    ($($slot:ty as $saved:ty),*) => {$(
        impl Slot for $slot {
            fn save(&self, name: &str, sink: &mut impl Sink) -> Done {
                sink.put(Name::Slot(name), &<$saved>::from(*self))
            }

            fn load(name: &str, source: &mut impl Source) -> Done<Self> {
                source.take::<$saved>(Name::Slot(name))?.try_into().map_err(|_| Stop)
            }
        }
    )*};
}

slots!(u8 as u32, u16 as u32, u32 as u32, bool as bool);

impl Slot for Timestamp {
    fn save(&self, name: &str, sink: &mut impl Sink) -> Done {
        sink.put(Name::Slot(name), &self.as_micros().saturating_sub(sink.now().as_micros()))
    }

    fn load(name: &str, source: &mut impl Source) -> Done<Self> {
        // What is due stays due, even if the clock steps back.
        source.take(Name::Slot(name)).map(|left| if left == 0 { Timestamp::ZERO } else { deadline(source.now(), left) })
    }
}

macro_rules! short_deadlines {
    ($($deadline:ident),*) => {$(
        /// It is saved as the [`Timestamp`] that it stands for.
        impl<const UNIT: u32> Slot for $deadline<UNIT> {
            fn save(&self, name: &str, sink: &mut impl Sink) -> Done {
                let time = if let Wake::At(time) = self.to_wake(sink.now()) { time } else { Timestamp::ZERO };
                Slot::save(&time, name, sink)
            }

            fn load(name: &str, source: &mut impl Source) -> Done<Self> {
                source.take(Name::Slot(name)).map(|left| Self::after(source.now(), left))
            }
        }
    )*};
}

short_deadlines!(WrappingDeadline, Kept);

macro_rules! beats {
    ($($beat:ident $(<$unit:ident>)?),*) => {$(
        impl$(<const $unit: u32>)? Slot for $beat$(<$unit>)? {
            fn save(&self, name: &str, sink: &mut impl Sink) -> Done {
                sink.put(Name::Slot(name), &self.offset(sink.now()))
            }

            fn load(name: &str, source: &mut impl Source) -> Done<Self> {
                source.take(Name::Slot(name)).map(|offset| Self::at(source.now(), offset))
            }
        }
    )*};
}

beats!(Beat, ShortBeat<UNIT>);

/// A count of a run. An edit may have lowered its `max`, or made a parallel node's results void.
pub fn count<T: TryFrom<u32>>(name: &str, max: u32, source: &mut impl Source) -> Done<T> {
    let count = if source.counts_stand() { u32::load(name, source)?.min(max) } else { 0 };
    count.try_into().map_err(|_| Stop)
}

/// How many timers are pending. An edit may have left too few slots for them.
pub fn pending(name: &str, capacity: usize, source: &mut impl Source) -> Done<usize> {
    Some(u32::load(name, source)? as usize).filter(|&pending| pending <= capacity).ok_or(Stop)
}
