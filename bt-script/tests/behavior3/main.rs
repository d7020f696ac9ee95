//! behavior3's editor files, through the loader.

mod compiled;
mod conversion;
mod corpus;
mod definitions;
mod expressions;
mod files;
mod game;
mod lua;
mod nodes;
mod setting;
