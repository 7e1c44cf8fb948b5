//! What we tell the user about their input.

use std::fmt;

use super::Origin;

/// Bad input or usage: where it is, what is wrong and what to do.
#[derive(Clone, Debug)]
pub struct Problem {
    pub origin: Option<Box<Origin>>,
    /// Such as "line 3, results[0].metrics".
    pub place: Option<String>,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { origin: None, place: None, cause: cause.into(), remedy: remedy.into() }
    }

    /// A name that matches nothing, with the nearest valid one and the rest.
    pub fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 40;
        let mut valid: Vec<&str> = valid.into_iter().collect();
        valid.sort_unstable();
        valid.dedup();
        let likeness =
            |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let nearest = valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(nearest) if likeness(nearest) > 0.8 => format!("Did you mean \"{nearest}\"? "),
            _ => String::new(),
        };
        let choices = match valid.len() {
            0 => format!("The input has no {what} to choose from."),
            1..=LISTED => format!("Choose from: {}.", valid.join(", ")),
            count => {
                format!("Choose from: {} and {} more.", valid[..LISTED].join(", "), count - LISTED)
            }
        };
        Self::new(format!("there is no {what} named \"{name}\""), hint + &choices)
    }

    pub fn in_file(self, origin: &Origin) -> Self {
        Self { origin: Some(Box::new(origin.clone())), ..self }
    }

    pub fn at(self, place: impl Into<String>) -> Self {
        Self { place: Some(place.into()), ..self }
    }
}

/// The file, place and cause, without the remedy.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(origin) = &self.origin {
            write!(f, "{}: ", origin.path.display())?;
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// Every problem that was found, so that the user can mend them in one go.
#[derive(Debug)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// Something that the user should know, but that stops nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// An [`Origin::shown`] name.
    pub file: Option<String>,
    pub message: String,
}

impl Warning {
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, message: message.into() }
    }

    pub fn about(origin: &Origin, message: impl Into<String>) -> Self {
        Self { file: Some(origin.shown.clone()), message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        f.write_str(&self.message)
    }
}
