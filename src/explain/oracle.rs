//! Decides whether a claim follows from some of the rules, and what is known.
//!
//! One engine holds every rule under a guard literal, so that a question costs no lowering and its
//! answer names the rules that it used. But lowering does more for a rule that holds outright, so a
//! question which that engine finds hard is also given to one built afresh, and the two take turns.

use rustc_hash::FxHashSet;

use super::bench::{Bench, Halting, Workshop};
use super::implied::spelled_out;
use crate::engine::{Lit, State};
use crate::model::{Intervals, Term, Unknown, Variable};

/// The failures that an engine is allowed in its turn.
const TURN: u64 = 200;
/// The work of a failure, where setting one word is 1.
const FAILURE_WORK: u64 = 100;
/// The work of lowering, for each term of the model.
const TERM_WORK: u64 = 4;

pub enum Verdict {
    /// The claim follows from these of the rules, which keep their order.
    Follows(Vec<usize>),
    /// It does not: [`Oracle::counterexample`] shows that.
    Fails,
    /// The allowed work ran out.
    Undecided,
}

/// What an assignment that keeps to all that is known goes against.
pub struct Counterexample {
    pub rules: Vec<usize>,
    pub claims: Vec<usize>,
}

/// Rules and claims go by their positions. Rules clash if `Term::FALSE` follows from them.
pub struct Oracle {
    pub workshop: Workshop,
    rules: Vec<Term>,
    claims: Vec<Term>,
    known: Vec<usize>,
    /// The rules that may still be asked about, in order.
    pub active: Vec<usize>,
    /// By rule: whether every question from now on includes it.
    is_granted: Vec<bool>,
    guarded: Bench,
    /// The engine that gave the last verdict, if it was not the guarded one.
    last_afresh: Option<Bench>,
    /// How many turns the guarded engine has before the other is built.
    head_start: u64,
    /// While it is set, counterexamples stay as near to this as they can.
    pub aim: Option<Vec<u64>>,
    /// A measure of all the time spent, which is the same on every run.
    pub work: u64,
}

impl Oracle {
    pub fn new(mut workshop: Workshop, rules: Vec<Term>, claims: Vec<Term>) -> Self {
        let active: Vec<usize> = (0..rules.len()).collect();
        let is_granted = vec![false; rules.len()];
        let guarded = guarded(&mut workshop, &rules, &active, &is_granted, &claims);
        Self {
            active,
            is_granted,
            workshop,
            rules,
            claims,
            known: Vec::new(),
            guarded,
            last_afresh: None,
            head_start: 4,
            aim: None,
            work: 0,
        }
    }

    pub fn rules(&self) -> &[Term] {
        &self.rules
    }

    pub fn claim_count(&self) -> usize {
        self.claims.len()
    }

    fn claim(&self, claim: usize) -> Lit {
        self.guarded.watched()[self.rules.len() + claim]
    }

    /// Takes these claims as known from now on, and forgets what was learned.
    pub fn restart(&mut self, known: Vec<usize>, active: Vec<usize>) {
        let mut given: Vec<Lit> = known.iter().map(|&claim| self.claim(claim)).collect();
        let spent = (0..self.rules.len()).filter(|rule| active.binary_search(rule).is_err());
        given.extend(spent.map(|rule| !self.guarded.watched()[rule]));
        (self.known, self.active) = (known, active);
        self.guarded.engine().start(&given, 1);
        self.guarded.engine().assume(&[]);
    }

    /// Builds the engine again for only these rules, of which `granted` need no guard.
    pub fn confine(&mut self, active: &[usize], granted: &[usize]) {
        self.is_granted.fill(false);
        granted.iter().for_each(|&rule| self.is_granted[rule] = true);
        (self.active, self.aim) = (active.to_vec(), None);
        self.active.sort_unstable();
        self.guarded = guarded(&mut self.workshop, &self.rules, active, &self.is_granted, &self.claims);
    }

