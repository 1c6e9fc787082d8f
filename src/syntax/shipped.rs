//! The models that are built into the library.

use include_dir::{Dir, include_dir};

use crate::error::{Error, Source, nearest};

static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");

/// A model that is built in. [`Program::load`](crate::Program::load) and `use` find it by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShippedModel {
    /// The name of its file, less `.bt`.
    pub name: &'static str,
    /// Its rules, as a `.bt` file.
    pub text: &'static str,
}

impl ShippedModel {
    /// Every one, in the order of their names.
    pub fn all() -> impl Iterator<Item = Self> {
        MODELS.files().filter_map(|file| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".bt")?, text: file.contents_utf8()? })
        })
    }

    /// The one called `name`, with or without `.bt`.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::find(name).ok_or_else(|| {
            Error::new(format!("there is no shipped model `{name}`")).with_help(Self::advice(name))
        })
    }

    /// The first sentence of its opening comment.
    pub fn description(&self) -> String {
        let comment: Vec<&str> = self.text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        let comment = comment.join(" ");
        let ends = |&(at, _): &(usize, &str)| comment[at + 2..].starts_with(char::is_uppercase);
        comment.match_indices(". ").find(ends).map_or(&*comment, |(at, _)| &comment[..=at]).into()
    }

    pub(crate) fn find(name: &str) -> Option<Self> {
        Self::all().find(|model| model.name == stem(name))
    }

    /// The name that was most likely meant.
    pub(crate) fn nearest(name: &str) -> Option<&'static str> {
        nearest(stem(name), Self::all().map(|model| model.name))
    }

    /// What to say of a name that is no shipped model's.
    pub(crate) fn advice(name: &str) -> String {
        match Self::nearest(name) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`btsolve models` lists the shipped models".into(),
        }
    }

    pub(crate) fn source(&self) -> Source {
        Source { name: format!("{}.bt", self.name), text: self.text.into() }
    }
}

fn stem(name: &str) -> &str {
    name.strip_suffix(".bt").unwrap_or(name)
}
