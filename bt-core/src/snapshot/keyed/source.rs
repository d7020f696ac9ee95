//! Answers an edited tree's questions from the lines of the old one.

use core::ops::Range;

use serde::de::DeserializeSeed;

use super::decode::Decoder;
use super::records::{Line, What};
use super::tokens::Tokens;
use crate::__private::edits::carry::{Carry, Fork};
use crate::__private::outline::Outline;
use crate::__private::snapshot::scratch::{Fate, Record};
use crate::__private::snapshot::{Done, Name, Position, Source, Stop, in_order};
use crate::Timestamp;

pub(in crate::snapshot) struct Answers<'a> {
    pub text: &'a str,
    /// By node, and then as they were written.
    pub records: &'a mut [Record],
    pub carry: Carry<'a>,
    now: Timestamp,
    position: Position,
    /// The record after the last one found. Values are mostly asked for in order, so a search starts there.
    next_record: usize,
    /// The first record whose value was not of its key's type.
    pub misfit: Option<usize>,
    counts_stand: bool,
    /// Whether the tree has gone on from its memory to its run.
    is_in_run: bool,
    /// Whether it was stopped because runs have been dropped already, so that its current node is not at fault.
    has_dropped: bool,
}

impl<'a> Answers<'a> {
    pub fn new(text: &'a str, records: &'a mut [Record], carry: Carry<'a>, now: Timestamp) -> Self {
        let position = Position::default();
        Self {
            text,
            records,
            carry,
            now,
            position,
            next_record: 0,
            misfit: None,
            counts_stand: true,
            is_in_run: false,
            has_dropped: false,
        }
    }

    /// The current node, by its position in the pairing.
    fn current(&self) -> Option<usize> {
        self.position.node.map(|node| self.carry.pairing.new_root + node as usize)
    }

    fn go_to(&mut self, node: usize) {
        self.position.node = Some((node - self.carry.pairing.new_root) as u32);
        self.counts_stand = true;
    }

    pub fn records_of(&self, old: Option<usize>) -> Range<usize> {
        let old = old.map(|old| old as u32);
        self.records.partition_point(|record| record.node < old)
            ..self.records.partition_point(|record| record.node <= old)
    }

    fn current_records(&self) -> Range<usize> {
        match self.current().map(|node| self.carry.partner(node)) {
            Some(None) => 0..0,
            old => self.records_of(old.flatten()),
        }
    }

    fn tokens(&self, record: usize) -> Tokens<'a> {
        Tokens { rest: &self.text[self.records[record].at as usize..] }
    }

    pub(super) fn line(&self, record: usize) -> Option<Line<'a>> {
        self.tokens(record).line()
    }

    /// A value of the current node that has not been taken yet.
    fn find(&self, name: Name<'_>) -> Option<usize> {
        let Range { start, end } = self.current_records();
        let first = self.next_record.clamp(start, end);
        let is_named = |record| {
            let mut tokens = self.tokens(record);
            tokens.next().and_then(|_node| tokens.what()) == Some(What::Value(name))
        };
        (first..end).chain(start..first).find(|&record| self.records[record].fate == Fate::Unread && is_named(record))
    }

    fn mark_taken(&mut self, record: usize) {
        self.records[record].fate = Fate::Taken;
        self.next_record = record + 1;
    }

    /// Gives up the state of the node at which the tree has stopped, and says whether it had any.
    fn drop_current_node(&mut self) -> bool {
        let Some(node) = self.current() else { return false };
        let mut has_dropped = self.carry.runs(node);
        self.carry.drop_run(node);
        if !self.is_in_run {
            let records = self.current_records();
            for record in &mut self.records[records] {
                has_dropped |= core::mem::replace(&mut record.fate, Fate::Withheld) != Fate::Withheld;
            }
        }
        has_dropped
    }

    /// Gives up what has stopped the tree, and gets ready for it to start over.
    pub fn start_over(&mut self) -> Done {
        let has_dropped = core::mem::take(&mut self.has_dropped) || self.drop_current_node();
        let taken = self.records.iter_mut().filter(|record| record.fate == Fate::Taken);
        taken.for_each(|record| record.fate = Fate::Unread);
        self.position = Position::default();
        self.next_record = 0;
        self.is_in_run = false;
        // With nothing left to drop, it would stop there for ever.
        has_dropped.then_some(()).ok_or(Stop)
    }
}

