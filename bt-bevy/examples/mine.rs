//! Three miners dig out a mine, with no window: `cargo run -p bt-bevy --features view --example mine`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Brain, Context, Delegate, Job, TickTrees, TreeEnded, TreePlugin, Watch};
use bt_core::prelude::*;

const CAMP: f32 = 0.0;
const QUOTA: u32 = 3;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Vein {
    at: f32,
    nuggets: u32,
}

#[derive(Resource, Default)]
struct Treasury(u32);

#[derive(Message)]
struct Delivered(Name);

#[derive(Component, Blackboard, Default)]
struct Miner {
    vein: f32,
}

/// Miners tick in turn, so no two of them claim the same nugget.
type Cx<'a> = Context<'a, &'static Name, (), Mine>;
type Mine = (Query<'static, 'static, &'static mut Vein>, ResMut<'static, Treasury>, MessageWriter<'static, Delivered>);

#[action]
fn claim_nugget(place: &mut f32, cx: &mut Cx<'_>) -> bool {
    let (veins, ..) = &mut cx.serial;
    let Some(mut vein) = veins.iter_mut().find(|vein| vein.nuggets > 0) else { return false };
    vein.nuggets -= 1;
    *place = vein.at;
    true
}

#[action]
fn deliver(cx: &mut Cx<'_>) {
    let (_, treasury, deliveries) = &mut cx.serial;
    treasury.0 += 1;
    deliveries.write(Delivered(cx.agent.clone()));
}

/// The tree only says where to go, and sleeps while [`walk`] takes the miner there.
#[derive(Component, Clone)]
struct WalkTo(f32);

bt! {
    tree Shift for Miner in Cx<'_> {
        Repeat(QUOTA)<
            Sequence[
                claim_nugget(=> vein),
                Delegate::<WalkTo>(WalkTo(vein)),
                Wait(1s),
                Delegate::<WalkTo>(WalkTo(CAMP)),
                deliver,
            ]
        >
    }
}

fn walk(walkers: Query<(&mut Position, &WalkTo, &Job<WalkTo>)>, time: Res<Time>, mut commands: Commands) {
    let stride = 2.0 * time.delta_secs();
    for (mut position, WalkTo(goal), job) in walkers {
        let way = goal - position.0;
        position.0 += way.clamp(-stride, stride);
        if way.abs() <= stride {
            job.succeed(&mut commands);
        }
    }
}

fn announce(mut deliveries: MessageReader<Delivered>, time: Res<Time>) {
    for Delivered(miner) in deliveries.read() {
        println!("{:4.1} s  {miner} delivers a nugget", time.elapsed_secs());
    }
}

fn go_home(ended: On<TreeEnded>, miners: Query<(&Name, Option<&Watch<Shift>>)>, mut commands: Commands) -> Result {
    let (name, watch) = miners.get(ended.entity)?;
    println!("{name} goes home: {:?}", ended.status);
    if let Some(failure) = watch.and_then(Watch::failure) {
        println!("{failure}");
    }
    commands.entity(ended.entity).despawn();
    Ok(())
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Shift, Miner, Cx>::new(Update)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Treasury>()
        .add_message::<Delivered>()
        .add_systems(Update, (walk, announce).after(TickTrees))
        .add_observer(go_home);

    let world = app.world_mut();
    world.spawn_batch([Vein { at: 2.0, nuggets: 4 }, Vein { at: -5.0, nuggets: 4 }]);
    let miners = ["Ann", "Bob", "Cy"].map(|name| {
        world.spawn((Name::new(name), Brain::new(Shift::new()).once(), Miner::default(), Position(CAMP))).id()
    });
    world.entity_mut(miners[2]).insert(Watch::<Shift>::explain());

    (0..300).for_each(|_| app.update());
    assert!(miners.iter().all(|&miner| app.world().get_entity(miner).is_err()), "a miner is still at work");
    println!("The treasury has {} nuggets", app.world().resource::<Treasury>().0);
}
