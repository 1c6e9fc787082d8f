//! Connection, loops and regions.

use std::rc::Rc;

use super::grids::{Grid, ends};
use crate::error::{Cause, Fallible, Fault};
use crate::eval::convert::needs_constant;
use crate::eval::{Array, Evaluator, Keys, Phase, Value};
use crate::model::graph::Graph;
use crate::model::{Op, Term};

/// The links of a list of links or of Booleans keyed by links, and when each is there.
fn links_of(this: &mut Evaluator, links: &Value) -> Fallible<(Rc<Array>, Vec<Term>)> {
    let array = this.array(links)?;
    match &array.keys {
        Some(keys) => Ok((keys.as_list().clone(), this.conditions(links)?)),
        None => Ok((this.constants(links, "the ends of a link")?, vec![Term::TRUE; array.values.len()])),
    }
}

/// Each link as the positions of its ends.
fn numbered(
    this: &mut Evaluator,
    links: &Array,
    position: impl Fn(&Value) -> Option<usize>,
) -> Fallible<Vec<[u32; 2]>> {
    let mut numbered = Vec::with_capacity(links.values.len());
    for link in &links.values {
        let [a, b] = ends(this, link)?;
        let find = |end| {
            position(end)
                .ok_or_else(|| Fault::new(format!("the link {link} ends at {end}, which is not a key")))
        };
        numbered.push([find(&a)? as u32, find(&b)? as u32]);
    }
    Ok(numbered)
}

pub fn connected(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let mut truths = this.conditions(&arguments[0])?;
    let vertices = truths.len();
    let links = match arguments.get(1) {
        None => Grid::of(this, &arguments[0])?.links(),
        Some(links) => {
            let (array, (links, present)) = (this.array(&arguments[0])?, links_of(this, links)?);
            truths.extend(present);
            numbered(this, &links, |end| array.position(end))?
        }
    };
    truths.resize(vertices + links.len(), Term::TRUE);
    Ok(Value::Condition(this.model.terms.predicate(
        Op::Connected,
        &truths,
        &Graph::encode(vertices, &links, &[]),
    )))
}

/// The vertices and the graph of Booleans keyed by undirected links.
fn undirected(this: &mut Evaluator, on: &Value) -> Fallible<(Rc<Keys>, Vec<i64>)> {
    let array = this.array(on)?;
    if array.keys.is_none() && !array.values.is_empty() {
        return Err(this.expected("Booleans keyed by links", on));
    }
    let links = array.keys.as_ref().map_or(&array, |keys| keys.as_list());
    let mut vertices = Vec::with_capacity(2 * links.values.len());
    for link in &links.values {
        vertices.extend(ends(this, link)?);
    }
    let vertices = Keys::new(vertices);
    let numbered = numbered(this, links, |end| vertices.position(end))?;
    let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(numbered.len(), Default::default());
    if let Some(at) = numbered.iter().position(|&[a, b]| a == b || !seen.insert([a.min(b), a.max(b)])) {
        let problem = if numbered[at][0] == numbered[at][1] {
            "joins a vertex to itself"
        } else {
            "is there in both directions"
        };
        return Err(Fault::new(format!("the link {} {problem}", links.values[at]))
            .help("a loop's links have no direction: list each once"));
    }
    let cell = |vertex: &Value| vertex.as_cell().map(<[i64; 2]>::from);
    let cells = vertices.values.iter().map(cell).collect::<Option<Vec<_>>>().unwrap_or_default();
    let data = Graph::encode(vertices.values.len(), &numbered, cells.as_flattened());
    Ok((vertices, data))
}

pub fn single_loop(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let ((_, data), links) = (undirected(this, &arguments[0])?, this.conditions(&arguments[0])?);
    Ok(Value::Condition(this.model.terms.predicate(Op::Loop, &links, &data)))
}

pub fn tour(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if !arguments[0].is_constant() && this.phase != Phase::Showing {
        return Err(needs_constant("the result of `tour`").help("it is for `show`; the constraint is `loop`"));
    }
    let ((vertices, data), links) = (undirected(this, &arguments[0])?, this.conditions(&arguments[0])?);
    let links: Vec<i64> = links.into_iter().map(|link| (link == Term::TRUE).into()).collect();
    let tour = Graph::new(&data)
        .tour(&links)
        .ok_or_else(|| Fault::caused(Cause::Undefined, "these links are not one loop"))?;
    Ok(Value::list(tour.into_iter().map(|at| vertices.values[at].clone())))
}

pub fn region_sums(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.constants(&arguments[0], "a weight")?;
    let weight = |value: &Value| {
        value
            .as_int()
            .filter(|&weight| weight >= 0)
            .ok_or_else(|| this.expected("a weight of 0 or more", value))
    };
    let weights = array.values.iter().map(weight).collect::<Fallible<Vec<_>>>()?;
    regions(this, array.keys.clone(), &weights, &arguments[1])
}

pub fn region_sizes(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.array(&arguments[0])?;
    let lists_cells = array.keys.is_none() && array.constant && array.as_keys().frame.is_some();
    let keys = if lists_cells { Some(array.as_keys().clone()) } else { array.keys.clone() };
    let count = keys.as_ref().map_or(array.values.len(), |keys| keys.values.len());
    regions(this, keys, &vec![1; count], &arguments[1])
}

fn regions(this: &mut Evaluator, keys: Option<Rc<Keys>>, weights: &[i64], joined: &Value) -> Fallible<Value> {
    let shape = Array::new(keys, weights.iter().map(|&weight| Value::Int(weight)).collect());
    let (links, present) = links_of(this, joined)?;
    let links = numbered(this, &links, |end| shape.position(end))?;
    let terms = &mut this.model.terms;
    let sums = terms.region_sums(&present, &Graph::encode(weights.len(), &links, weights))?;
    let value = |sum| if joined.is_constant() { Value::Int(terms.bounds(sum).0) } else { Value::Number(sum) };
    Ok(Value::like(&shape, sums.into_iter().map(value).collect()))
}
