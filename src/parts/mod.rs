//! Long counts in parts, which need no contact with each other.
//!
//! A job is some boards under one [`Counter`](crate::Counter). Its routes are cut into units:
//! boards, regions, classes of symmetries, slices and residues. A [`Part`] is the values of some
//! units, with all that [`merge`] needs to make the answers of them.
//!
//! ```
//! use boardcover::{Counter, Subject, parts};
//!
//! let (counter, subjects) = (Counter::new(), [Subject::Open(&[15, 15])]);
//! let split = counter.split(&subjects, Some(3), serde_json::Value::Null)?;
//! let files = [split.run(1)?.to_json(), split.run(2)?.to_json(), split.run(3)?.to_json()];
//! let parts: Result<Vec<_>, _> = files.iter().map(|text| parts::Part::from_json(text)).collect();
//! let reports = parts::merge(&parts?)?;
//! assert_eq!(reports[0].as_ref().unwrap().count.to_string(), "458324092996867592192");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod digest;
mod error;
mod file;
mod fingerprint;
mod lock;
mod merge;
mod part;
mod split;
mod units;

pub use checkpoint::CheckpointError;
pub use error::PartError;
pub use merge::merge;
pub use part::Part;
pub use split::Split;
