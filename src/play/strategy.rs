//! Choosing a question by how it splits the secrets that remain.

use fastrand::Rng;

use super::replies::{Replies, Row};
use crate::limits::Stop;

/// The work that one choice may take, in the units of [`Replies::cost`].
const WORK: usize = 400_000_000;
/// Each heat takes a quarter of the work, and one question in this many goes on to the next.
const SURVIVAL: usize = 16;
/// Fewer secrets than this would say little about a question.
const SMALLEST_HEAT: usize = 32;
/// With more keys than this, they are sorted and not tallied.
const MOST_TALLIES: i64 = 1 << 20;

/// What makes a question good. Ties go to one that may be the secret, then to the first in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Strategy {
    /// Its worst reply leaves the fewest secrets.
    #[default]
    WorstCase,
    /// It has the most different replies.
    MostParts,
    /// Its reply holds the most information, on average.
    Entropy,
    /// It is the first that may be the secret.
    First,
}

impl Strategy {
    /// For the sizes of the parts that a question makes. Less is better, and one part is worst.
    fn cost(self, parts: &[usize]) -> i64 {
        // Whole numbers, so that the order of the parts cannot break a tie.
        let information = |&size: &usize| (size as f64 * (size as f64).log2() * f64::from(1 << 24)) as i64;
        match self {
            Self::WorstCase => parts.iter().copied().max().unwrap_or(0) as i64,
            Self::MostParts => -(parts.len() as i64),
            Self::Entropy => parts.iter().filter(|&&size| size > 1).map(information).sum(),
            Self::First => (parts.len() == 1).into(),
        }
    }
}

pub struct Chooser<'g> {
    pub strategy: Strategy,
    pub replies: &'g Replies,
    pub stop: &'g Stop,
    pub random: Rng,
    pub tallies: &'g mut Vec<usize>,
}

impl Chooser<'_> {
    /// The best of the questions, which come in the order that breaks ties. `None` if none is of use.
    ///
    /// Where it would take too long to put every question to every secret, heats on samples of the
    /// secrets thin the questions out.
    pub fn choose<'q>(&mut self, mut questions: Vec<&'q Row>, secrets: &[Row]) -> Option<&'q Row> {
        let pairs = WORK / self.replies.cost();
        let mut allowed = pairs;
        while questions.len() > 1 && questions.len() * secrets.len() > allowed {
            allowed = pairs / 4;
            let size = (allowed / questions.len()).max(SMALLEST_HEAT);
            let sample = self.random.choose_multiple(secrets.iter().cloned(), size);
            let mut ranking: Vec<(i64, usize)> =
                self.costs(&questions, &sample).into_iter().zip(0..).collect();
            ranking.sort_unstable();
            ranking.truncate(questions.len().div_ceil(SURVIVAL));
            ranking.sort_unstable_by_key(|&(_, at)| at);
            questions = ranking.into_iter().map(|(_, at)| questions[at]).collect();
        }
        let (cost, best) = self.costs(&questions, secrets).into_iter().zip(0..).min()?;
        (cost < self.strategy.cost(&[secrets.len()])).then_some(questions[best])
    }

    /// The cost of each question, up to the first that no other could beat.
    fn costs(&mut self, questions: &[&Row], secrets: &[Row]) -> Vec<i64> {
        let perfect = self.strategy.cost(&vec![1; secrets.len()]);
        let (mut sweep, mut costs, mut parts) = (self.replies.of(secrets), Vec::new(), Vec::new());
        for question in questions {
            self.split(sweep.keys(question), &mut parts);
            costs.push(self.strategy.cost(&parts));
            if costs.last() == Some(&perfect) || self.stop.requested() {
                break;
            }
        }
        costs
    }

    /// Leaves in `parts` how often each key occurs.
    fn split(&mut self, keys: &mut [i64], parts: &mut Vec<usize>) {
        parts.clear();
        if self.replies.keys > MOST_TALLIES {
            keys.sort_unstable();
            return parts.extend(keys.chunk_by(i64::eq).map(<[i64]>::len));
        }
        self.tallies.resize(self.replies.keys as usize, 0);
        for &key in &*keys {
            if self.tallies[key as usize] == 0 {
                parts.push(key as usize);
            }
            self.tallies[key as usize] += 1;
        }
        parts.iter_mut().for_each(|part| *part = std::mem::take(&mut self.tallies[*part]));
    }
}
