//! Draws the rules as a graph, of which each automorphism is a symmetry of the solutions.
//!
//! Every vertex stands for a number that its kind and its edges work out from the facts. A term over one
//! or two small variables is drawn by its table of values, so that how it was written does not matter. Any
//! other keeps its operation, its data and, unless that is known not to matter, its order of arguments.

mod rules;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::Budget;
use super::graph::{Edges, Graph, Vertex};
use crate::engine::{Lit, State};
use crate::limits::deeper;
use crate::lower::{Problem, Rules, conjuncts};
use crate::model::{self, Formula, Op, Registers, Term, Terms, Unknown};
use crate::propagators::Input;

/// A variable with more values than this, or a relation with more pairs, is not spelt out.
const MOST_VALUES: u64 = 256;
const MOST_PAIRS: usize = 4096;
/// The steps that it takes to draw a vertex or to read a term, and to draw an edge.
const VERTEX_STEPS: usize = 40;
const EDGE_STEPS: usize = 8;

#[derive(Default)]
pub struct Structure {
    pub graph: Graph,
    /// The first vertices: each is one value of one variable.
    pub facts: Vec<Lit>,
    /// Sets of facts of which exactly one holds. None is about a helper.
    pub choices: Vec<Vec<u32>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Kind<'t> {
    Fact {
        helper: bool,
    },
    /// A variable that has no facts.
    Wide {
        helper: bool,
        domain: &'t [i64],
    },
    /// This, plus each child times its label.
    Sum(i64),
    /// Whether the children times their labels add up to no more than this.
    AtMost(i128),
    ExactlyOne,
    Operation(Op, &'t [i64]),
    /// In the graph of a `loop` or a `connected`.
    Link,
    Junction,
}

/// The open variables under a term, if they are at most two and have facts.
type Scope = Option<SmallVec<[Term; 2]>>;

struct Drawing<'t, 's> {
    terms: &'t Terms,
    budget: &'t mut Budget<'s>,
    structure: Structure,
    kinds: IndexSet<Kind<'t>, FxBuildHasher>,
    shared: FxHashMap<(usize, Edges), Vertex>,
    fixed: FxHashMap<Term, i64>,
    /// By variable: each value that is left, with its fact.
    values: FxHashMap<Term, SmallVec<[(i64, Vertex); 2]>>,
    is_helper: Vec<bool>,
    scopes: Vec<Scope>,
    vertices: Vec<Option<Vertex>>,
    required: Vec<Vertex>,
}

impl Structure {
    /// `None` for a model with a walk, or if the budget runs out.
    pub fn of(
        terms: &Terms,
        rules: &Rules,
        problem: &Problem,
        root: &[u64],
        budget: &mut Budget,
    ) -> Option<Self> {
        budget.spend(VERTEX_STEPS * terms.count())?;
        let mut drawing = Drawing {
            terms,
            budget,
            structure: Self::default(),
            kinds: IndexSet::default(),
            shared: FxHashMap::default(),
            fixed: problem.fixed_in(root),
            values: FxHashMap::default(),
            is_helper: Vec::new(),
            scopes: vec![None; terms.count()],
            vertices: vec![None; terms.count()],
            required: Vec::new(),
        };
        drawing.declare(rules, problem, root)?;
        let constraints = conjuncts(terms, &rules.constraints);
        terms.under(constraints.iter().copied()).into_iter().for_each(|term| drawing.find_scope(term));
        constraints.into_iter().try_for_each(|constraint| drawing.require(constraint))?;
        drawing.required.sort_unstable();
        drawing.required.dedup();
        let all = drawing.required.iter().map(|&vertex| (vertex, 1)).collect();
        // No other vertex has this kind, so it stays where it is.
        drawing.unique(Kind::Operation(Op::Constant, &[]), &all)?;
        Some(drawing.structure)
    }
}

/// Each value that is left with a literal of its own, if there are few enough and each has one.
pub fn facts_of(input: &Input, root: &[u64]) -> Option<SmallVec<[(i64, Lit); 2]>> {
    let domain = Some(input.domain(root)).filter(|domain| domain.size() <= MOST_VALUES)?;
    let lit = |value: i64| match input {
        Input::Lit(lit) => Some(if value == 1 { *lit } else { !*lit }),
        Input::Int(int) => int.equals(value),
        Input::View(view) => {
            let places = root.positions(view.variable).filter(|&position| view.at(position) == value);
            places.map(|position| Some(view.variable.is(position))).reduce(|a, b| a?.or(b?))?
        }
    };
    domain.values().map(|value| Some((value, lit(value)?))).collect()
}

impl<'t> Drawing<'t, '_> {
    fn unique(&mut self, kind: Kind<'t>, edges: &Edges) -> Option<Vertex> {
        self.budget.spend(VERTEX_STEPS + EDGE_STEPS * edges.len())?;
        Some(self.structure.graph.add(self.kinds.insert_full(kind).0, edges))
    }

