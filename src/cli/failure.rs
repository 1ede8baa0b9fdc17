//! What can go wrong, how it is worded, and its exit code.

use crate::{Error, ParseError, ReadError, SpecError};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::io;

/// The exit codes above 0. Where several apply, the lowest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Different = 1,
    BadInput = 2,
    PastLimit = 3,
}

pub enum Failure {
    Plain(Status, String),
    /// A fault at a place in the named text.
    Marked(String, Box<ParseError>),
    /// The output was closed, or the user interrupted: there is nothing to say.
    Stopped,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Plain(Status::BadInput, message.into())
    }

    pub fn reading(name: &str, error: ReadError) -> Self {
        match error {
            ReadError::Io(cause) if cause.kind() == io::ErrorKind::OutOfMemory => {
                Self::Plain(Status::PastLimit, format!("{name}: {cause}"))
            }
            ReadError::Io(error) => Self::usage(format!("cannot read {name}: {error}")),
            ReadError::Parse(fault) => Self::Marked(name.into(), fault),
            ReadError::TooLarge { .. } => Self::Plain(Status::PastLimit, format!("{name}: {error}")),
        }
    }

    pub fn writing(name: &str, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::Stopped
        } else {
            Self::usage(format!("cannot write {name}: {error}"))
        }
    }

    /// An error, with `advice` after it if memory is short.
    pub fn advised(error: Error, advice: &str) -> Self {
        match error {
            Error::Memory { .. } => Self::Plain(Status::PastLimit, format!("{error}{advice}")),
            _ => error.into(),
        }
    }

    /// Says what the failure is about, such as a case.
    pub fn about(self, subject: impl std::fmt::Display) -> Self {
        match self {
            Self::Plain(status, message) => Self::Plain(status, format!("{subject}: {message}")),
            other => other,
        }
    }

    /// Its exit code, and its message with ANSI styles.
    pub fn describe(&self) -> Option<(Status, String)> {
        match self {
            Self::Stopped => None,
            Self::Plain(status, message) => Some((
                *status,
                Renderer::styled().render(&[annotate_snippets::Group::with_title(Level::ERROR.primary_title(message))]),
            )),
            Self::Marked(name, fault) => {
                let snippet = Snippet::source(&fault.excerpt)
                    .line_start(fault.line as usize)
                    .annotation(AnnotationKind::Primary.span(fault.span.clone()));
                let report = Level::ERROR.primary_title(format!("{name}: {fault}")).element(snippet);
                Some((Status::BadInput, Renderer::styled().render(&[report])))
            }
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Cancelled => return Self::Stopped,
            Error::Mismatch(_) | Error::Unverified(_) => Status::Different,
            Error::Unsupported(_) => Status::BadInput,
            _ => Status::PastLimit,
        };
        Self::Plain(status, error.to_string())
    }
}

impl From<SpecError> for Failure {
    fn from(error: SpecError) -> Self {
        Self::Marked(error.file.map_or("tile spec".into(), |file| file.display().to_string()), error.fault)
    }
}
