use bt_core::prelude::*;

bt! {
    tree Work(#[inline] pace: u8) {
        #[cfg(test)]
        alias All = Sequence;

        #[cfg(test)]
        Sequence[
            #[cfg(unix, windows)] Succeed,
            #[cfg_attr] Succeed,
            #[cfg_attr(all(), inline)] Succeed,
        ]
    }
}

bt_script::dictionary! { Bots { constants: [#[inline] u8::MAX] } }

fn main() {}
