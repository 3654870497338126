//! Checks that shapes give the inputs that they describe, and that those are valid.

use proptest::prelude::*;

use super::properties::{FORMATS, LATER_FORMATS, any_format};
use super::{format, oracle};
use crate::base::Random;
use crate::inputs::{Catalogue, Shape};

const LIST: (&str, &str) = ("N\nA[N]", "1 <= N <= 6; 0 <= A <= 50");
const CASES: (&str, &str) = ("T\nrepeat T {\nN\nA[N]\n}", "1 <= T <= 3; 1 <= N <= 4; sum(N) <= 4; 1 <= A <= 9");
const GRAPH: (&str, &str) = ("N M\nrepeat M { u v }", "2 <= N <= 5; 1 <= M <= 4; 1 <= u, v <= N");
const STRING: (&str, &str) = ("S", "S in [)(]; len(S) <= 6");

/// Returns the input with `/` between its lines.
fn shaped((layout, constraints): (&str, &str), shape: &str) -> String {
    let text = format(layout, constraints).generate_shaped(1, &shape.parse().unwrap()).unwrap();
    String::from_utf8(text).unwrap().trim_end().replace('\n', "/")
}

#[test]
fn patterns_give_what_they_name() {
    let maze = ("N M\nrepeat N { row }", "N == 5; M == 3; row in [#.S]; len(row) == M; count(row, 'S') == 1");
    let unions = ("N Q\nrepeat Q { choice { 0 a b | 1 a b } }", "2 <= N <= 9; 1 <= Q <= 4; 1 <= a, b <= N");
    let simple = ("N M\nrepeat M { u v }", "2 <= N <= 50; 1 <= M <= 3; 1 <= u, v <= N; simple(u, v)");
    for (format, shape, expected) in [
        (LIST, "falling", "6/50 40 30 20 10 0"),
        (LIST, "N=3, A=Index+Reversed", "3/3 2 1"),
        (LIST, "peak+flipped,max-value=5", "6/5 3 1 0 2 4"),
        (LIST, "last-differs,max-size=2", "2/0 50"),
        (("N\nP[N]", "N == 4; permutation(P)"), "next-index", "4/2 3 4 1"),
        (("N\nA[N]", "N == 3; 1 <= A <= 99; distinct(A)"), "max", "3/97 98 99"),
        (("N\nP[N-1]", "N == 6; 1 <= P_i <= i"), "middle", "6/1 1 2 2 3"),
        (("x", "real(x, 2); 0 <= x <= 9"), "x=3", "3.00"),
        (("n", "1 <= n <= 10^9"), "composite", "735134400"),
        (CASES, "T=min,max", "1/4/9 9 9 9"),
        (CASES, "min", "3/1/1/1/1/2/1 1"),
        (GRAPH, "path", "5 4/1 2/2 3/3 4/4 5"),
        (GRAPH, "star+flipped", "5 4/2 1/3 1/4 1/5 1"),
        (GRAPH, "N=4,cycle", "4 4/1 2/2 3/3 4/4 1"),
        (GRAPH, "hub", "5 4/1 2/2 3/2 5/1 2"),
        (STRING, "|S|=2,nested", "()"),
        (simple, "M=max,N=min,path", "3 3/1 2/2 3/1 3"),
        (unions, "choice=rising,a=path", "9 4/0 1 2/0 2 9/1 1 9/1 1 9"),
        (("N\nP[N]", "N == 4; parents(P, 0)"), "path", "4/0 1 2 3"),
        (maze, "corridor", "5 3/S../##./.../.##/..."),
        (("repeat 2 { A[3] }", "1 <= A <= 6"), "snake", "1 2 3/6 5 4"),
        (STRING, "nested", "((()))"),
    ] {
        assert_eq!(shaped(format, shape), expected, "{shape}");
    }
}

#[test]
fn a_change_makes_a_near_miss() {
    let changed = shaped(LIST, "rising,changes=1");
    let differences = changed.split(' ').zip(shaped(LIST, "rising").split(' ')).filter(|(a, b)| a != b).count();
    assert!((1..=2).contains(&differences), "{changed}");
}

#[test]
fn a_thinned_input_keeps_its_look_or_is_refused() {
    let list = format("N\nA[N]", "1 <= N <= 99; 1 <= A <= 99");
    assert_eq!(list.thinned(b"9\n9 8 7 6 5 4 3 2 1\n", &["N"], 0.34).unwrap(), b"3\n9 7 5\n");
    let tree = format("N\nrepeat N-1 { u v }", "1 <= N <= 99; tree(u, v, N)");
    assert_eq!(tree.thinned(b"6\n1 2\n3 4\n5 6\n2 3\n4 5\n", &["N"], 0.5), None);
}