    /// The one vertex with this kind and these edges.
    fn shared(&mut self, kind: Kind<'t>, mut edges: Edges) -> Option<Vertex> {
        self.budget.spend(VERTEX_STEPS + EDGE_STEPS * edges.len())?;
        edges.sort_unstable();
        let entry = self.shared.entry((self.kinds.insert_full(kind).0, edges));
        Some(*entry.or_insert_with_key(|(kind, edges)| self.structure.graph.add(*kind, edges)))
    }

    fn operation(&mut self, op: Op, children: impl IntoIterator<Item = Vertex>) -> Option<Vertex> {
        self.shared(Kind::Operation(op, &[]), children.into_iter().map(|child| (child, 1)).collect())
    }

    fn declare(&mut self, rules: &Rules, problem: &Problem, root: &[u64]) -> Option<()> {
        let inputs: FxHashMap<Term, &Input> =
            problem.variables.iter().map(|(term, input)| (*term, input)).collect();
        let mut open = Vec::new();
        for &model::Variable { unknown, helper } in &rules.variables {
            let Unknown::Integer(term) = unknown else { return None };
            if self.fixed.contains_key(&term) {
                continue;
            }
            open.push((term, helper));
            for (value, lit) in facts_of(inputs.get(&term)?, root).unwrap_or_default() {
                let fact = self.unique(Kind::Fact { helper }, &Edges::new())?;
                self.values.entry(term).or_default().push((value, fact));
                self.structure.facts.push(lit);
                self.is_helper.push(helper);
            }
        }
        for (term, helper) in open {
            if let Some(values) = self.values.get(&term) {
                self.require_one(values.iter().map(|&(_, fact)| (fact, 1)).collect())?;
            } else {
                let kind = Kind::Wide { helper, domain: self.terms.data(term) };
                self.vertices[term.index()] = Some(self.unique(kind, &Edges::new())?);
            }
        }
        Some(())
    }

    /// Its arguments must have theirs.
    fn find_scope(&mut self, term: Term) {
        let join = |mut scope: SmallVec<[Term; 2]>, argument: &Term| {
            for &variable in self.scopes[argument.index()].as_ref()? {
                if !scope.contains(&variable) {
                    (scope.len() < 2).then(|| scope.push(variable))?;
                }
            }
            Some(scope)
        };
        self.scopes[term.index()] = match self.terms.op(term) {
            Op::Variable if !self.fixed.contains_key(&term) => {
                self.values.contains_key(&term).then(|| smallvec![term])
            }
            // Its value is a place in a pool, and means nothing by itself.
            Op::Regions => None,
            _ => self.terms.arguments(term).iter().try_fold(SmallVec::new(), join),
        };
    }

    fn formula(&mut self, term: Term, inputs: &[Term], calls: usize) -> Option<Formula> {
        let formula = Formula::new(self.terms, term, inputs, &|term| self.fixed.get(&term).copied());
        self.budget.spend((VERTEX_STEPS + 2 * calls) * (formula.cost() + 1)).map(|()| formula)
    }

    /// A term of at most one variable, as its smallest value and what each fact adds to that.
    fn table(&mut self, term: Term, factor: i64) -> Option<(i64, Edges)> {
        let scope = self.scopes[term.index()].clone().filter(|scope| scope.len() < 2)?;
        let mut rows = scope.first().map_or(smallvec![(0, 0)], |variable| self.values[variable].clone());
        if scope.first() != Some(&term) {
            let (formula, mut registers) = (self.formula(term, &scope, rows.len())?, Registers::default());
            rows.iter_mut()
                .for_each(|(value, _)| *value = formula.value(&[*value][..scope.len()], &mut registers));
        }
        rows.iter_mut()
            .try_for_each(|(value, _)| value.checked_mul(factor).map(|product| *value = product))?;
        let least = rows.iter().map(|&(value, _)| value).min()?;
        let above = rows.iter().filter(|&&(value, _)| value > least);
        Some((
            least,
            above.map(|&(value, fact)| Some((fact, value.checked_sub(least)?))).collect::<Option<_>>()?,
        ))
    }

