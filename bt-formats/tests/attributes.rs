//! The formatter keeps attributes, and their order among doc comments.

use bt_formats::layout;
use bt_lang::Errors;

#[test]
fn attributes_are_kept() {
    let text = r#"#[cfg(test)]
let n: u8 = 0;

tree Part(
    #[cfg(feature = "far")]
    far: u8,
) {
    Sequence[
        #[cfg(all(unix, not(feature = "plain")))]
        Draw(far),
        /// First,
        #[doc = concat!("second", ",")]
        /// third.
        Walk,
    ]
}
"#;
    let format = |text: &str| layout::script(text, 1, &mut Errors::default());
    assert_eq!(format(text).as_deref(), Some(text));
    assert_eq!(format("Sequence[#[cfg(a)] A, B]").unwrap(), "Sequence[\n    #[cfg(a)]\n    A,\n    B,\n]\n");
}

#[test]
fn a_deadline_unit_is_kept() {
    let text =
        bt_formats::layout::script("#[bt( deadline_unit=1ms )] tree Nap { Wait(1s) }", 1, &mut Errors::default());
    assert!(text.as_ref().unwrap().contains("#[bt(deadline_unit = 1ms)]"), "{text:?}");
}
