//! Turns the case files into Rust.

#[path = "../../tests/support/build/cases.rs"]
mod cases;

use std::env;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    cases::write(Path::new("../../tests/cases"), Path::new(&env::var("OUT_DIR")?))
}
