//! A tree of either back end, behind one trait.

use bt_core::inspect::Observer;
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;

use super::stage::Stage;

/// The blackboard of the trees that are edited. The methods that ask for it are compiled for no others.
pub trait OfEditedTrees {}

/// It is `dyn`, so that the tests are compiled once and not for each tree.
pub trait Subject<B>: Tree<B, Stage> + Inspect {
    fn watched<'a>(&'a mut self, observer: &'a mut dyn Observer) -> Box<dyn Tree<B, Stage> + 'a>;

    fn duplicate(&self) -> Box<dyn Subject<B>>;

    fn text(&self) -> String;

    fn save(&self, now: Timestamp) -> Vec<u8>;

    fn restore_from(&mut self, bytes: &[u8], now: Timestamp);

    fn save_keyed(&self, now: Timestamp) -> Vec<u8>
    where
        B: OfEditedTrees;

    /// Gives what was lost.
    fn migrate_from(&mut self, bytes: &[u8], now: Timestamp) -> String
    where
        B: OfEditedTrees;
}

impl<B, T: Tree<B, Stage> + Snapshot + Clone + 'static> Subject<B> for T {
    fn watched<'a>(&'a mut self, observer: &'a mut dyn Observer) -> Box<dyn Tree<B, Stage> + 'a> {
        Box::new(self.observed(observer))
    }

    fn duplicate(&self) -> Box<dyn Subject<B>> {
        Box::new(self.clone())
    }

    fn text(&self) -> String {
        self.source().to_string()
    }

    fn save(&self, now: Timestamp) -> Vec<u8> {
        postcard::to_stdvec(&self.snapshot(now)).unwrap()
    }

    fn restore_from(&mut self, bytes: &[u8], now: Timestamp) {
        self.restore(&mut postcard::Deserializer::from_bytes(bytes), now).unwrap();
    }

    fn save_keyed(&self, now: Timestamp) -> Vec<u8> {
        postcard::to_stdvec(&self.keyed_snapshot(now)).unwrap()
    }

    fn migrate_from(&mut self, bytes: &[u8], now: Timestamp) -> String {
        self.migrate(&mut postcard::Deserializer::from_bytes(bytes), now).unwrap().to_string()
    }
}
