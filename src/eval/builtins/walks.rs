//! `walks(...)`, and what constraints may ask about a walk.

use std::rc::Rc;

use super::grids::ends;
use crate::error::{Fallible, Fault};
use crate::eval::declaration::ELEMENTS_PER_VARIABLE;
use crate::eval::partial::never_defined;
use crate::eval::value::Network;
use crate::eval::{Evaluator, Keys, Value, try_map, within_limit};
use crate::model::{Intervals, Term};

impl Network {
    pub fn numbered_moves(&self) -> Vec<[u32; 2]> {
        let numbered = |step: &Value| step.as_cell().map(|(from, to)| [from as u32, to as u32]);
        self.moves.values.iter().filter_map(numbered).collect()
    }
}

pub fn walks(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let moves = this.constants(&arguments[0], "the moves of a walk")?;
    let moves = try_map(&moves.values, |step| ends(this, step))?;
    let (vertices, limits) = if arguments[1].is_array() {
        let limits = this.constants(&arguments[1], "the limits of a walk")?;
        let vertices =
            limits.keys.clone().unwrap_or_else(|| Keys::new(limits.entries().map(|(key, _)| key).collect()));
        (vertices, limits.values.to_vec())
    } else {
        let vertices = Keys::new(moves.as_flattened().to_vec());
        let limits = vec![arguments[1].clone(); vertices.values.len()];
        (vertices, limits)
    };
    let limits = limits
        .iter()
        .map(|limit| Ok(this.integer(limit, "the limit of a walk")?.max(0) as u64))
        .collect::<Fallible<Vec<_>>>()?;
    within_limit(limits.iter().fold(0, |total, &limit| total.saturating_add(limit)))?;
    let position = |end: &Value| match vertices.position(end) {
        Some(position) => Ok(position as i64),
        None => Err(Fault::new(format!("a move reaches {end}, which has no limit"))
            .help("the keys of the limits are the vertices")),
    };
    let moves = try_map(&moves, |[from, to]| Fallible::Ok(Value::Pair(position(from)?, position(to)?)))?;
    let limits = limits.into_iter().map(|limit| limit as u32).collect();
    Ok(Value::Walks(Rc::new(Network { moves: Keys::new(moves), vertices, limits })))
}

impl Evaluator<'_> {
    pub(in crate::eval) fn walk_vertex(&mut self, position: Term, network: &Network) -> Fallible<Value> {
        if network.vertices.values.iter().all(Value::is_numeric) {
            return self.select(position, &network.vertices.values);
        }
        Ok(Value::Choice(position, network.vertices.clone()))
    }

    pub(in crate::eval) fn walk_length(&mut self, walk: usize, offset: i64) -> Fallible<Term> {
        let visits: Vec<_> = self.model.terms.walks[walk].visits.iter().map(|&visits| (1, visits)).collect();
        Ok(self.model.terms.linear(offset, &visits)?)
    }

    pub(in crate::eval) fn walk_visits(
        &mut self,
        walk: usize,
        network: &Network,
        vertex: &Value,
    ) -> Fallible<Term> {
        let mut cases = Vec::new();
        for (at, is_vertex) in self.matching(&network.vertices, vertex)? {
            let terms = &mut self.model.terms;
            let visited = terms.within(terms.walks[walk].visits[at], &Intervals::range(1, i64::MAX));
            cases.push(terms.and(&[is_vertex, visited]));
        }
        Ok(self.model.terms.or(&cases))
    }

    pub(in crate::eval) fn walk_steps(
        &mut self,
        walk: usize,
        network: &Network,
        step: &Value,
    ) -> Fallible<Term> {
        let [from, to] = &self.sequence(step)?.values[..] else {
            return Err(self.expected("a tuple of two vertices", step));
        };
        let (froms, tos) = (self.matching(&network.vertices, from)?, self.matching(&network.vertices, to)?);
        let mut cases = Vec::new();
        for (from, is_from) in froms {
            for &(to, is_to) in &tos {
                let Some(index) = network.moves.position(&Value::Pair(from as i64, to as i64)) else {
                    continue;
                };
                let terms = &mut self.model.terms;
                let uses = terms.walk_uses(walk, index);
                let used = terms.within(uses, &Intervals::range(1, i64::MAX));
                cases.push(terms.and(&[is_from, is_to, used]));
            }
        }
        Ok(self.model.terms.or(&cases))
    }

    /// The positions of the vertices that a value may equal, and when it does.
    fn matching(&mut self, vertices: &Keys, value: &Value) -> Fallible<Vec<(usize, Term)>> {
        if vertices.plain.is_some() && vertices.plain == value.plain() {
            return Ok(vertices.position(value).map(|at| (at, Term::TRUE)).into_iter().collect());
        }
        let equal =
            vertices.values.iter().map(|vertex| self.equal(value, vertex)).collect::<Fallible<Vec<_>>>()?;
        Ok(equal.into_iter().enumerate().filter(|&(_, equal)| equal != Term::FALSE).collect())
    }

    pub(in crate::eval) fn walk_at(
        &mut self,
        walk: usize,
        network: &Network,
        key: &Value,
    ) -> Fallible<Value> {
        let number = self.number(key)?;
        let (low, high) = self.model.terms.bounds(number);
        let (low, high) = (low.max(1), high.min(self.model.terms.walks[walk].longest() as i64));
        if low > high {
            return Err(never_defined());
        }
        self.spend((high - low) as u64 * ELEMENTS_PER_VARIABLE)?;
        let positions =
            (low..=high).map(|at| Value::Number(self.model.terms.walk_position(walk, at as usize - 1)));
        let positions: Vec<Value> = positions.collect();
        let vertex = self.select_from(number, low, &positions)?;
        let vertex = self.number(&vertex)?;
        self.select_from(vertex, 0, &network.vertices.values)
    }

    pub(in crate::eval) fn walk_equals(
        &mut self,
        walk: usize,
        network: &Network,
        list: &Value,
    ) -> Fallible<Term> {
        let (list, length) = (self.array(list)?, self.walk_length(walk, 0)?);
        let mut all = vec![self.model.terms.equals(length, list.values.len() as i64)];
        for (key, vertex) in list.entries() {
            let (defined, equal) = self
                .apart(|this| this.walk_at(walk, network, &key).and_then(|here| this.equal(&here, vertex)))?;
            all.extend([defined, equal.unwrap_or(Term::FALSE)]);
        }
        Ok(self.model.terms.and(&all))
    }
}