    fn sum(&mut self, (constant, edges): (i64, Edges)) -> Option<Vertex> {
        match (constant, &edges[..]) {
            (0, &[(only, 1)]) => Some(only),
            _ => self.shared(Kind::Sum(constant), edges),
        }
    }

    fn vertex(&mut self, term: Term) -> Option<Vertex> {
        if self.vertices[term.index()].is_none() {
            self.budget.spend(1)?;
            self.vertices[term.index()] = Some(deeper(|| self.draw(term))?);
        }
        self.vertices[term.index()]
    }

    fn draw(&mut self, term: Term) -> Option<Vertex> {
        if let Some(table) = self.table(term, 1) {
            return self.sum(table);
        }
        if let Some(&[a, b]) = self.scopes[term.index()].as_deref()
            && self.terms.is_boolean(term)
            && self.values[&a].len() * self.values[&b].len() <= MOST_PAIRS
        {
            return self.relation(term, [a, b]);
        }
        let (op, data, arguments) = (self.terms.op(term), self.terms.data(term), self.terms.arguments(term));
        let children: Vec<Vertex> =
            arguments.iter().map(|&argument| self.vertex(argument)).collect::<Option<_>>()?;
        match op {
            Op::And | Op::Or | Op::Not | Op::Equal | Op::Min | Op::Max | Op::Multiply | Op::Distinct => {
                self.operation(op, children)
            }
            Op::Linear => self.sum((data[0], children.into_iter().zip(data[1..].iter().copied()).collect())),
            Op::Loop | Op::Connected => self.network(op, model::graph::Graph::new(data), &children),
            _ => self.shared(Kind::Operation(op, data), children.into_iter().zip(0..).collect()),
        }
    }

    /// A truth about two variables: the pairs of facts that it allows, or those that it forbids if fewer.
    fn relation(&mut self, term: Term, scope: [Term; 2]) -> Option<Vertex> {
        let [(rows, row_facts), (columns, column_facts)]: [(Vec<i64>, Vec<Vertex>); 2] =
            scope.map(|variable| self.values[&variable].iter().copied().unzip());
        let mut pairs = [Vec::new(), Vec::new()];
        self.formula(term, &scope, rows.len() * columns.len() / 2)?.for_each_row(
            &rows,
            &columns,
            |row, truths| {
                for (&truth, &fact) in truths.iter().zip(&column_facts) {
                    pairs[usize::from(truth != 0)].push([row_facts[row], fact]);
                }
            },
        );
        let lists_allowed = pairs[1].len() <= pairs[0].len();
        let listed = pairs[usize::from(lists_allowed)].iter().map(|&pair| self.operation(Op::And, pair));
        let listed: Vec<Vertex> = listed.collect::<Option<_>>()?;
        let any = self.operation(Op::Or, listed)?;
        if lists_allowed { Some(any) } else { self.operation(Op::Not, [any]) }
    }

    /// The children are the truths of the junctions, if it has them, and then of the links.
    fn network(&mut self, op: Op, graph: model::graph::Graph, children: &[Vertex]) -> Option<Vertex> {
        let (present, links) = children.split_at(children.len() - graph.links().len());
        let mut junctions = vec![Edges::new(); graph.vertices];
        junctions.iter_mut().zip(present).for_each(|(edges, &truth)| edges.push((truth, 0)));
        for (ends, &truth) in graph.links().zip(links) {
            let link = self.unique(Kind::Link, &smallvec![(truth, 0)])?;
            ends.into_iter().for_each(|end| junctions[end].push((link, 1)));
        }
        let junctions = junctions.iter().map(|edges| self.unique(Kind::Junction, edges));
        let junctions: Vec<Vertex> = junctions.collect::<Option<_>>()?;
        self.operation(op, junctions)
    }
}
