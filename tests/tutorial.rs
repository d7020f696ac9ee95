//! The program of `docs/tutorial.md`, with its tests.

include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));

#[test]
fn lunch_takes_one_byte() {
    assert_eq!(size_of::<Lunch>(), 1);
}
