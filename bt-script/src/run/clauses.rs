//! `Check(a && b && c)` under an observer, which hears of the clause that is false.

use super::Runner;
use crate::expr::code::{Code, Step};
use crate::fault::Done;
use crate::program::Node;

impl Runner<'_> {
    #[cold]
    pub(super) fn observed_check(&mut self, node: &Node, test: &Code) -> Done<bool> {
        let program = self.program;
        self.clauses_hold(node, test, &program.layout.outline[node.id as usize].clauses)
    }

    /// `test` joins the `clauses` from the left, so its second part is the last of them.
    fn clauses_hold(&mut self, node: &Node, test: &Code, clauses: &[String]) -> Done<bool> {
        if let (Step::And, Some((earlier @ [_, ..], last))) = (&test.step, clauses.split_last_chunk::<1>()) {
            return Ok(
                self.clauses_hold(node, &test.parts[0], earlier)? && self.clauses_hold(node, &test.parts[1], last)?
            );
        }
        let holds = self.env().scalar(test)?.is_true();
        if let (false, [clause]) = (holds, clauses) {
            self.tell(node, |observer, info| observer.false_clause(info, clause));
        }
        Ok(holds)
    }
}
