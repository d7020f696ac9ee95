//! `bt!` and the derives, used as programs use them. One binary, since each costs a link.

mod bare;
mod blackboard;
mod checks;
mod conditional;
mod contexts;
mod contract;
mod control;
mod data;
mod declarations;
mod events;
mod foreign;
mod halting;
mod hygiene;
mod lists;
mod manual;
mod nodes;
mod ports;
mod trees;
mod world;
