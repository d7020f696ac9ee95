//! A tree without its type, so that a program with many trees has one copy of the code round them.

use super::survey::Survey;
use crate::__private::snapshot::{Done, SaveTree};
use crate::inspect::NodeInfo;

/// The methods of [`SaveTree`] that every snapshot needs. A program links all of a trait object's, so it has no others.
pub(super) trait AnyTree {
    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>));

    fn save(&self, survey: &mut Survey) -> Done;

    fn obstacle(&self) -> &str;

    fn args_of_version_1(&self, args: &str, take: &mut dyn FnMut(&str));
}

impl<T: SaveTree> AnyTree for T {
    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        crate::inspect::Inspect::nodes(self, visit);
    }

    fn save(&self, survey: &mut Survey) -> Done {
        SaveTree::save(self, survey)
    }

    fn obstacle(&self) -> &str {
        SaveTree::obstacle(self)
    }

    fn args_of_version_1(&self, args: &str, take: &mut dyn FnMut(&str)) {
        SaveTree::args_of_version_1(self, args, take);
    }
}
