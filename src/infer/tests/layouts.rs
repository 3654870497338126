use super::*;
use crate::inputs::Scale;

pub const SHAPES: [(&[&str], &str); 13] = [
    (&["4\n10 25 7 31\n"], "N / A[N]"),
    (&["17 40\n"], "X Y"),
    (&["3 50\n12 40\n33 71\n25 18\n"], "N X / repeat N { a b }"),
    (&["2 3\n14 25 36\n47 58 69\n"], "N M / repeat N { A[M] }"),
    (&["3 5\n..#..\n.#...\n#..#.\n"], "N X / repeat N { S }"),
    (&["2\n3\n15 16 17\n4\n21 12 43 24\n"], "T / repeat T { / N / A[N] / }"),
    (&["5\n1 2\n1 3\n3 4\n3 5\n"], "N / repeat N-1 { a b }"),
    (&["4 5\n1 2 70\n2 3 15\n3 4 22\n1 4 90\n2 4 31\n"], "X N / repeat N { a b c }"),
    (&["31 42\n15 96\n77 18\n0 0\n", "25 14\n0 0\n"], "repeat K { a b } / 0 0"),
    (&["31 42\n15 96\n77 18\n", "25 14\n"], "repeat K { a b }"),
    (&["5\npush 31\npush 42\npop\npush 17\npop\n"], "N / repeat N { / choice { 'pop' | 'push' a } / }"),
    (&["3\n2 41 52\n4 13 24 35 46\n1 77\n"], "N / repeat N { M A[M] }"),
    (&["the quick brown fox\n", "over a dog\n"], "S"),
];

#[test]
fn the_usual_layouts_follow_from_the_samples_alone() {
    let layouts = SHAPES.map(|(samples, _)| evidence(samples).likely().layout());
    assert_eq!(layouts, SHAPES.map(|(_, layout)| layout));
}

#[test]
fn every_table_accepts_its_samples_and_makes_inputs() {
    for (samples, _) in SHAPES {
        for boldness in [Boldness::Cautious, Boldness::Likely, Boldness::Bold] {
            let table = evidence(samples).table(boldness);
            assert!(samples.iter().all(|sample| table.accepts(sample)), "{}", table.to_toml());
            assert!(table.parse().unwrap().generate(1, Scale::ANY).is_ok(), "{}", table.to_toml());
        }
    }
}

#[test]
fn a_variation_keeps_what_may_be_a_count() {
    let sample = Sample::new("1", b"2\n31 42\n53 64\nfirst\n").unwrap();
    assert_eq!(Evidence::variations_of(&sample).unwrap().layout(), "2 / repeat 2 { a b } / S");
}
