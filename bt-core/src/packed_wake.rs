//! A [`Wake`] as one number. Only `__private` exports it.
#![allow(missing_docs)]

use crate::{Timestamp, Wake};

/// Microseconds, whose two ends stand for `Now` and `OnEvent`. It is half a [`Wake`]'s size, and one comparison tests it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedWake(pub(crate) u64);

impl PackedWake {
    pub const NOW: Self = Self(0);
    pub const ON_EVENT: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(wake: Wake) -> Self {
        match wake {
            Wake::Now => Self::NOW,
            Wake::At(time) => Self(time.as_micros()),
            Wake::OnEvent => Self::ON_EVENT,
        }
    }

    #[inline(always)]
    pub fn unpack(self) -> Wake {
        match self {
            Self::ON_EVENT => Wake::OnEvent,
            Self::NOW => Wake::Now,
            Self(micros) => Wake::At(Timestamp::from_micros(micros)),
        }
    }

    #[inline(always)]
    pub fn is_due(self, now: Timestamp) -> bool {
        self.0 <= now.as_micros()
    }
}
