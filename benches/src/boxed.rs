//! The textbook behaviour tree: a `Box<dyn Node>` for each node, with the rules of our nodes of the same names.

use bt_core::Status::{self, Failure, Running, Success};

use crate::World;

pub trait Node<D> {
    fn tick(&mut self, data: &mut D, world: &World) -> Status;

    /// Does nothing to a node that is not running.
    fn halt(&mut self, _: &mut D) {}
}

pub type Boxed<D> = Box<dyn Node<D>>;

/// A node made of its state and two closures, each of which is compiled into its method.
struct Parts<S, T, H>(S, T, H);

impl<D, S, T: Fn(&mut S, &mut D, &World) -> Status, H: Fn(&mut S, &mut D)> Node<D> for Parts<S, T, H> {
    fn tick(&mut self, data: &mut D, world: &World) -> Status {
        self.1(&mut self.0, data, world)
    }

    fn halt(&mut self, data: &mut D) {
        self.2(&mut self.0, data);
    }
}

pub fn node<D, S: 'static>(
    state: S,
    tick: impl Fn(&mut S, &mut D, &World) -> Status + 'static,
    halt: impl Fn(&mut S, &mut D) + 'static,
) -> Boxed<D> {
    Box::new(Parts(state, tick, halt))
}

pub fn leaf<D, R: Into<Status>>(tick: impl Fn(&mut D, &World) -> R + 'static) -> Boxed<D> {
    node((), move |(), data, world| tick(data, world).into(), |(), _| {})
}

fn chain<D: 'static, const SEQUENCE: bool>(children: Box<[Boxed<D>]>) -> Boxed<D> {
    node(
        (children, 0),
        |(children, at), data, world| {
            let go_on = Status::from(SEQUENCE);
            for (index, child) in children.iter_mut().enumerate().skip(std::mem::take(at)) {
                match child.tick(data, world) {
                    Running => {
                        *at = index;
                        return Running;
                    }
                    status if status != go_on => return status,
                    _ => {}
                }
            }
            go_on
        },
        |(children, at), data| children[std::mem::take(at)].halt(data),
    )
}

pub fn sequence<D: 'static, const N: usize>(children: [Boxed<D>; N]) -> Boxed<D> {
    chain::<D, true>(children.into())
}

pub fn selector<D: 'static, const N: usize>(children: [Boxed<D>; N]) -> Boxed<D> {
    chain::<D, false>(children.into())
}

/// `ReactiveSequence[test, body]`.
pub fn guarded<D: 'static>(test: Boxed<D>, body: Boxed<D>) -> Boxed<D> {
    node(
        (test, body),
        |(test, body), data, world| {
            if test.tick(data, world) == Success {
                return body.tick(data, world);
            }
            body.halt(data);
            Failure
        },
        |(_, body), data| body.halt(data),
    )
}

/// The default is a last body without a test.
pub fn reactive_switch<D: 'static>(tests: Vec<Boxed<D>>, bodies: Vec<Boxed<D>>) -> Boxed<D> {
    node(
        (tests, bodies, 0),
        |(tests, bodies, at), data, world| {
            let chosen = tests.iter_mut().position(|test| test.tick(data, world) == Success).unwrap_or(tests.len());
            if chosen != *at {
                bodies[std::mem::replace(at, chosen)].halt(data);
            }
            bodies[chosen].tick(data, world)
        },
        |(_, bodies, at), data| bodies[*at].halt(data),
    )
}

pub fn parallel<D: 'static, const N: usize>(children: [Boxed<D>; N]) -> Boxed<D> {
    fn halt<D, const N: usize>(children: &mut [(Boxed<D>, bool); N], data: &mut D) {
        for (child, done) in children {
            if !std::mem::take(done) {
                child.halt(data);
            }
        }
    }
    let tick = |children: &mut [(Boxed<D>, bool); N], data: &mut D, world: &World| {
        let mut status = Success;
        for (child, done) in children.iter_mut().filter(|(_, done)| !done) {
            match child.tick(data, world) {
                Running => status = Running,
                Success => *done = true,
                Failure => {
                    status = Failure;
                    break;
                }
            }
        }
        if status != Running {
            halt(children, data);
        }
        status
    };
    node(children.map(|child| (child, false)), tick, halt)
}

/// A decorator whose `state` is back at its default whenever it is not running.
fn decorator<D: 'static, S: Default + 'static>(
    child: Boxed<D>,
    tick: impl Fn(&mut S, &mut Boxed<D>, &mut D, &World) -> Status + 'static,
) -> Boxed<D> {
    node(
        (S::default(), child),
        move |(state, child), data, world| {
            let status = tick(state, child, data, world);
            if status != Running {
                *state = S::default();
            }
            status
        },
        |(state, child), data| {
            *state = S::default();
            child.halt(data);
        },
    )
}

pub fn invert<D: 'static>(child: Boxed<D>) -> Boxed<D> {
    decorator(child, |(), child, data, world| match child.tick(data, world) {
        Running => Running,
        status => (status == Failure).into(),
    })
}

pub fn force_success<D: 'static>(child: Boxed<D>) -> Boxed<D> {
    decorator(child, |(), child, data, world| if child.tick(data, world) == Running { Running } else { Success })
}

pub fn repeat<D: 'static>(rounds: u8, child: Boxed<D>) -> Boxed<D> {
    decorator(child, move |done: &mut u8, child, data, world| match child.tick(data, world) {
        Success => {
            *done += 1;
            if *done == rounds { Success } else { Running }
        }
        status => status,
    })
}

pub fn timeout<D: 'static>(micros: u64, child: Boxed<D>) -> Boxed<D> {
    decorator(child, move |deadline: &mut Option<u64>, child, data, world| {
        if world.micros < *deadline.get_or_insert(world.micros + micros) {
            return child.tick(data, world);
        }
        child.halt(data);
        Failure
    })
}

pub fn cooldown<D: 'static>(micros: u64, child: Boxed<D>) -> Boxed<D> {
    node(
        (0, child),
        move |(ready, child), data, world| {
            let status = if world.micros < *ready { Failure } else { child.tick(data, world) };
            if status == Success {
                *ready = world.micros + micros;
            }
            status
        },
        |(_, child), data| child.halt(data),
    )
}

pub fn wait<D>(micros: u64) -> Boxed<D> {
    node(
        None,
        move |deadline, _, world| {
            if world.micros < *deadline.get_or_insert(world.micros + micros) {
                return Running;
            }
            *deadline = None;
            Success
        },
        |deadline, _| *deadline = None,
    )
}
