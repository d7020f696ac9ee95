//! Leaves that fail with a reason, leaves that await, and the driver.

mod awaiting;
mod driver;
mod fallible;
mod lints;
mod signatures;

use std::fmt::Debug;

use bt_core::inspect::{NodeInfo, Observer, Report};
use bt_core::prelude::*;

/// Writes down errors and reports, and the failures that they must come before.
#[derive(Default)]
struct Blame(Vec<String>);

impl Observer for Blame {
    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        self.0.push(format!("{} {}: {error:?}", node.id, node.name));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.0.push(format!("{} {}: {report}", node.id, node.name));
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.0.extend((status.is_failure() && node.descendants == 0).then(|| format!("{} fails", node.id)));
    }
}

/// A test that runs its body twice: with `$new()` as the compiled tree, and as the same text loaded.
macro_rules! both {
    ($name:ident, $keys:ty, $dictionary:ty, { $($tree:tt)* }, |$new:ident| $body:block) => {
        #[test]
        fn $name() {
            bt! { #[derive(Clone)] tree Compiled for $keys { $($tree)* } }
            let $new = Compiled::new;
            $body
            let script = bt_script::Script::<$keys, $dictionary>::parse("test.bt", stringify!($($tree)*)).unwrap();
            let $new = || script.instance();
            $body
        }
    };
}

use both;
