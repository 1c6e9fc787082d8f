//! Random expressions of every kind, each with a twin that is safe to evaluate on constants.

use fastrand::Rng;

use crate::case::{list, pick};

/// On constants an undefined value is an error, so `plain` is evaluated only where `defined` holds.
#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub plain: String,
    pub defined: String,
}

impl<T: AsRef<str>> From<T> for Expression {
    fn from(text: T) -> Self {
        let text = format!("({})", text.as_ref());
        Self { plain: text.clone(), text, defined: "true".into() }
    }
}

impl Expression {
    /// Makes it false where it is undefined, as a Boolean is.
    fn absorbed(self) -> Self {
        Self { plain: format!("({} and {})", self.defined, self.plain), defined: "true".into(), ..self }
    }
}

/// The names that expressions may use, by kind. All of them are variables.
#[derive(Default)]
pub struct Names {
    pub integers: Vec<String>,
    pub booleans: Vec<String>,
    pub texts: Vec<String>,
    pub cells: Vec<String>,
    /// Its vertices are 1 to 4.
    pub walk: Option<String>,
    /// Whether the puzzle's `k` may appear.
    pub given: bool,
}

/// In a template, `$` and a letter stands for a random part of that kind: see `Generator::part`.
/// After ` ? ` comes what must hold for the whole to be defined, with `#0` for the first part.
/// After ` ! ` comes the same, but including what is needed of the parts.
const INTEGERS: &[&str] = &[
    "$i + $i",
    "$i - $i",
    "$i + $i + $i",
    "$n * $i + $n * $i - $i",
    "$i * $i",
    "$b * $i",
    "-$i",
    "$i / $v ? #1 != 0",
    "$i % $v ? #1 != 0",
    "$i / $d",
    "$i % $d",
    "pow($i % 4 - 1, $v % 5 - 1) ? #1 % 5 >= 1",
    "pow($v, 2)",
    "abs($i)",
    "abs($v - $v)",
    "min($i, $i)",
    "max($i, $i, $i)",
    "min([$i, $i, $n])",
    "sum([$i, $i, $i])",
    "product([$i, $b, $n])",
    "count([$b, $b, $b])",
    "count([$b, $b, $b, $b]) % 2",
    "sum(e for e in [$w, $w, $w] if e > $w)",
    "sum($n / e for e in [$w, $w] if e != 0)",
    "count(e < $w for e in [$w, $w, $w] if e != $n)",
    "if $b then $i else $i ! if #0 then @1 else @2",
    "[$n, $n, $n, $n][$v] ? #4 in 1..4",
    "[$w, $w, $n][$v] ? #3 in 1..3",
    "[-1: $w, 0: $n, 3: $w][$v] ? #3 in [-1, 0, 3]",
    "[(r, c): r * $n + c for (r, c) in cells(2, 2)][$v, $i] ? (#1, #2) in cells(2, 2)",
    "[(r, c): r * c + $w for (r, c) in cells(2, 2)][$c] ? #1 in cells(2, 2)",
    "[\"a\": $w, \"c\": $n][$t] ? #2 in \"ac\"",
    "get([$n, $w], $w, $w)",
    "$c[1] - $c[2]",
    "$c[$v] ? #1 in 1..2",
    "region_sizes(1..4, [(1, 2): $b, (2, 3): $b, (1, 3): $b, (3, 4): $b])[$v] ? #4 in 1..4",
    "region_sums([2, 0, 1, 5], [(1, 2): $b, (2, 3): $b, (4, 1): $b, (3, 4): $b])[2]",
    "int($b)",
    "count(e > $n for e in [[$w, $w], [$w, $n]][$v]) ? #5 in 1..2",
    "sum(a * b for (a, b) in zip([$w, $w], 1..9) if $b if a != $n)",
    "len([\"a\", \"bc\", \"\"][$v]) ? #0 in 1..3",
    "min(e + $n for e in [$w, $w])",
    "last([$w] ++ [[1, 2], [3, 4]][$v]) ? #1 in 1..2",
    "get([\"a\": $w, \"d\": 7], $t, $n)",
    "(if $b then ($w, $w) else ($n, $w))[2]",
    "int(text($v % 12))",
];

