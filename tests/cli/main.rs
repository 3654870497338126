//! The binary, used as people use it. One test executable, so that it links once.
//!
//! Most tests use shell scripts and GNU tools as programs, and so need Linux. `every_system`, `hard_cases` and
//! `warm_runs` also run on Windows and macOS.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "most of `support` is for the other tests"))]

#[cfg(target_os = "linux")]
mod assignments;
#[cfg(target_os = "linux")]
mod auditing;
#[cfg(target_os = "linux")]
mod bad_input;
#[cfg(target_os = "linux")]
mod building;
#[cfg(target_os = "linux")]
mod bundled;
#[cfg(target_os = "linux")]
mod cache;
#[cfg(target_os = "linux")]
mod checkers;
#[cfg(target_os = "linux")]
mod choosing;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod compatibility;
#[cfg(target_os = "linux")]
mod confirming;
#[cfg(target_os = "linux")]
mod course_sites;
#[cfg(target_os = "linux")]
mod cph;
#[cfg(target_os = "linux")]
mod diagnosing;
#[cfg(target_os = "linux")]
mod display;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod events;
mod every_system;
#[cfg(target_os = "linux")]
mod executing;
#[cfg(target_os = "linux")]
mod exported_validator;
#[cfg(target_os = "linux")]
mod exporting;
#[cfg(target_os = "linux")]
mod feedback;
#[cfg(target_os = "linux")]
mod gradebooks;
#[cfg(target_os = "linux")]
mod guides;
mod hard_cases;
#[cfg(target_os = "linux")]
mod hinting;
#[cfg(target_os = "linux")]
mod inferring;
#[cfg(target_os = "linux")]
mod input_format;
#[cfg(target_os = "linux")]
mod interactive;
#[cfg(target_os = "linux")]
mod kattis;
#[cfg(target_os = "linux")]
mod languages;
mod layers;
#[cfg(target_os = "linux")]
mod leftovers;
#[cfg(target_os = "linux")]
mod listening;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod manuals;
#[cfg(target_os = "linux")]
mod mistakes;
#[cfg(target_os = "linux")]
mod no_reference;
#[cfg(target_os = "linux")]
mod nothing_lost;
#[cfg(target_os = "linux")]
mod own_toolchain;
#[cfg(target_os = "linux")]
mod packages;
#[cfg(target_os = "linux")]
mod passed_over;
#[cfg(target_os = "linux")]
mod permissions;
#[cfg(target_os = "linux")]
mod precompiling;
#[cfg(target_os = "linux")]
mod regen;
#[cfg(target_os = "linux")]
mod reports;
#[cfg(target_os = "linux")]
mod resuming;
#[cfg(target_os = "linux")]
mod running;
#[cfg(native_linux)]
mod sandbox;
#[cfg(target_os = "linux")]
mod sanitizing;
#[cfg(target_os = "linux")]
mod saved_files;
#[cfg(target_os = "linux")]
mod setting;
#[cfg(target_os = "linux")]
mod shapes;
#[cfg(target_os = "linux")]
mod sharing;
mod side_files;
#[cfg(target_os = "linux")]
mod snapshots;
#[cfg(target_os = "linux")]
mod starting;
#[cfg(target_os = "linux")]
mod stress;
#[cfg(target_os = "linux")]
mod subtasks;
mod support;
#[cfg(target_os = "linux")]
mod teachers_week;
#[cfg(target_os = "linux")]
mod teaching;
#[cfg(target_os = "linux")]
mod trusting;
mod warm_runs;
#[cfg(target_os = "linux")]
mod watching;
#[cfg(target_os = "linux")]
mod why;
