//! `btsolve play`.

use serde_json::{Value as Json, json};

use crate::{Outcome, btsolve, folder};

const MASTERMIND: &str = include_str!("../../models/mastermind.bt");

impl Outcome {
    fn json(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn last(&self) -> Json {
        self.json().pop().expect(&self.err)
    }
}

fn play_from(model: &str, data: &str, arguments: &str, typed: &str) -> Outcome {
    let folder = folder(&[("game.bt", model), ("data.txt", data)]);
    btsolve(&folder, &format!("play game.bt {arguments}"), typed)
}

fn play(model: &str, arguments: &str, typed: &str) -> Outcome {
    play_from(model, "", arguments, typed)
}

#[test]
fn worst_case_is_knuths_strategy() {
    let lines = play(MASTERMIND, "--every-secret --format json", "").json();
    let games: Vec<&Json> = lines[..5].iter().map(|line| &line["games"]).collect();
    assert_eq!(games, [1, 6, 62, 533, 694]);
    assert_eq!(lines[5..], [json!({"games": 1296, "total": 5801, "worst": 5})]);
}

#[test]
fn each_strategy_has_its_own_total() {
    for (strategy, total, worst) in [("most-parts", 5668, 6), ("entropy", 5722, 6), ("first", 7471, 9)] {
        let last =
            play(MASTERMIND, &format!("--every-secret --format json --strategy {strategy}"), "").last();
        assert_eq!(last, json!({"games": 1296, "total": total, "worst": worst}), "{strategy}");
    }
}

#[test]
fn a_game_survives_slips_and_an_undo() {
    let game = play(MASTERMIND, "", "1 0\none nil\n\n0 0\nundo\n1,0\n3 1\n30\n2 1\n4 0\n");
    let transcript = [
        "possible secrets: 1,296",
        "guess 1: AABB",
        "secrets left: 256",
        "guess 2: ACDD",
        "secrets left: 16",
        "guess 3: EEBE",
        "took back turn 2",
        "guess 2: ACDD",
        "secrets left: 34",
        "guess 3: CCBE",
        "secrets left: 4",
        "guess 4: CCBF",
        "secrets left: 1",
        "guess 5: FCBE",
        "secrets left: 1",
        "the secret is FCBE, found in 5 guesses",
    ];
    assert_eq!((game.code, game.out.lines().collect::<Vec<_>>()), (0, transcript.into()));
    assert!(game.err.contains("`one` does not fit: expected a number from 0 to 4"), "{}", game.err);
    assert!(game.err.contains("no secret replies 3 1 to CCBE"), "{}", game.err);
}

#[test]
fn a_contradiction_names_the_replies_that_it_needs() {
    let game = play(MASTERMIND, "--strategy first", "0 0\n0 0\n0 1\n");
    assert!(game.err.contains("no secret replies 0 1 to CCCC"), "{}", game.err);
    let game = play("var x in 1..3  ask k in 1..3 => x == k", "", "no\nno\nno\n");
    assert!(game.err.contains("no contradicts what you replied to guess 1 and guess 2"), "{}", game.err);
    let game = play("var x in 1..8  ask k in 1..8 => x <= k", "", "yes\nno\nno\nno\n");
    assert!(game.err.contains("no contradicts what you replied to guess 1;"), "{}", game.err);
    assert_eq!(game.code, 3);
}

#[test]
fn a_given_secret_is_played_from_the_data() {
    let game =
        play_from(MASTERMIND, "4 ABCDEF\nAABB 1 0\nCCDD 1 0", "data.txt --secret fcbe --format json", "");
    assert_eq!(game.json()[0], json!({"remaining": 48, "exact": true}));
    assert_eq!(game.last()["secret"], json!(["F", "C", "B", "E"]));
    let game = play_from(MASTERMIND, "4 ABCDEF\nAABB 1 0", "data.txt --secret AABB", "");
    assert!(game.code == 2 && game.err.contains("does not fit its data"), "{}", game.err);
}

#[test]
fn the_host_keeps_one_secret() {
    let given_up = play(MASTERMIND, "--host --seed 5", "quit\n");
    let secret = given_up.out.split_whitespace().last().unwrap();
    let game =
        play(MASTERMIND, "--host --seed 5 --format json", &format!("AAAA\nAAA\nundo\nAAAA\n{secret}\n"));
    assert_eq!((given_up.code, game.code), (3, 0));
    assert_eq!(game.json()[1]["reply"], json!([secret.matches('A').count(), 0]));
    assert_eq!(game.last()["guesses"], 2);
    assert!(game.err.contains("too short: expected 4 values"), "{}", game.err);
}

#[test]
fn secrets_too_many_to_list_are_sampled() {
    let model = r#"var x in 1..1000000
        ask k in 1..1000000 => if x < k then "lower" else if x > k then "higher" else "right""#;
    let game = play(model, "--secret 314159 --format json", "");
    let second = &game.json()[1];
    assert_eq!(second["exact"], false);
    assert!((3e5..7e5).contains(&second["remaining"].as_f64().unwrap()), "{second}");
    assert_eq!(game.last()["secret"], 314159);
    assert!(game.last()["guesses"].as_u64().unwrap() <= 21);
    assert!(play(model, "--every-secret", "").err.contains("too many secrets"));
}

#[test]
fn questions_need_not_be_guesses() {
    let coins = "var fake in 1..9  ask pan[1..9] in -1..1 => if sum(pan) == 0 then pan[fake] else 0";
    let last = play(coins, "--every-secret --format json", "").last();
    assert_eq!(last, json!({"games": 9, "total": 18, "worst": 2}));
    let parity = play("var x in 1..8  ask k in 1..3 => x % 2", "--secret 3", "");
    assert!(parity.code == 1 && parity.out.contains("tells these secrets apart"), "{}", parity.out);
}

#[test]
fn the_variants_can_be_played() {
    let words = "use \"word_mastermind.bt\"";
    let game = play_from(words, "bake cake\nlake rake", "data.txt --every-secret --format json", "");
    assert_eq!(game.last(), json!({"games": 4, "total": 10, "worst": 4}));
    let game = play("use \"bulls_and_cows.bt\"", "-D digits=2 --secret 07 --format json", "");
    assert_eq!((&game.json()[0]["remaining"], &game.last()["secret"]), (&json!(90), &json!("07")));
    let game = play("use \"grand_mastermind.bt\"", "-D pegs=2 --secret a1,C5", "");
    assert!(game.out.contains("the secret is A1 C5"), "{}", game.out);
}

#[test]
fn an_includers_ask_replaces_the_included_one() {
    let model = "use \"mastermind.bt\"  ask guess[1..pegs] in palette => score(answer, guess)[1]";
    assert_eq!(
        play(model, "--secret AAAA --format json", "").json().iter().rev().nth(1).unwrap()["reply"],
        4
    );
}

#[test]
fn a_model_that_is_no_game_says_why() {
    let cases = [
        ("var x in 1..3", "no `ask`"),
        ("ask k in 1..3 => k", "no secret"),
        ("var x in 1..3  ask k in 1..3", "`=>`"),
        ("var x in 1..3  ask k in 1..3 => x  ask k in 1..3 => x", "one `ask`"),
        ("var x in 1..3  ask k in 1..3 => x  require k > 1", "`k`"),
        ("var x in 1..3  ask k in 0..3 => x / k", "a reply may be undefined"),
        ("var x in 1..3  helper h in 1..3  ask k in 1..3 => h", "`helper`"),
        ("var x in 1..3  for i in 1..2 { var y in bool }  ask k in 1..3 => x", "top level"),
        ("var x in walks([(1, 2)], 1)  ask k in 1..3 => k", "a walk"),
        ("var x[1..70] in bool  ask k in 1..3 => x", "too many different replies"),
    ];
    for (model, words) in cases {
        let game = play(model, "", "");
        assert!(game.code == 2 && game.err.contains(words), "{model}\n{}", game.err);
    }
    assert_eq!(play("var x in 1..3  require x > 3  ask k in 1..3 => x", "", "").code, 1);
}