const BOOLEANS: &[&str] = &[
    "$i $= $i",
    "$i $= $i",
    "$i $= $n",
    "$v $= $v",
    "$v + $v $= $v",
    "$n * $v + $n * $v + $n * $v $= $n",
    "$w < $w <= $w",
    "$i $e [$n, $n, $n]",
    "$i $e [$i, $i]",
    "$i $e $n..$n + 4",
    "not $b",
    "$b and $b",
    "$b or $b",
    "$b or $b or $b",
    "$b implies $b",
    "$b $= $b",
    "if $b then $b else $b",
    "all([$b, $b, $b])",
    "any([$b, $b])",
    "all(e != $w for e in [$w, $w] if e > $w)",
    "any(e == $w for e in [$w, $w] if $b)",
    "count([$b, $b, $b, $b]) $= $i",
    "count([$b, $b, $b]) % 2 == 1",
    "[$b, $b, $b][$v] ? #3 in 1..3",
    "distinct([$i, $i])",
    "distinct([$v, $v, $v])",
    "distinct([$i, $i, $v, $n])",
    "distinct(e for e in [$v, $v, $w, $w] if e != $n)",
    "distinct(e for (e, p) in [($w, $b), ($w, $b), ($w, $b)] if p)",
    "distinct([$t, $t, \"b\"])",
    "distinct([$c, $c, ($w, $w)])",
    "($v, $v) $e [($n, $n), ($n, $n), ($n, $n), ($n, $n), (1, 1), (0, 1)]",
    "($i, $b, $t) $e [(1, true, \"a\"), ($n, false, \"b\"), ($n, true, \"c\"), (0, false, \"a\")]",
    "($v, $v, $v) $e [(a, b, (a * $n + b) % 3) for a in -1..3 for b in 0..3]",
    "[$i, $i] $= [$i, $i]",
    "[$v, $v] $= [$v, $n, $n]",
    "$t $= $t",
    "$t $= \"b\"",
    "$t $e \"ac\"",
    "[$t, $t] $= \"ba\"",
    "$t ++ $t $= \"ab\"",
    "upper($t) == \"A\"",
    "[blank, 1, 3][$v] $e [blank, $w] ? #0 in 1..3",
    "(if $b then \"ab\" else \"b\") $= [$t, $t]",
    "$t $e [\"ab\", \"bcd\"][$v] ? #2 in 1..2",
    "($c, $w) $= ($c, $w)",
    "max($c, $c) $= $c",
    "distinct([[$w, $w], [$w, $n], [$v]])",
    "any(e for e in [[$b, $b], [$b, true]][$v]) ? #3 in 1..2",
    "$c $= $c",
    "$c $e [(1, 2), (2, 2), (3, 1)]",
    "has_runs([$b, $b, $b, $b], [1, 1])",
    "has_runs([$b, $b, $b], [$i])",
    "matches([$b, $b, $b], \"0*1+0?\")",
    "matches([$t, $t, $t], \"a.*|(b|c)+a\")",
    "no_overlap([$v, $v, $i], [2, 1, $n])",
    "no_overlap([$v, $v, $v], [$i, 1, $i])",
    "cumulative([$v, $v, $v], [2, 3, 1], [1, 2, 1], 2)",
    "cumulative([$v, $i, $n], [$i, 2, $v], [$b, 2, abs($v)], $i)",
    "connected([(1, 1): $b, (1, 2): $b, (2, 2): $b, (2, 1): $b, (2, 3): $b])",
    "connected([$b, $b, $b, true], [(1, 2): $b, (2, 3): $b, (3, 4): true, (1, 4): $b])",
    "loop([(1, 2): $b, (2, 3): $b, (1, 3): $b, (3, 4): $b, (1, 4): $b])",
];

const TEXTS: &[&str] = &[
    "if $b then $t else \"b\" ! not #0 or @1",
    "\"abca\"[$v] ? #0 in 1..4",
    "min($t, $t)",
    "max($t, \"b\")",
];

const CELLS: &[&str] =
    &["($v, $w)", "$c + (1, 0)", "$c - $c", "$n * $c", "-$c", "[(1, 1), (2, 1)][$v] ? #0 in 1..2"];

const WALK_INTEGERS: &[&str] =
    &["first($r)", "last($r)", "len($r)", "$r[$p] ? #1 <= len(#0)", "$r[$v] ? #1 in 1..len(#0)"];