    /// Every question from now on includes `granted`, and no rule outside `active`.
    pub fn settle(&mut self, active: &[usize], granted: Option<usize>) {
        let guards = self.guarded.watched();
        let dropped = self.active.extract_if(.., |rule| !active.contains(rule));
        let lits: Vec<Lit> =
            dropped.map(|rule| !guards[rule]).chain(granted.map(|rule| guards[rule])).collect();
        granted.inspect(|&rule| self.is_granted[rule] = true);
        self.guarded.engine().grant(&lits);
    }

    /// The literals that switch on these rules, in their order, and no others.
    fn switches(&self, rules: &[usize]) -> Vec<Lit> {
        let (guards, mut is_on) = (self.guarded.watched(), vec![false; self.rules.len()]);
        rules.iter().for_each(|&rule| is_on[rule] = true);
        let off = self.active.iter().filter(|&&rule| !is_on[rule]).map(|&rule| !guards[rule]);
        off.chain(rules.iter().filter(|&&rule| !self.is_granted[rule]).map(|&rule| guards[rule])).collect()
    }

    /// Those of the claims that propagation finds, or else those whose denial it refutes.
    pub fn within_reach(&mut self, claims: &[usize]) -> Halting<Vec<usize>> {
        let mut lits = self.switches(&self.active);
        let claims: Vec<(usize, Lit)> = claims.iter().map(|&claim| (claim, self.claim(claim))).collect();
        let engine = self.guarded.engine();
        // The rules have a solution, so only a stop can make this fail.
        _ = engine.consequences(&lits, false);
        let holds = claims.iter().filter(|&&(_, lit)| engine.store().holds(lit));
        let mut found: Vec<usize> = holds.map(|&(claim, _)| claim).collect();
        if found.is_empty() {
            for (claim, lit) in claims {
                self.workshop.keep_going()?;
                lits.push(!lit);
                found.extend(engine.consequences(&lits, false).is_err().then_some(claim));
                lits.pop();
            }
        }
        Ok(found)
    }

    /// Rules that come early are the likelier to be named. It gives up once `self.work` passes `limit`.
    pub fn ask(&mut self, rules: &[usize], claim: usize, limit: u64) -> Halting<Verdict> {
        let lits = [self.switches(rules), vec![!self.claim(claim)]].concat();
        let engine = self.guarded.engine();
        engine.assume(&lits);
        engine.aim(self.aim.as_deref());
        self.work += engine.words().len() as u64;
        self.last_afresh = None;
        for turn in 1.. {
            let verdict = match take_turn(&mut self.guarded, &self.workshop, &mut self.work)? {
                Some(true) => Some(Verdict::Fails),
                Some(false) => Some(Verdict::Follows(self.core_of(rules))),
                None => None,
            };
            if let Some(verdict) = verdict {
                self.head_start += u64::from(self.last_afresh.take().is_some());
                return Ok(verdict);
            }
            if self.work >= limit {
                break;
            }
            if turn >= self.head_start
                && let Some(fails) = self.turn_afresh(rules, claim)?
            {
                self.head_start /= 2;
                return Ok(if fails { Verdict::Fails } else { Verdict::Follows(rules.to_vec()) });
            }
        }
        Ok(Verdict::Undecided)
    }

    /// The rules that the guarded engine has just used, or has been granted.
    fn core_of(&mut self, rules: &[usize]) -> Vec<usize> {
        let core: FxHashSet<Lit> = self.guarded.engine().core().into_iter().collect();
        let is_used = |&rule: &usize| self.is_granted[rule] || core.contains(&self.guarded.watched()[rule]);
        rules.iter().copied().filter(is_used).collect()
    }

    fn turn_afresh(&mut self, rules: &[usize], claim: usize) -> Halting<Option<bool>> {
        let bench = self.last_afresh.get_or_insert_with(|| {
            let known = self.known.iter().map(|&claim| self.claims[claim]);
            let denial = self.workshop.terms.not(self.claims[claim]);
            self.work += TERM_WORK * self.workshop.terms.count() as u64;
            self.workshop
                .afresh(rules.iter().map(|&rule| self.rules[rule]).chain(known).chain([denial]).collect())
        });
        take_turn(bench, &self.workshop, &mut self.work)
    }

