//! behavior3's editor files, through the loader.

mod compiled;
mod conversion;
mod corpus;
mod definitions;
mod editors;
mod expressions;
mod files;
mod folders;
mod game;
mod lua;
mod names;
mod nodes;
mod remarks;
mod saving;
mod setting;
