//! Trees that stop when they end.

use bt_bevy::{Dispatch, TreeEnded};

use super::*;

#[derive(Resource, Default)]
struct Results(Vec<(Entity, Status)>);

bt! {
    tree Errand for Keys {
        Sequence[
            behavior3::Listen("hit")< Let(count + 100, => count) >,
            Let(count + 1, => count),
            Selector[Check(count > 5), Sequence[Wait(100ms), Fail]],
        ]
    }
}

#[test]
fn a_tree_that_runs_once_tells_its_result_and_stays_stopped() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Errand, Keys, Cx>::new(Update)).init_resource::<Results>();
    app.add_observer(|ended: On<TreeEnded>, mut results: ResMut<Results>| {
        assert!(ended.is::<Errand>() && !ended.is::<Count>());
        results.0.push((ended.entity, ended.status));
    });
    let once = |count| (Brain::new(Errand::new()).once(), Keys { count }, Diary::default());
    let [quick, slow] = [9, 0].map(|count| app.world_mut().spawn(once(count)).id());
    let repeater = spawn(&mut app, Errand::new());
    run(&mut app, 4);
    assert_eq!(app.world().resource::<Results>().0, [(quick, Status::Success), (slow, Status::Failure)]);
    assert_eq!([quick, slow, repeater].map(|agent| count(&app, agent)), [10, 1, 2]);

    app.world_mut().get_mut::<Brain<Errand>>(quick).unwrap().wake();
    app.world_mut().trigger(Dispatch::new("hit"));
    app.world_mut().entity_mut(slow).remove::<Keys>().insert(Keys { count: 1 });
    run(&mut app, 2);
    assert_eq!([quick, slow].map(|agent| count(&app, agent)), [10, 1]);
    assert_eq!(get::<Brain<Errand>>(&app, slow).status(), Some(Status::Failure));

    app.world_mut().entity_mut(quick).insert(Brain::new(Errand::new()).once());
    run(&mut app, 2);
    assert_eq!(app.world().resource::<Results>().0[2..], [(quick, Status::Success)]);
}