const WALK_BOOLEANS: &[&str] = &[
    "$p $e $r",
    "$i $e $r",
    "($p, $p) $e steps($r)",
    "($v, $p) $e steps($r)",
    "$r[$p] $= $p ? #1 <= len(#0)",
    "first($r) == $p",
    "last($r) == $p",
    "len($r) $= $p",
    "$r != [$p, $p]",
];

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub names: &'a Names,
}

impl Generator<'_> {
    pub fn integer(&mut self, depth: u8) -> Expression {
        match depth {
            0 if self.rng.u8(..5) == 0 => self.part('n', 0),
            0 => self.part('v', 0),
            _ if self.names.walk.is_some() && self.rng.bool() => self.any_of(WALK_INTEGERS, depth),
            _ => self.any_of(INTEGERS, depth),
        }
    }

    pub fn boolean(&mut self, depth: u8) -> Expression {
        match depth {
            _ if self.names.walk.is_some() && self.rng.bool() => self.any_of(WALK_BOOLEANS, depth).absorbed(),
            0 if !self.names.booleans.is_empty() && self.rng.u8(..4) > 0 => self.name(&self.names.booleans),
            0 => self.any_of(&["$v $= $n", "$v $= $v"], 0),
            _ => self.any_of(BOOLEANS, depth).absorbed(),
        }
    }

    fn name(&mut self, names: &[String]) -> Expression {
        pick(self.rng, names).into()
    }

    /// A part for a template. Those that may index or divide always hold a variable.
    fn part(&mut self, kind: char, depth: u8) -> Expression {
        let Names { integers, booleans, texts, cells, walk, given } = self.names;
        let bare = |text: &str| Expression { text: text.into(), plain: text.into(), defined: "true".into() };
        match kind {
            'i' => self.integer(depth),
            'b' => self.boolean(depth),
            'v' if integers.is_empty() || (!booleans.is_empty() && self.rng.u8(..8) == 0) => {
                format!("0 + {}", pick(self.rng, booleans)).into()
            }
            'v' => self.name(integers),
            // Defined everywhere.
            'w' => self.any_of(&["$v", "$v", "$v + $n", "$v - $v", "$n"], 0),
            'n' if *given && self.rng.u8(..4) == 0 => "k".into(),
            'n' => self.rng.i64(-2..=4).to_string().into(),
            'd' => pick(self.rng, &["2", "3", "-2", "5", "1", "-1", "67"]).into(),
            'p' => self.rng.u8(1..=4).to_string().into(),
            't' if depth > 0 => self.any_of(TEXTS, depth),
            't' if texts.is_empty() => self.any_of(&["\"abc\"[$v % 3 + 1]"], 0),
            't' => self.name(texts),
            'c' if depth > 0 => self.any_of(CELLS, depth),
            'c' if cells.is_empty() => self.any_of(&["($v, $v)"], 0),
            'c' => self.name(cells),
            'r' => bare(walk.as_ref().expect("only a walk's templates ask for it")),
            '=' => bare(pick(self.rng, &["==", "==", "!=", "!=", "<", "<=", ">", ">="])),
            'e' => bare(pick(self.rng, &["in", "not in"])),
            _ => unreachable!("no template has ${kind}"),
        }
    }

    fn any_of(&mut self, templates: &[&str], depth: u8) -> Expression {
        let template = pick(self.rng, templates);
        let (body, needs) =
            template.split_once(" ? ").or(template.split_once(" ! ")).unwrap_or((template, "true"));
        let mut pieces = body.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        let (mut plain, mut needs, mut defined) = (text.clone(), needs.to_owned(), Vec::new());
        for (at, piece) in pieces.enumerate() {
            let depth = self.rng.u8(..depth.max(1));
            let part = self.part(piece.as_bytes()[0].into(), depth);
            text += &(part.text + &piece[1..]);
            needs = needs.replace(&format!("#{at}"), &part.plain).replace(&format!("@{at}"), &part.defined);
            plain += &(part.plain + &piece[1..]);
            defined.extend((part.defined != "true" && !template.contains(" ! ")).then_some(part.defined));
        }
        let defined = match &defined[..] {
            [] if needs == "true" => needs,
            _ => format!("(all({}) and ({needs}))", list(defined)),
        };
        Expression { text: format!("({text})"), plain: format!("({plain})"), defined }
    }
}
