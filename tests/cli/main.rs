//! The binary, used as people use it. One test executable, so that it links once.

mod bad_input;
mod building;
mod bundled;
mod cache;
mod checkers;
mod choosing;
mod class;
mod display;
mod hard_cases;
mod input_format;
mod interactive;
mod kattis;
mod languages;
mod leftovers;
mod packages;
mod permissions;
mod regen;
mod reports;
mod resuming;
mod running;
mod sandbox;
mod saved_files;
mod setting;
mod stress;
mod subtasks;
mod support;
