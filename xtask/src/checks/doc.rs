//! rustdoc, with warnings as errors.

use anyhow::Result;

use crate::context::Context;
use crate::rustdoc;

pub fn check(context: &Context) -> Result<()> {
    rustdoc::write_pages(context)
}
