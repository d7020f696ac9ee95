//! The case files' leaves, for scripts.

use super::stage::{Act, Cond};

bt_script::dictionary! {
    pub Cast { nodes: [Act, Cond], context: [Clock] }
}
