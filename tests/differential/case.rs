//! A random model, which can be written with variables or as a sweep over constants.

use btsolve::Prune;
use fastrand::Rng;

use crate::expression::Expression;

/// The values of the `given` called `k`, one for each puzzle.
pub const PUZZLES: [&str; 4] = ["0", "1", "2", "1"];

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// Empty for a single variable.
    pub keys: Vec<String>,
    pub domain: String,
    /// Every value that a solution could give it.
    pub values: Vec<String>,
    pub helper: bool,
}

impl Variable {
    pub fn new<T: ToString>(name: &str, domain: &str, values: impl IntoIterator<Item = T>) -> Self {
        let values = values.into_iter().map(|value| value.to_string()).collect();
        Self { name: name.into(), keys: Vec::new(), domain: domain.into(), values, helper: false }
    }

    pub fn boolean(name: &str) -> Self {
        Self::new(name, "bool", [false, true])
    }

    pub fn range(name: &str, low: i64, high: i64) -> Self {
        Self::new(name, &format!("{low}..{high}"), low..=high)
    }

    pub fn listed<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Self {
        let variable = Self::new(name, "", values);
        Self { domain: list(&variable.values), ..variable }
    }

    pub fn over<T: ToString>(self, keys: impl IntoIterator<Item = T>) -> Self {
        Self { keys: keys.into_iter().map(|key| key.to_string()).collect(), ..self }
    }

    pub fn elements(&self) -> Vec<String> {
        match &self.keys[..] {
            [] => vec![self.name.clone()],
            keys => keys.iter().map(|key| format!("{}[{key}]", self.name)).collect(),
        }
    }

    pub fn assignments(&self) -> f64 {
        (self.values.len() as f64).powi(self.keys.len().max(1) as i32)
    }

    fn declaration(&self) -> String {
        let keyword = if self.helper { "helper" } else { "var" };
        let keys = if self.keys.is_empty() { String::new() } else { format!("[{}]", list(&self.keys)) };
        format!("{keyword} {}{keys} in {}\n", self.name, self.domain)
    }

    /// Comprehension clauses that give the name each of its values in turn.
    fn sweep(&self) -> String {
        let (name, values) = (&self.name, list(&self.values));
        if self.keys.is_empty() {
            return format!("for {name} in {values}\n");
        }
        let each: String = (0..self.keys.len()).map(|at| format!("for {name}_{at} in {values} ")).collect();
        let entries = self.keys.iter().enumerate().map(|(at, key)| format!("{key}: {name}_{at}"));
        format!("{each} for {name} in [{}]\n", list(entries))
    }
}

#[derive(Clone)]
pub struct Rule {
    statement: String,
    /// The same as a Boolean expression that is defined on all constants.
    plain: String,
    /// Without it the search would not end, or `Variable::values` would be wrong.
    essential: bool,
}

#[derive(Clone)]
pub struct Case {
    pub variables: Vec<Variable>,
    pub rules: Vec<Rule>,
    /// With whether to maximize it.
    pub objective: Option<(Expression, bool)>,
    /// Shown beside the variables. It reads no helper.
    pub extra: Option<Expression>,
    /// Weaker levels than this would take too long.
    pub weakest: Prune,
}

impl Case {
    pub fn new(variables: Vec<Variable>) -> Self {
        let mut case =
            Self { variables, rules: Vec::new(), objective: None, extra: None, weakest: Prune::None };
        case.weakest = match case.assignments() {
            ..=5e3 => Prune::None,
            ..=3e5 => Prune::Check,
            _ => Prune::Propagate,
        };
        case
    }

    pub fn assignments(&self) -> f64 {
        self.variables.iter().map(Variable::assignments).product()
    }

    pub fn require(&mut self, rule: impl Into<Expression>) {
        let Expression { text, plain, .. } = rule.into();
        self.rules.push(Rule { statement: format!("require {text}"), plain, essential: false });
    }

    pub fn always_require(&mut self, rule: impl Into<Expression>) {
        self.require(rule);
        self.rules.last_mut().expect("one was just added").essential = true;
    }

    pub fn branch(&mut self, [condition, yes, no]: [Expression; 3]) {
        self.rules.push(Rule {
            statement: format!(
                "if {} {{ require {} }} else {{ require {} }}",
                condition.text, yes.text, no.text
            ),
            plain: format!("(if {} then {} else {})", condition.plain, yes.plain, no.plain),
            essential: false,
        });
    }

    /// Restrictions of single variables that differ from puzzle to puzzle, as clues do.
    pub fn add_clues(&mut self, rng: &mut Rng, count: usize) {
        for _ in 0..count {
            let variable = pick(rng, &self.variables);
            let (element, sign) =
                (pick(rng, &variable.elements()), pick(rng, &["==", "!=", "!=", "<=", ">="]));
            let values = list((0..3).map(|_| pick(rng, &variable.values)));
            if !variable.domain.starts_with("walks") {
                self.require(format!("k == {} or {element} {sign} {values}[k + 1]", rng.u8(0..5)));
            }
        }
    }

    fn shown(&self, extra: impl Fn(&Expression) -> String) -> String {
        let names = self.variables.iter().filter(|variable| !variable.helper);
        list(names.map(|variable| variable.name.clone()).chain(self.extra.iter().map(extra)))
    }

    pub fn model(&self) -> String {
        let mut text = String::from("given k: int\n");
        text.extend(self.variables.iter().map(Variable::declaration));
        text.extend(self.rules.iter().map(|rule| format!("{}\n", rule.statement)));
        if let Some((objective, maximize)) = &self.objective {
            text += &format!("{} {}\n", if *maximize { "maximize" } else { "minimize" }, objective.text);
        }
        text + &format!("show solution = {}\n", self.shown(|extra| extra.text.clone()))
    }

    /// A model without variables, which shows each solution with its objective.
    pub fn oracle(&self) -> String {
        let shown = self.shown(|extra| format!("(if {} then {} else blank)", extra.defined, extra.plain));
        let objective = self.objective.clone().map_or_else(|| "0".into(), |(objective, _)| objective);
        let sweeps: String = self.variables.iter().map(Variable::sweep).collect();
        let filters: String = self.rules.iter().map(|rule| format!("if {}\n", rule.plain)).collect();
        let Expression { plain, defined, .. } = objective;
        format!("given k: int\nshow rows = [({shown}, 0 + {plain})\n{sweeps}{filters}if {defined}]")
    }

    /// The case less one of its parts, in every way.
    pub fn smaller(&self) -> Vec<Self> {
        let mut cases = Vec::new();
        for at in (0..self.rules.len()).filter(|&at| !self.rules[at].essential) {
            let mut case = self.clone();
            case.rules.remove(at);
            cases.push(case);
        }
        cases.extend(self.objective.is_some().then(|| Self { objective: None, ..self.clone() }));
        cases.extend(self.extra.is_some().then(|| Self { extra: None, ..self.clone() }));
        cases
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// That many of the items, in any order.
pub fn sample<T: Clone>(rng: &mut Rng, items: &[T], count: usize) -> Vec<T> {
    let mut items = items.to_vec();
    rng.shuffle(&mut items);
    items.truncate(count);
    items
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
