//! Turns the index of a cover into its placements, by walking a plan backwards.

mod cone;
mod forks;
mod request;
mod rewind;
mod split;
mod walk;

pub use walk::placements_at;