impl Source for Answers<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn read<V, S: for<'de> DeserializeSeed<'de, Value = V>>(&mut self, name: Name<'_>, seed: S) -> Done<V> {
        let record = self.find(name).ok_or(Stop)?;
        let value = seed.deserialize(&mut Decoder::new(self.line(record).ok_or(Stop)?.value));
        match value {
            Ok(_) => self.mark_taken(record),
            Err(_) => _ = self.misfit.get_or_insert(record),
        }
        value.map_err(|_| Stop)
    }

    fn go_without(&mut self) -> Done {
        Ok(())
    }

    fn note(&mut self, number: u32) -> Option<&str> {
        Some(self.line(self.find(Name::Note(number))?)?.value)
    }

    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        Ok(self.position.enter(outline))
    }

    fn leave(&mut self, outer: Position) {
        self.position = outer;
    }

    fn has_memory(&mut self, node: u32) -> bool {
        self.position.go_to(node);
        let is_withheld =
            self.records[self.current_records()].first().is_some_and(|first| first.fate == Fate::Withheld);
        self.current().is_some_and(|node| self.carry.partner(node).is_some()) && !is_withheld
    }

    fn has_slot(&mut self, node: u32, slot: &str) -> bool {
        self.position.go_to(node);
        let Some((node, record)) = self.current().zip(self.find(Name::Slot(slot))) else { return false };
        self.counts_stand = self.carry.has_children_as_they_were(node);
        if self.line(record).is_some_and(|line| line.is_set_slot()) {
            self.carry.note_set_slot(node);
        }
        true
    }

    fn cursor(&mut self, node: u32, _: usize) -> Done<u8> {
        self.position.go_to(node);
        let record = self.find(in_order::CURSOR);
        let saved = record.and_then(|record| self.line(record)?.value.trim_end().parse().ok());
        let Some(cursor) = self.current().and_then(|node| self.carry.cursor(node, saved)) else {
            return Ok(0);
        };
        record.into_iter().for_each(|record| self.mark_taken(record));
        cursor.try_into().map_err(|_| Stop)
    }

    fn counts_stand(&mut self) -> bool {
        self.counts_stand
    }

    fn running_child(&mut self, can_wait: bool) -> Done<u32> {
        self.is_in_run = true;
        let root = self.carry.pairing.new_root;
        let running = match self.current() {
            Some(node) if self.carry.drop_barred_runs(node) => {
                self.has_dropped = true;
                return Err(Stop);
            }
            Some(node) => self.carry.running_part(node),
            None => self.carry.runs(root).then_some((root, 1)),
        };
        let Some((child, place)) = running else { return can_wait.then_some(0).ok_or(Stop) };
        self.go_to(child);
        Ok(place)
    }

    fn fork(&mut self, fork: Fork) -> Done<Position> {
        let node = self.current().filter(|&node| self.carry.can_fork(node, fork)).ok_or(Stop)?;
        self.counts_stand = self.carry.idle_children(node).next().is_some();
        Ok(self.position)
    }

    fn branch(&mut self, parent: Position, place: u32) -> Done<u32> {
        // Branches are asked for in order, so each is found from within the one before it.
        let pairing = self.carry.pairing;
        let within_last = self.current().ok_or(Stop)?;
        self.position = parent;
        let parent = self.current().ok_or(Stop)?;
        let mut upwards = [within_last].into_iter().chain(pairing.ancestors(within_last));
        let last = upwards.find(|&node| pairing.parent(node) == Some(parent)).filter(|_| place > 1);
        let child = last.map_or(parent + 1, |last| pairing.branch(last).end);
        self.go_to(child);
        Ok(if self.carry.runs(child) { place } else { 0 })
    }
}
