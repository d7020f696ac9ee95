//! What the benchmark's figures rest on, checked without timing anything.

use bt_benches::{attacker, deep, game, sleeper, soldier, workloads};
use bt_core::prelude::*;

#[test]
fn every_contender_is_in_the_same_state_after_every_frame() {
    for workload in workloads().iter().filter(|workload| workload.contenders.len() > 1) {
        let mut crowds: Vec<_> = workload.contenders.iter().map(|contender| (contender.spawn)(60)).collect();
        let first = crowds[0].checksum();
        for frame in 0..1_500 {
            crowds.iter_mut().for_each(|crowd| crowd.frame());
            let expected = crowds[0].checksum();
            for (crowd, contender) in crowds.iter().zip(workload.contenders).skip(1) {
                assert_eq!(crowd.checksum(), expected, "{}: {} in frame {frame}", workload.name, contender.name);
            }
        }
        assert_ne!(crowds[0].checksum(), first, "{} does no work", workload.name);
    }
}

#[test]
fn the_script_that_is_loaded_has_the_nodes_that_the_table_says() {
    let mut loading = (attacker::LOADERS[0].spawn)(1_000);
    loading.frame();
    assert_eq!(loading.checksum(), 1_002);
}

#[test]
fn states_keep_their_sizes() {
    assert_eq!((size_of::<attacker::AttackerAi>(), size_of::<attacker::HandWritten>()), (3, 3));
    assert_eq!((size_of::<soldier::SoldierAi>(), size_of::<soldier::HandWritten>()), (48, 40));
    assert_eq!((size_of::<deep::Shallow>(), size_of::<deep::Deep>()), (1, 1));
    assert_eq!((size_of::<sleeper::VillagerAi>(), size_of::<sleeper::HandWritten>()), (16, 8));
}

#[test]
fn trees_have_the_shapes_that_the_docs_give() {
    fn nodes_and_depth(tree: &impl Inspect) -> (u32, u32) {
        let mut nodes = 0;
        let mut depth = 0;
        tree.nodes(&mut |node| (nodes, depth) = (nodes + 1, depth.max(node.depth)));
        (nodes, depth)
    }
    assert_eq!(nodes_and_depth(&attacker::AttackerAi::new()).0, 7);
    assert_eq!(nodes_and_depth(&soldier::SoldierAi::new()).0, 67);
    assert_eq!(nodes_and_depth(&game::BotAi::new()).0, 232);
    let mut checks = 0;
    game::BotAi::new().nodes(&mut |node| checks += u32::from(node.name == "Check"));
    assert_eq!(checks, 50);
    assert_eq!(nodes_and_depth(&deep::Shallow::new()).1, 2);
    assert_eq!(nodes_and_depth(&deep::Deep::new()).1, 32);
}
