//! "Exactly one of these Booleans", many times over.
//!
//! Some such constraints, with no variable in common, each become one variable with a value for
//! each Boolean. Those that are left then speak of whole words at a time, as an exact cover.

use super::Lowering;
use crate::engine::{Enum, Lit, Method, Outlook, State};
use crate::model::{Op, Term};
use crate::propagators::{CoverSearch, ExactCover};

/// Fewer Booleans than this gain nothing from sharing a word.
const SMALLEST_PACKED: usize = 6;
/// An exact cover looks at all its open items on each run, which pays only while they are few.
const MOST_ITEMS: usize = 512;

impl<'m> Lowering<'m> {
    /// The Booleans of which a constraint requires exactly one, if it is that.
    fn exactly_one(&self, constraint: Term) -> Option<&'m [Term]> {
        let terms = self.terms;
        let sum = *terms
            .arguments(constraint)
            .first()
            .filter(|_| terms.op(constraint) == Op::In && terms.data(constraint) == [1, 1])?;
        self.counted_variables(sum)
    }

    /// Takes out of the constraints those that it deals with.
    pub(super) fn pack_choices(&mut self, constraints: &mut Vec<Term>) {
        let mut choices: Vec<(usize, &[Term])> = constraints
            .iter()
            .enumerate()
            .filter_map(|(at, &term)| Some((at, self.exactly_one(term)?)))
            .collect();
        // Booleans declared together usually belong to one choice.
        choices.sort_by_key(|(_, options)| {
            options[options.len() - 1].index() + 1 - options[0].index() - options.len()
        });
        let (mut packed, mut variables) = (0, Vec::new());
        choices.retain(|&(at, options)| {
            let open: Vec<Term> =
                options.iter().copied().filter(|&option| self.fixed_leaf(option) != Some(0)).collect();
            if open.len() < SMALLEST_PACKED
                || open.iter().any(|&option| self.lits.contains(option) || self.fixed_leaf(option).is_some())
            {
                return true;
            }
            let choice = self.engine.new_enum(open.len());
            open.iter()
                .enumerate()
                .for_each(|(position, &option)| self.lits.insert(option, choice.is(position)));
            variables.push(choice);
            (constraints[at], packed) = (Term::TRUE, packed + open.len());
            false
        });
        let appearances: usize = choices.iter().map(|(_, options)| options.len()).sum();
        let is_packed = |&option: &Term| self.lits.contains(option) || self.fixed_leaf(option).is_some();
        choices.retain(|(_, options)| options.len() >= 4 * SMALLEST_PACKED && options.iter().all(is_packed));
        if packed > 0 && appearances >= 2 * packed && (2..=MOST_ITEMS).contains(&choices.len()) {
            let items: Vec<Vec<Lit>> = choices
                .iter()
                .filter_map(|&(at, options)| self.item(options).inspect(|_| constraints[at] = Term::TRUE))
                .collect();
            self.cover(items, &variables);
            self.settings.outlook.note(Outlook::Doubtful);
        }
        constraints.retain(|&constraint| constraint != Term::TRUE);
    }

    /// Posts an exact cover, whose options are values of the variables.
    pub(super) fn cover(&mut self, mut items: Vec<Vec<Lit>>, variables: &[Enum]) {
        let cover = ExactCover::new(&mut self.engine, &items);
        self.engine.post(cover);
        if self.settings.method == Method::Adaptive {
            for &variable in variables {
                let values =
                    |word| Lit::among(variable.first + word as u32, self.engine.mask(variable, word));
                items.push((0..variable.word_count()).map(values).collect());
            }
            let search = CoverSearch::new(&mut self.engine, items);
            self.engine.post(search);
        }
    }

    /// The options as one literal for each word, unless some are true already or are the same.
    fn item(&mut self, options: &[Term]) -> Option<Vec<Lit>> {
        let mut lits = self.lits_of(options);
        lits.retain(|&lit| !self.engine.refutes(lit));
        lits.sort_unstable_by_key(|lit| lit.key());
        let is_one_value =
            |lit: &Lit| lit.as_mask().is_some_and(|(word, mask)| word != 0 && mask.is_power_of_two());
        if !lits.iter().all(is_one_value) || lits.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        lits.dedup_by(Lit::widen_to_cover);
        Some(lits)
    }
}