#[test]
fn a_bad_shape_gets_advice() {
    let list = format(LIST.0, LIST.1);
    for (shape, advice) in [
        ("A=faling", "did you mean `falling`"),
        ("A=max+flip", "these can: flipped"),
        ("B=max", "it has N, A"),
        ("N=rising", "its patterns are random, min, max"),
        ("corridor", "suits no variable"),
        ("max-size=0", "positive"),
        ("changes=1000", "limit of 20"),
        ("A=1e99", "not a whole number"),
        ("N=5 A=4", "needs a comma"),
        ("N=5,N=3,", "two patterns"),
        ("N=0", "at least 1"),
    ] {
        let message = shape.parse().and_then(|shape| list.check_shape(&shape)).unwrap_err();
        assert!(message.contains(advice), "{shape}: {message}");
    }
}

#[test]
fn a_shape_and_a_seed_keep_their_bytes() {
    let mut hasher = blake3::Hasher::new();
    let patterns = "largest random min max middle sqrt uniform small near-max extremes alternating stripes equal few rising \
        falling peak zigzag index next-index last-differs runs periodic palindrome thue-morse powers squares limits primes \
        prime-powers composite collisions related nested balanced path chain cycle star binary-tree caterpillar broom \
        layers hub open blocked corridor snake checkerboard scattered path+shuffled peak+flipped+reversed max,changes=3";
    for (layout, constraints) in [FORMATS, LATER_FORMATS].concat() {
        let format = format(layout, constraints);
        for pattern in patterns.split_whitespace() {
            let shape = format!("{pattern},max-size=20").parse().unwrap();
            hasher.update(&format.generate_shaped(7, &shape).unwrap_or_default());
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "b073b5c47b9070f3");
}

#[test]
fn parents_and_brackets_are_checked_and_shrunk() {
    for (layout, constraints, input, message) in [
        ("S", "S in [(){}]; balanced(S)", "({)}", "no partner"),
        ("P[3]", "parents(P)", "3 2 1", "never lead to the root"),
        ("P[3]", "parents(P, -1)", "-1 0 1", "never lead to the root"),
        ("P[3]", "parents(P, 0)", "0 0 1", "second root"),
        ("P[2]", "parents(P, 0)", "2 1", "no vertex has the parent 0"),
        ("repeat 2 { u v }", "reachable(u, v, 3)", "1 2\n3 2", "to vertex 3"),
    ] {
        let invalid = format(layout, constraints).check(input.as_bytes()).unwrap_err();
        assert!(invalid.message.contains(message), "{input}: {}", invalid.message);
    }
    let brackets = format("S", "S in [()]; len(S) <= 99; balanced(S)");
    assert_eq!(brackets.shrink(b"()((()(()))())()\n", &mut oracle(|text| text.contains("((("))).unwrap(), b"((()))\n");
    let tree = format("N\nP[N]", "1 <= N <= 99; parents(P, 0)");
    let root_is_not_first = |text: &str| !text.contains("\n0");
    assert_eq!(tree.shrink(b"6\n4 6 4 0 3 1\n", &mut oracle(root_is_not_first)).unwrap(), b"2\n2 0\n");
}

proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(600))]

    #[test]
    fn fuzz_whatever_shape_a_search_picks_is_valid_and_can_be_typed((layout, constraints) in any_format(), seed in any::<u64>()) {
        let (format, random) = (format(layout, constraints), &mut Random::new(seed));
        let catalogue = Catalogue::of(&format);
        let (likeliest, drawn) = (catalogue.likeliest(), catalogue.random(random));
        for mut shape in [likeliest[random.below(likeliest.len())].clone(), catalogue.varied(&drawn, random), drawn] {
            (shape.size_cap, shape.changes) = (Some(1 + seed % 30), Some(seed % 3).filter(|&changes| changes > 0));
            prop_assert_eq!(shape.to_string().parse::<Shape>(), Ok(shape.clone()));
            prop_assert_eq!(format.check_shape(&shape), Ok(()));
            prop_assert!(format.generate_shaped(seed, &shape).is_none_or(|text| format.check(&text).is_ok()), "{}", shape);
        }
    }
}

#[test]
fn at_least_a_third_of_the_likeliest_shapes_of_each_format_can_be_generated() {
    for (layout, constraints) in [FORMATS, LATER_FORMATS].concat() {
        let format = format(layout, constraints);
        let shapes = Catalogue::of(&format).likeliest();
        let generated = shapes.iter().filter(|shape| format.generate_shaped(1, shape).is_some()).count();
        assert!(3 * generated >= shapes.len(), "{constraints}: {generated} of {}", shapes.len());
    }
}
