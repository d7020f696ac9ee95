//! A blackboard that notes when a script writes to it, for hosts that track changes.

use std::any::Any;
use std::cell::Cell;

use bt_core::__private::keys::Keys;

pub(crate) struct WriteTracker<'b, B> {
    pub board: &'b mut B,
    pub wrote: &'b Cell<bool>,
}

impl<B: Keys> Keys for WriteTracker<'_, B> {
    const NAMES: &'static [&'static str] = B::NAMES;
    const TYPES: &'static [&'static str] = B::TYPES;

    fn key(&self, index: usize) -> Option<&dyn Any> {
        self.board.key(index)
    }

    fn key_mut(&mut self, index: usize) -> Option<&mut dyn Any> {
        self.wrote.set(true);
        self.board.key_mut(index)
    }

    #[inline(always)]
    fn key_as<T: Any>(&self, index: usize) -> Option<&T> {
        self.board.key_as(index)
    }

    fn is_present(&self, index: usize) -> bool {
        self.board.is_present(index)
    }

    #[inline(always)]
    fn lend<'a>(&'a mut self, to: impl FnMut(usize, &'a mut dyn Any)) {
        self.board.lend(to);
    }

    #[inline(always)]
    fn will_lend(&mut self, writes: impl FnOnce() -> bool) {
        self.wrote.set(self.wrote.get() || writes());
    }
}
