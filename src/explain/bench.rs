//! One engine, built for some constraints and asked many questions.

use crate::engine::{Engine, Lit, Step};
use crate::lower::{self, Cache, Options, Problem, Rules};
use crate::model::{Assignment, Term, Terms, Variable};

/// The run's switch was thrown.
pub struct Stopped;

pub type Halting<T> = Result<T, Stopped>;

/// What every engine of one puzzle is built from, and where they leave their solutions.
pub struct Workshop {
    pub terms: Terms,
    pub variables: Vec<Variable>,
    pub options: Options,
    pub cache: Cache,
    /// The last solution that was read.
    pub assignment: Assignment,
}

pub struct Bench(Problem);

impl Workshop {
    /// An engine for any number of searches, with a literal for each watched term.
    pub fn bench(&mut self, constraints: Vec<Term>, helpers: &[Variable], watched: Vec<Term>) -> Bench {
        let variables = [&self.variables, helpers].concat();
        self.lowered(Rules { variables, constraints, watched, ..Rules::default() })
    }

    /// An engine for one search, which lowering may do all it can for.
    pub fn afresh(&mut self, constraints: Vec<Term>) -> Bench {
        let variables = self.variables.clone();
        self.lowered(Rules { variables, constraints, any_solution: true, ..Rules::default() })
    }

    fn lowered(&mut self, rules: Rules) -> Bench {
        let mut problem = lower::lower(&mut self.terms, rules, &self.options, &mut self.cache);
        problem.engine.start(&[], 1);
        Bench(problem)
    }

    /// Whether the constraints have a solution, which is then read.
    pub fn solve(&mut self, constraints: Vec<Term>) -> Halting<bool> {
        let mut bench = self.afresh(constraints);
        let is_solved = bench.finish(self)?;
        if is_solved {
            self.read(&mut bench);
        }
        Ok(is_solved)
    }

    pub fn read(&mut self, Bench(problem): &mut Bench) {
        problem.read_first(&self.terms, &mut self.assignment);
    }

    pub fn value(&mut self, term: Term) -> i64 {
        self.assignment.value(&self.terms, term)
    }

    /// For each integer variable, that it has its value in the last solution.
    pub fn equalities(&mut self) -> Vec<Term> {
        let Self { terms, variables, assignment, .. } = self;
        let equality = |term| {
            let value = assignment.value(terms, term);
            terms.equals(term, value)
        };
        variables.iter().filter_map(Variable::term).map(equality).collect()
    }

    pub fn keep_going(&self) -> Halting<()> {
        if self.options.stop.requested() { Err(Stopped) } else { Ok(()) }
    }
}

impl Bench {
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.0.engine
    }

    /// Adds literals that give a variable its value, as far as there are any.
    pub fn pin(&self, terms: &Terms, equality: Term, lits: &mut Vec<Lit>) {
        self.0.as_clues(terms, equality, lits);
    }

    pub fn watched(&self) -> &[Lit] {
        &self.0.watched
    }

    /// Searches on for about so many failures. Gives whether there is a solution, if that is settled.
    pub fn search(&mut self, failures: u64, workshop: &Workshop) -> Halting<Option<bool>> {
        let step = self.engine().persist(failures);
        // An engine that was stopped while it was built lacks constraints.
        workshop.keep_going()?;
        Ok(matches!(step, Step::Solution | Step::Exhausted).then_some(step == Step::Solution))
    }

    /// Whether there is a solution in which the literals hold.
    pub fn allows(&mut self, lits: &[Lit], workshop: &Workshop) -> Halting<bool> {
        self.engine().assume(lits);
        self.finish(workshop)
    }

    /// Searches to the end, and gives whether there is a solution.
    pub fn finish(&mut self, workshop: &Workshop) -> Halting<bool> {
        Ok(self.search(u64::MAX, workshop)? == Some(true))
    }
}
