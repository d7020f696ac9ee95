//! The formatter and a tree's attributes.

use bt_lang::Errors;

#[test]
fn a_deadline_unit_is_kept() {
    let text =
        bt_formats::layout::script("#[bt( deadline_unit=1ms )] tree Nap { Wait(1s) }", 1, &mut Errors::default());
    assert!(text.as_ref().unwrap().contains("#[bt(deadline_unit = 1ms)]"), "{text:?}");
}
