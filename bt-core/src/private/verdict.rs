//! Turns what a const [`check`](super::check) finds into an error in the user's words.
//!
//! A failed constant would begin "evaluation panicked", so a verdict instead selects a trait that nothing has,
//! whose `on_unimplemented` is the message. The tree passes its words as the names of type parameters, which
//! rustc prints as they are. Messages that name a port are traits of the node's derive.

use super::keys::{NameAt, Split};
use super::ports::At;

/// `()` if the verdict `Code` on the port `Port` of the node `L` is a pass, and otherwise an error.
///
/// `Node`, `Name` and `Value` are named as the node, the port and the argument are in the tree.
pub type Explained<L, Code, Port, Node, Name, Value> =
    <L as Explain<<Code as Decode>::Verdict, Port, Node, Name, Value>>::Passed;

pub trait Explain<Verdict, Port, Node, Name, Value> {
    type Passed;
}

impl<L: ?Sized, Port, Node, Name, Value> Explain<Passed, Port, Node, Name, Value> for L {
    type Passed = ();
}

/// The type of the verdict that has this number.
pub trait Decode {
    type Verdict;
}

/// No type has it. Every trait that words a verdict requires it of `()`.
///
/// `T` tells the mistakes of one node apart, or rustc would report only the first.
pub trait Never<T> {}

/// [`Never`], but rustc finds that out a step later.
///
/// Of two errors with one place and one cause, rustc shows the first. With this as the bound of an [`Explain`],
/// that is the error of its `Passed`, which has no notes on the impls that led there.
pub trait Later<T>: Never<T> {}

#[diagnostic::do_not_recommend]
impl<Unit: Never<T>, T> Later<T> for Unit {}

macro_rules! verdicts {
    ($($(#[$doc:meta])* $name:ident $(=> $wording:ident($message:tt, $label:tt $(, $help:tt)?))?,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Verdict {
            $($name,)*
        }

        impl Verdict {
            /// Its message and help, if they are the same for all nodes.
            pub(super) const fn template(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($($message $(, "\nhelp: ", $help)?)?),)*
                }
            }
        }

        $(
            $(#[$doc])*
            pub struct $name;

            impl Decode for At<{ Verdict::$name as usize }> {
                type Verdict = $name;
            }

            $(
                #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $help)?)]
                pub trait $wording<Name> {
                    type Passed;
                }

                #[diagnostic::do_not_recommend]
                impl<Node, Name> $wording<Name> for Node where (): Never<(Node, Name)> {
                    type Passed = ();
                }

                impl<L: ?Sized, Port, Node, Name, Value> Explain<$name, Port, Node, Name, Value> for L
                where
                    (): Later<(Node, Name)>,
                {
                    type Passed = <Node as $wording<Name>>::Passed;
                }
            )?
        )*
    };
}

verdicts! {
    Passed,
    /// No port or key has the name, or one like it.
    Unknown,
    /// The name is like that of this port or key.
    Misspelt,
    /// An argument is left over when all the ports are filled.
    Surplus,
    /// The argument lacks the `=>` that this port needs, or has one that it does not.
    WrongDirection,
    /// This port has no argument and no default.
    Missing,
    Twice => SaysTwice("`{Self}` is given `{Name}` twice", "given again here", "remove one of them"),
    TakesNoArguments => SaysTakesNoArguments("`{Self}` takes no arguments", "remove this"),
    NeedsSubtree => SaysNeedsSubtree(
        "`{Self}` is a tree with a blackboard of its own",
        "not a leaf",
        "write `Subtree< {Self} >` to run it on this one"
    ),
    StraySubtree => SaysStraySubtree(
        "`{Self}` does not run on a blackboard",
        "not a subtree",
        "write `{Self}` without `Subtree`"
    ),
    TakesOneChild => SaysTakesOneChild(
        "`{Self}` is a decorator, and takes one child",
        "needs one child",
        "write `{Self}< Child >`"
    ),
    TakesChildren => SaysTakesChildren(
        "`{Self}` is a composite, and takes at least one child",
        "needs children",
        "write `{Self}[First, Second]`"
    ),
    TakesNoChildren => SaysTakesNoChildren(
        "`{Self}` takes no children",
        "a leaf",
        "to run others after it, write `Sequence[{Self}, ..]`"
    ),
    NotACondition => SaysNotACondition(
        "`{Self}` is not a condition, so it cannot be a `ReactiveSwitch` test",
        "not a condition",
        "derive `Condition` for it, or move it into the case's body"
    ),
}

/// A verdict on a key that is not [`Unknown`].
pub trait NotUnknown {}

impl NotUnknown for Passed {}
impl NotUnknown for Misspelt {}

/// A verdict on a key that is not [`Misspelt`].
pub trait NotMisspelt {}

impl NotMisspelt for Passed {}
impl NotMisspelt for Unknown {}

/// For a [`Misspelt`] key of the blackboard `B`, a type that is named as the key at `Index` is.
pub trait Suggest<B: ?Sized, Index> {
    type Name;
}

impl<B: ?Sized, Index> Suggest<B, Index> for Passed {
    type Name = ();
}

impl<B: ?Sized, Index> Suggest<B, Index> for Unknown {
    type Name = ();
}

impl<B: ?Sized + Split<Names: NameAt<Index>>, Index> Suggest<B, Index> for Misspelt {
    type Name = <B::Names as NameAt<Index>>::Name;
}
