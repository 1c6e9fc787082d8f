//! What goes wrong, and where.
//!
//! Inside the crate an operation returns a [`Fault`], and its callers add the span and the loop
//! values. At the crate's edge a fault meets its source text and becomes an [`Error`].

use std::fmt::{self, Display};

use miette::{Diagnostic, LabeledSpan, NamedSource, Severity, SourceCode};

/// A stretch of one of a program's source files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A file's name and text.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Debug)]
pub(crate) enum Cause {
    Mistake,
    /// A missing key or the like, caused by constants alone.
    Undefined,
    /// The same with a variable involved: the nearest Boolean expression is false.
    NeverDefined,
    /// A shape depends on a variable, which only `show` allows.
    NeedsConstant,
    /// An overflow, or a limit. In a `show` it may not arise once the variables are known.
    TooLarge,
    Stopped,
    /// The data reader's own report.
    Data(Error),
}

#[derive(Debug)]
pub(crate) struct Details {
    pub cause: Cause,
    pub message: String,
    pub span: Option<Span>,
    pub label: Option<String>,
    pub help: Option<String>,
    /// `name = value` for each loop and call that led here, innermost first.
    pub bindings: Vec<String>,
}

/// Boxed, so that results stay small on the evaluator's hot path.
#[derive(Debug)]
pub(crate) struct Fault(pub Box<Details>);

pub(crate) type Fallible<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn caused(cause: Cause, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { cause, message, span: None, label: None, help: None, bindings: Vec::new() }))
    }

    pub fn new(message: impl Into<String>) -> Self {
        Self::caused(Cause::Mistake, message)
    }

    pub fn stopped() -> Self {
        Self::caused(Cause::Stopped, "stopped")
    }

    /// The first span given stays, since it is the innermost.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn report(self, sources: &[Source]) -> Error {
        let Details { cause, message, span, label, help, mut bindings } = *self.0;
        if let Cause::Data(error) = cause {
            return error;
        }
        bindings.reverse();
        let when = (!bindings.is_empty()).then(|| format!("when {}", bindings.join(", ")));
        let label = match (label, when) {
            (Some(label), Some(when)) => Some(format!("{label} {when}")),
            (label, when) => label.or(when),
        };
        let mut error = Error::new(message);
        error.0.help = help;
        if let Some(Span { file, start, end }) = span {
            let Source { name, text } = &sources[file as usize];
            let place = Place { name, text, first_line: 1, range: start as usize..end as usize };
            error = error.at(place, label);
        }
        error
    }
}

/// A range of bytes in some consecutive lines of a file.
pub(crate) struct Place<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub first_line: usize,
    pub range: std::ops::Range<usize>,
}

/// A bad model, data file or setting. It is a [`miette::Diagnostic`], which shows the place.
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug)]
struct Report {
    message: String,
    severity: Severity,
    help: Option<String>,
    place: Option<(Excerpt, LabeledSpan)>,
    related: Vec<Error>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Report {
            message,
            severity: Severity::Error,
            help: None,
            place: None,
            related: Vec::new(),
        }))
    }

    pub(crate) fn at(mut self, place: Place, label: Option<String>) -> Self {
        let source = NamedSource::new(place.name, place.text.to_owned());
        let excerpt = Excerpt { source, lines_above: place.first_line - 1 };
        self.0.place = Some((excerpt, LabeledSpan::new_primary_with_span(label, place.range)));
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_related(mut self, related: Vec<Error>) -> Self {
        self.0.related = related;
        self
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// The file, line and column that the error points at, counted from 1.
    pub fn position(&self) -> Option<(&str, usize, usize)> {
        let (excerpt, label) = self.0.place.as_ref()?;
        let before = &excerpt.source.inner()[..label.offset()];
        let line = excerpt.lines_above + before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Some((excerpt.source.name(), line, column))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn severity(&self) -> Option<Severity> {
        Some(self.0.severity)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.0.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.place.as_ref().map(|(excerpt, _)| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0.place.as_ref().map(|(_, label)| Box::new([label.clone()].into_iter()) as _)
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        let related = &self.0.related;
        (!related.is_empty()).then(|| Box::new(related.iter().map(|error| error as &dyn Diagnostic)) as _)
    }
}

/// Lines from the middle of a file. Data is streamed, so the lines above are gone.
#[derive(Clone, Debug)]
struct Excerpt {
    source: NamedSource<String>,
    lines_above: usize,
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &miette::SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn miette::SpanContents<'a> + 'a>, miette::MietteError> {
        let part = self.source.read_span(span, before, after)?;
        Ok(Box::new(miette::MietteSpanContents::new_named(
            self.source.name().to_owned(),
            part.data(),
            *part.span(),
            part.line() + self.lines_above,
            part.column(),
            part.line_count() + self.lines_above,
        )))
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distance = |other: &str| strsim::osa_distance(&word.to_lowercase(), &other.to_lowercase());
    let scored = candidates.into_iter().map(|other| (distance(other), other));
    let length = word.chars().count();
    scored.filter(|&(slips, _)| slips <= length.div_ceil(3) && slips < length).min().map(|(_, other)| other)
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
