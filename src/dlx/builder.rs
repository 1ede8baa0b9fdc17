//! Makes an exact-cover problem with no text.

use super::ExactCover;
use super::read::is_skipped;
use crate::drawing::is_blank;
use crate::error::{Error, Excess, Misuse, Result};
use crate::problem::Lists;
use hashbrown::HashMap;

/// The items and the options of an [`ExactCover`], in any order. Names are those that its format can hold.
///
/// ```
/// use boardcover::{Counter, ExactCover};
///
/// let builder = ExactCover::builder().items(["a", "b"]).optional_items(["c"]);
/// let problem = builder.option(["a", "c"]).option(["b", "c"]).option(["a"]).option(["b"]).build()?;
/// assert_eq!(Counter::new().report_on(&problem)?.count, 3);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExactCoverBuilder {
    needed: Vec<String>,
    optional: Vec<String>,
    options: Vec<Vec<String>>,
}

impl ExactCover {
    /// A builder with no item and no option.
    pub fn builder() -> ExactCoverBuilder {
        ExactCoverBuilder::default()
    }
}

impl ExactCoverBuilder {
    /// Adds items that are covered exactly once.
    pub fn items(mut self, names: impl IntoIterator<Item: ToString>) -> Self {
        self.needed.extend(names.into_iter().map(|name| name.to_string()));
        self
    }

    /// Adds items that are covered at most once.
    pub fn optional_items(mut self, names: impl IntoIterator<Item: ToString>) -> Self {
        self.optional.extend(names.into_iter().map(|name| name.to_string()));
        self
    }

    /// Adds an option that covers these items. Options are numbered from 0.
    pub fn option(mut self, items: impl IntoIterator<Item: ToString>) -> Self {
        self.options.push(items.into_iter().map(|name| name.to_string()).collect());
        self
    }

    /// The problem.
    ///
    /// # Errors
    /// [`Misuse::Item`] for a name that is unfit, unknown or repeated, and [`Misuse::Board`] if no
    /// item is needed or an option is empty.
    pub fn build(self) -> Result<ExactCover> {
        if self.needed.is_empty() || self.options.iter().any(Vec::is_empty) {
            let cause = "an exact-cover problem needs an item that must be covered, and an item in each option";
            return Err(Error::Unsupported(Misuse::Board(cause.into())));
        }
        let (needed, names) = (self.needed.len(), [self.needed, self.optional].concat());
        let mut numbers = HashMap::new();
        for (name, number) in names.iter().zip(0u32..) {
            let is_unfit = |mark: char| is_blank(mark) || mark.is_control() || ":|\u{fffd}".contains(mark);
            if name.is_empty() || name.contains(is_unfit) || name.starts_with('<') || is_skipped(name) {
                return Err(fault(name, "has a name that the DLX format cannot hold"));
            } else if numbers.insert(name.clone(), number).is_some() {
                return Err(fault(name, "is named twice"));
            }
        }
        let mut last_option = vec![usize::MAX; names.len()];
        let mut problem = ExactCover { names, needed, options: Lists::default() };
        for (option, names) in self.options.iter().enumerate() {
            let mut items = Vec::with_capacity(names.len());
            for name in names {
                let &item = numbers.get(name).ok_or_else(|| fault(name, "is in an option, but was not added"))?;
                if std::mem::replace(&mut last_option[item as usize], option) == option {
                    return Err(fault(name, "is in one option twice"));
                }
                items.push(item);
            }
            problem.push_option(items).map_err(|cause| Error::Limit(Excess::Tiles(cause)))?;
        }
        Ok(problem)
    }
}

fn fault(name: &str, cause: &'static str) -> Error {
    Error::Unsupported(Misuse::Item { name: name.into(), cause })
}
