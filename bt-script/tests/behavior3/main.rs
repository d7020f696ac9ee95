//! behavior3's editor files, through the loader.

mod compiled;
mod conversion;
mod corpus;
mod expressions;
mod files;
mod game;
mod nodes;
mod setting;
