//! Dictionaries that ask any context which has a trait.

use bt_core::prelude::*;
use bt_script::{Script, Scripted, dictionary};

use crate::offline;
use crate::world::{Bots, World, in_world};

trait Senses {
    fn noise(&self, within: u8) -> u8;

    fn smell(&self) -> &str {
        "smoke"
    }
}

impl Senses for World<'_> {
    fn noise(&self, within: u8) -> u8 {
        self.hour + within
    }
}

struct Cave;

impl Senses for Cave {
    fn noise(&self, _: u8) -> u8 {
        10
    }
}

dictionary! { Sensing { cx: impl Senses { noise(), smell() } } }

const SENSE: &str = "Check(cx.noise(1) == 10 && cx.smell() == \"smoke\")";

fn agent<D: bt_script::Dictionary>(text: &str) -> bt_script::Instance<(), D>
where
    (): Scripted<D>,
{
    Script::parse("bot.bt", text).unwrap_or_else(|error| panic!("{error}")).instance()
}

#[test]
fn a_trait_serves_any_context_that_has_it() {
    dictionary! { Timed { cx: impl Senses + Clock { noise(), now() } } }

    let mut sensing = agent::<Sensing>(SENSE);
    assert_eq!(sensing.tick(&mut (), &mut Cave), Status::Success);
    assert_eq!(in_world(|world| sensing.tick(&mut (), world)), Status::Success);

    let mut timed = agent::<Timed>("Check(cx.now().as_millis() == 9000 && cx.noise(0) == 9)");
    assert_eq!(in_world(|world| timed.tick(&mut (), world)), Status::Success);
}

#[test]
fn a_trait_that_has_no_objects_is_listed_by_an_example() {
    trait Deep: Sized {
        const DEPTH: u8;

        fn depth(&self) -> u8 {
            Self::DEPTH
        }
    }
    impl Deep for Cave {
        const DEPTH: u8 = 7;
    }
    impl Deep for () {
        const DEPTH: u8 = 1;
    }
    dictionary! { Diving { cx: impl Deep for () { depth() } } }

    assert_eq!(agent::<Diving>("Check(cx.depth() == 7)").tick(&mut (), &mut Cave), Status::Success);
}

#[test]
fn the_context_may_be_behind_a_pointer() {
    dictionary! { Lent { cx: &mut dyn Senses { noise(), smell() } } }
    dictionary! { Boxed { cx: Box<dyn Senses> { noise(), smell() } } }

    assert_eq!(agent::<Lent>(SENSE).tick(&mut (), &mut (&mut Cave as &mut dyn Senses)), Status::Success);
    assert_eq!(agent::<Boxed>(SENSE).tick(&mut (), &mut (Box::new(Cave) as Box<dyn Senses>)), Status::Success);
}

#[test]
fn included_members_are_there_unless_they_are_hidden() {
    struct Loud {
        noise: bool,
        echo: u8,
    }
    impl Senses for Loud {
        fn noise(&self, _: u8) -> u8 {
            10
        }
    }
    dictionary! { Both { includes: [Sensing, Bots] } }
    dictionary! { Twice { includes: [Both, Sensing], cx: World<'_> { tickets.get() } } }
    dictionary! { Hiding { cx: Loud { echo, noise } includes: [Sensing] } }

    let mut twice = agent::<Twice>("Check(cx.noise(cx.hour) == 18 && cx.ticket() == 0 && cx.tickets.get() == 1)");
    assert_eq!(in_world(|world| twice.tick(&mut (), world)), Status::Success);

    let text = "Check(cx.noise && cx.echo == 2 && cx.smell().len() == 5)";
    assert_eq!(agent::<Hiding>(text).tick(&mut (), &mut Loud { noise: true, echo: 2 }), Status::Success);
    assert_eq!(offline::<(), Hiding>().check_text("bot.bt", text), Ok(()));
}