    /// After [`Verdict::Fails`].
    pub fn counterexample(&mut self) -> Counterexample {
        self.workshop.read(self.last_afresh.as_mut().unwrap_or(&mut self.guarded));
        self.work += (self.workshop.variables.len() + self.active.len()) as u64;
        let mut is_false = |term: Term| self.workshop.value(term) == 0;
        let rules = self.active.iter().copied().filter(|&rule| is_false(self.rules[rule])).collect();
        Counterexample {
            rules,
            claims: (0..self.claims.len()).filter(|&claim| is_false(self.claims[claim])).collect(),
        }
    }

    /// After [`Verdict::Fails`].
    pub fn aim_at_counterexample(&mut self) -> Halting<()> {
        match &mut self.last_afresh {
            Some(bench) => {
                self.workshop.read(bench);
                self.aim_at_solution()
            }
            None => {
                self.aim = Some(self.guarded.engine().words().to_vec());
                Ok(())
            }
        }
    }

    /// Aims at the assignment that the workshop holds.
    pub fn aim_at_solution(&mut self) -> Halting<()> {
        let kept: Vec<usize> =
            (0..self.rules.len()).filter(|&rule| self.workshop.value(self.rules[rule]) != 0).collect();
        let mut lits = Vec::new();
        for equality in self.workshop.equalities() {
            self.guarded.pin(&self.workshop.terms, equality, &mut lits);
        }
        lits.extend(self.switches(&kept));
        self.guarded.engine().assume(&lits);
        let is_found = self.guarded.search(TURN, &self.workshop)? == Some(true);
        self.aim = is_found.then(|| self.guarded.engine().words().to_vec());
        Ok(())
    }

    /// Drops rules, the last first, until the claim follows from no fewer. If stopped, it still follows.
    ///
    /// Returns false if the allowed work ran out first.
    pub fn shrink(&mut self, rules: &mut Vec<usize>, claim: usize, limit: u64) -> Halting<bool> {
        // The rules from `doubtful` on are known to be needed.
        let (mut doubtful, mut batch) = (rules.len(), 1);
        while doubtful > 0 {
            batch = batch.min(doubtful);
            let rest = [&rules[doubtful..], &rules[..doubtful - batch]].concat();
            match self.ask(&rest, claim, limit)? {
                Verdict::Follows(core) => {
                    let needed = rules.len() - doubtful;
                    *rules = [&core[needed..], &core[..needed]].concat();
                    (doubtful, batch) = (rules.len() - needed, 2 * batch);
                }
                Verdict::Fails if batch == 1 => doubtful -= 1,
                Verdict::Fails => batch /= 2,
                Verdict::Undecided => return Ok(false),
            }
            if self.work >= limit && doubtful > 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn take_turn(bench: &mut Bench, workshop: &Workshop, work: &mut u64) -> Halting<Option<bool>> {
    let before = bench.engine().failures;
    let outcome = bench.search(TURN, workshop);
    *work += FAILURE_WORK * (bench.engine().failures - before);
    outcome
}

/// An engine that watches the guard of each rule, and then each claim.
fn guarded(
    workshop: &mut Workshop,
    rules: &[Term],
    active: &[usize],
    is_granted: &[bool],
    claims: &[Term],
) -> Bench {
    let Workshop { terms, options, .. } = workshop;
    let (mut guards, mut helpers, mut constraints) = (vec![Term::FALSE; rules.len()], Vec::new(), Vec::new());
    for &rule in active.iter().take_while(|_| !options.stop.requested()) {
        guards[rule] = if is_granted[rule] { Term::TRUE } else { terms.variable(&Intervals::range(0, 1)) };
        if !is_granted[rule] {
            helpers.push(Variable { unknown: Unknown::Integer(guards[rule]), helper: true });
        }
        let unless = terms.not(guards[rule]);
        constraints.extend(spelled_out(terms, rules[rule]).into_iter().map(|part| terms.or(&[unless, part])));
    }
    workshop.bench(constraints, &helpers, [&guards[..], claims].concat())
}
