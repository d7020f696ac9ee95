//! Scripts ask Bevy's context.

use bevy_ecs::query::QueryData;
use bt_script::{Instance, Script, dictionary};

use super::*;

#[derive(Component)]
struct Health {
    hp: u32,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    health: &'static mut Health,
}

#[derive(Resource)]
struct Poison {
    damage: u32,
}

impl Poison {
    fn dose(&self, sips: u32) -> u32 {
        self.damage * sips
    }
}

type Cx<'a> = Context<'a, Body, Res<'static, Poison>>;

trait Senses {
    fn survives(&self, sips: u32) -> bool;
}

impl Senses for Cx<'_> {
    fn survives(&self, sips: u32) -> bool {
        self.agent.health.hp > self.shared.dose(sips)
    }
}

dictionary! {
    Tasters {
        types: [Entity],
        constants: [Entity::PLACEHOLDER],
        cx: Cx<'_> { entity, agent.health.hp, shared.damage, shared.dose(_), time.elapsed_secs(), survives() },
    }
}

/// The counts of a strong agent and a weak one after four frames.
fn counts<T: for<'a> Tree<Keys, Cx<'a>> + Send + Sync + 'static>(tree: impl Fn() -> T) -> [u32; 2] {
    let mut app = app();
    app.insert_resource(Poison { damage: 3 }).add_plugins(TreePlugin::<T, Keys, Cx>::new(Update));
    let agents = [50, 5].map(|hp| app.world_mut().spawn((Brain::new(tree()), Keys::default(), Health { hp })).id());
    run(&mut app, 4);
    agents.map(|agent| count(&app, agent))
}

#[test]
fn a_script_asks_components_resources_and_time() {
    macro_rules! check {
        ($($tree:tt)*) => {
            bt! { tree Taster for Keys in Cx<'_> { $($tree)* } }
            let script = Script::<Keys, Tasters>::parse("taster.bt", stringify!($($tree)*)).unwrap();
            assert_eq!(counts(Taster::new), [94, 0]);
            assert_eq!(counts::<Instance<Keys, Tasters>>(|| script.instance()), [94, 0]);
        };
    }

    check! {
        Sequence[
            Check(cx.entity != Entity::PLACEHOLDER && cx.survives(2) && cx.time.elapsed_secs() > 0.15),
            Let(count + cx.agent.health.hp - cx.shared.dose(2) + cx.shared.damage, => count),
        ]
    }
}
