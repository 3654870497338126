//! Tests the shrinker on twenty deliberate bugs with known smallest counterexamples. `--nocapture` shows each result.

use std::collections::HashSet;

use super::{format, numbers, oracle};
use crate::inputs::format::InputFormat;
use crate::inputs::levels::{self, Scale};
use crate::inputs::read;
use crate::inputs::shrink::Cost;

struct Bug {
    name: &'static str,
    format: (&'static str, &'static str),
    smallest: &'static str,
    /// Solves an input, with the bug if the flag is true and correctly otherwise.
    solve: fn(&str, bool) -> Vec<i64>,
}

const SIGNED: (&str, &str) = ("N\nA[N]", "1 <= N <= 300; -10^9 <= A <= 10^9");
const POSITIVE: (&str, &str) = ("N\nA[N]", "1 <= N <= 300; 1 <= A <= 10^9");
const TWO_WORDS: (&str, &str) = ("S\nP", "S, P in [a-z]; 1 <= len(P) <= len(S) <= 300");
const TREE: (&str, &str) = ("N\nrepeat N-1 { u v }", "1 <= N <= 300; tree(u, v, N)");
const CASES: (&str, &str) = ("T\nrepeat T {\nN\nA[N]\n}", "1 <= T, N <= 50; 1 <= A <= 1000");

const BUGS: [Bug; 20] = [
    Bug {
        name: "the maximum starts at 0",
        format: SIGNED,
        smallest: "1\n-1\n",
        solve: |text, has_bug| vec![numbers(text)[1].iter().copied().chain(has_bug.then_some(0)).max().unwrap()],
    },
    Bug {
        name: "a sum in 32 bits",
        format: POSITIVE,
        smallest: "3\n147483648 1000000000 1000000000\n",
        solve: |text, has_bug| {
            let sum: i64 = numbers(text)[1].iter().sum();
            vec![if has_bug { (sum as i32).into() } else { sum }]
        },
    },
    Bug {
        name: "a rising subsequence with ties",
        format: POSITIVE,
        smallest: "2\n1 1\n",
        solve: |text, has_bug| {
            let mut ends: Vec<i64> = Vec::new();
            for &value in &numbers(text)[1] {
                let place = ends.partition_point(|&end| end < value + i64::from(has_bug));
                ends.splice(place..ends.len().min(place + 1), [value]);
            }
            vec![ends.len() as i64]
        },
    },
    Bug {
        name: "the best stretch stops at any loss",
        format: SIGNED,
        smallest: "3\n2 -1 2\n",
        solve: |text, has_bug| {
            let step = |sum: &mut i64, &value: &i64| {
                *sum = if has_bug && value < 0 { 0 } else { (*sum + value).max(0) };
                Some(*sum)
            };
            vec![numbers(text)[1].iter().scan(0, step).max().unwrap()]
        },
    },
    Bug {
        name: "a pair of one element",
        format: ("N K\nA[N]", "2 <= N <= 100; 1 <= A, K <= 10^6"),
        smallest: "2 2\n1 2\n",
        solve: |text, has_bug| {
            let lines = numbers(text);
            let (wanted, values) = (lines[0][1], &lines[1]);
            let has_partner = |a: usize| (0..a + usize::from(has_bug)).any(|b| values[a] + values[b] == wanted);
            vec![(0..values.len()).any(has_partner).into()]
        },
    },
    Bug {
        name: "greedy coins",
        format: ("N K\nC[N]", "1 <= N <= 20; 1 <= C, K <= 500; C_1 == 1; C_i < C_{i+1}"),
        smallest: "3 6\n1 3 4\n",
        solve: |text, has_bug| {
            let (lines, mut fewest) = (numbers(text), vec![0]);
            for sum in 1..=lines[0][1] {
                let ways =
                    lines[1].iter().rev().filter(|&&coin| coin <= sum).take(if has_bug { 1 } else { usize::MAX });
                fewest.push(ways.map(|coin| fewest[(sum - coin) as usize] + 1).min().unwrap());
            }
            fewest.split_off(fewest.len() - 1)
        },
    },
    Bug {
        name: "islands touch at corners",
        format: ("N M\nrepeat N { row }", "1 <= N, M <= 30; row in [.#]; len(row) == M"),
        smallest: "2 2\n#.\n.#\n",
        solve: |text, has_bug| {
            let cells =
                text.lines().zip(0..).flat_map(|(row, y)| row.match_indices('#').map(move |(x, _)| (x as i32, y)));
            let (mut land, mut islands): (HashSet<(i32, i32)>, i64) = (cells.collect(), 0);
            while let Some(&start) = land.iter().next() {
                let mut open = vec![start];
                while let Some((x, y)) = open.pop() {
                    let steps =
                        (0..9).map(|step| (step / 3 - 1, step % 3 - 1)).filter(|(dx, dy)| has_bug || dx * dy == 0);
                    open.extend(steps.map(|(dx, dy)| (x + dx, y + dy)).filter(|cell| land.remove(cell)));
                }
                islands += 1;
            }
            vec![islands]
        },
    },
    Bug {
        name: "a greedy walk",
        format: ("N M\nrepeat N { A[M] }", "1 <= N, M <= 30; 1 <= A <= 99"),
        smallest: "2 3\n1 1 1\n1 2 1\n",
        solve: |text, has_bug| {
            let grid = numbers(text).split_off(1);
            let mut to_end = grid.clone();
            for (y, x) in (0..grid.len()).flat_map(|y| (0..grid[0].len()).map(move |x| (y, x))).rev() {
                let next = [(y + 1, x), (y, x + 1)].into_iter().filter(|&(y, x)| y < grid.len() && x < grid[0].len());
                to_end[y][x] += next
                    .min_by_key(|&(y, x)| if has_bug { grid[y][x] } else { to_end[y][x] })
                    .map_or(0, |(y, x)| to_end[y][x]);
            }
            vec![to_end[0][0]]
        },
    },
    Bug {
        name: "rows and columns swapped",
        format: ("N M\nrepeat N { A[M] }", "1 <= N, M <= 30; 1 <= A <= 99"),
        smallest: "1 2\n1 2\n",
        solve: |text, has_bug| {
            let lines = numbers(text);
            let width = lines[0][usize::from(!has_bug)] as usize;
            vec![*lines[1..].iter().flat_map(|row| row.iter().take(width)).max().unwrap()]
        },
    },
    Bug {
        name: "brackets only counted",
        format: ("S", "S in [()]; 1 <= len(S) <= 300"),
        smallest: ")(\n",
        solve: |text, has_bug| {
            let depth_at = |end: usize| 2 * text[..end].matches('(').count() as i64 - end as i64;
            let depths: Vec<i64> = (1..=text.trim().len()).map(depth_at).collect();
            vec![(depths.ends_with(&[0]) && (has_bug || depths.iter().all(|&depth| depth >= 0))).into()]
        },
    },
    Bug {
        name: "overlaps not counted",
        format: TWO_WORDS,
        smallest: "aaa\naa\n",
        solve: |text, has_bug| {
            let (text, word) = text.trim().split_once('\n').unwrap();
            let overlapping = (0..text.len()).filter(|&at| text[at..].starts_with(word));
            vec![if has_bug { text.matches(word).count() } else { overlapping.count() } as i64]
        },
    },
    Bug {
        name: "only odd palindromes",
        format: ("S", "S in [a-z]; 1 <= len(S) <= 60"),
        smallest: "aa\n",
        solve: |text, has_bug| {
            let has =
                |length: &usize| text.trim().as_bytes().windows(*length).any(|part| part.iter().eq(part.iter().rev()));
            vec![(1..text.len()).step_by(1 + usize::from(has_bug)).filter(has).max().unwrap() as i64]
        },
    },
    Bug {
        name: "a search that never backs up",
        format: TWO_WORDS,
        smallest: "aaab\naab\n",
        solve: |text, has_bug| {
            let (text, word) = text.trim().split_once('\n').unwrap();
            let next = |matched: usize, byte: u8| match word.as_bytes().get(matched) {
                Some(&wanted) if wanted != byte => usize::from(word.as_bytes()[0] == byte),
                _ => matched + 1,
            };
            vec![if has_bug { text.bytes().fold(0, next) >= word.len() } else { text.contains(word) }.into()]
        },
    },
    Bug {
        name: "the diameter through the root",
        format: TREE,
        smallest: "6\n1 2\n2 3\n2 4\n3 5\n4 6\n",
        solve: |text, has_bug| {
            fn height(edges: &[Vec<i64>], vertex: i64, parent: i64, longest_paths: &mut Vec<i64>) -> i64 {
                let others = edges.iter().filter(|edge| edge.contains(&vertex)).map(|edge| edge[0] + edge[1] - vertex);
                let mut heights: Vec<i64> = others
                    .filter(|&other| other != parent)
                    .map(|child| 1 + height(edges, child, vertex, longest_paths))
                    .collect();
                heights.sort_by_key(|height| -height);
                longest_paths.push(heights.iter().take(2).sum());
                heights.first().copied().unwrap_or(0)
            }
            let mut longest_paths = Vec::new();
            height(&numbers(text)[1..], 1, 0, &mut longest_paths);
            vec![*if has_bug { longest_paths.last() } else { longest_paths.iter().max() }.unwrap()]
        },
    },
    Bug {
        name: "the parent taken to come first",
        format: TREE,
        smallest: "2\n2 1\n",
        solve: |text, has_bug| {
            vec![numbers(text)[1..].iter().filter(|edge| edge[0] == 1 || (!has_bug && edge[1] == 1)).count() as i64]
        },
    },
    Bug {
        name: "fewest edges for least weight",
        format: ("N M\nrepeat M { u v w }", "2 <= N <= 30; M <= 99; connected(u, v, N); simple(u, v); 1 <= w <= 999"),
        smallest: "3 3\n1 2 1\n2 3 1\n1 3 3\n",
        solve: |text, has_bug| {
            let lines = numbers(text);
            let mut best = vec![(i64::MAX / 2, 0); lines[0][0] as usize + 1];
            best[1] = (0, 0);
            for edge in lines[1..].iter().cycle().take(lines.len() * best.len()) {
                for (from, to) in [(edge[0] as usize, edge[1] as usize), (edge[1] as usize, edge[0] as usize)] {
                    best[to] = best[to].min((best[from].0 + i64::from(has_bug), best[from].1 + edge[2]));
                }
            }
            vec![best[best.len() - 1].1]
        },
    },
    Bug {
        name: "sums stale after an update",
        format: (
            "N Q\nA[N]\nrepeat Q { choice { 1 i x | 2 l r } }",
            "1 <= N, Q <= 200; 1 <= A, x <= 999; 1 <= i <= N; 1 <= l <= r <= N",
        ),
        smallest: "1 2\n1\n1 1 2\n2 1 1\n",
        solve: |text, has_bug| {
            let (lines, mut sums) = (numbers(text), Vec::new());
            let mut values = lines[1].clone();
            for query in &lines[2..] {
                match query[0] {
                    1 if has_bug => {}
                    1 => values[query[1] as usize - 1] = query[2],
                    _ => sums.push(values[query[1] as usize - 1..query[2] as usize].iter().sum()),
                }
            }
            sums
        },
    },
    Bug {
        name: "half of a sparse table's query",
        format: ("N Q\nA[N]\nrepeat Q { l r }", "1 <= N, Q <= 200; 1 <= A <= 999; 1 <= l <= r <= N"),
        smallest: "3 1\n1 1 2\n1 3\n",
        solve: |text, has_bug| {
            let lines = numbers(text);
            let length =
                |query: &[i64]| if has_bug { 1 << (query[1] - query[0] + 1).ilog2() } else { query[1] - query[0] + 1 };
            lines[2..]
                .iter()
                .map(|query| *lines[1][query[0] as usize - 1..][..length(query) as usize].iter().max().unwrap())
                .collect()
        },
    },
    Bug {
        name: "a set kept from the last case",
        format: CASES,
        smallest: "2\n1\n1\n1\n1\n",
        solve: |text, has_bug| {
            let mut seen = HashSet::new();
            let count = |values: &Vec<i64>| {
                seen.retain(|_| has_bug);
                values.iter().filter(|&&value| seen.insert(value)).count() as i64
            };
            numbers(text)[2..].iter().step_by(2).map(count).collect()
        },
    },
    Bug {
        name: "reading past a shorter case",
        format: CASES,
        smallest: "2\n2\n1 1\n1\n1\n",
        solve: |text, has_bug| {
            let mut array = [0; 51];
            let equal_neighbours = |values: &Vec<i64>| {
                array[..values.len()].copy_from_slice(values);
                array[..values.len() + usize::from(has_bug)].windows(2).filter(|pair| pair[0] == pair[1]).count() as i64
            };
            numbers(text)[2..].iter().step_by(2).map(equal_neighbours).collect()
        },
    },
];

/// Counts the bugs that shrink to their minimal size, and those that reach their minimal values too.
fn count_minimal(seed: u64, scale: fn(usize) -> Scale) -> (usize, usize) {
    let cost = |format: &InputFormat, text: &[u8]| {
        Cost::of(&format.schema, &format.plan, &read::valid_table(&format.schema, text).unwrap())
    };
    let (mut minimal_sizes, mut minimal_values) = (0, 0);
    for bug in &BUGS {
        let format = format(bug.format.0, bug.format.1);
        let fails = |text: &str| (bug.solve)(text, true) != (bug.solve)(text, false);
        assert!(fails(bug.smallest), "{}", bug.name);
        let inputs = (0..20_000).map(|round| format.generate(seed << 32 | round as u64, scale(round)).unwrap());
        let (found, round) = inputs.zip(1..).find(|(text, _)| fails(str::from_utf8(text).unwrap())).expect(bug.name);
        let mut oracle = oracle(fails);
        let shrunk = format.shrink(&found, &mut oracle).unwrap();
        let (reached, known) = (cost(&format, &shrunk), cost(&format, bug.smallest.as_bytes()));
        assert!(reached >= known, "{}: {shrunk:?} is smaller than the known minimum", bug.name);
        minimal_sizes += usize::from((reached.values, reached.sizes) == (known.values, known.sizes));
        minimal_values += usize::from(reached == known);
        println!(
            "{:<36} round {round:>4}, {:>5} B, {:>4} runs, {}: {:?}",
            bug.name,
            found.len(),
            oracle.runs,
            if reached == known { "least" } else { "above" },
            String::from_utf8_lossy(&shrunk)
        );
    }
    println!("seed {seed}: {minimal_sizes} of 20 at the least size, {minimal_values} at the least values too");
    (minimal_sizes, minimal_values)
}

#[test]
fn planted_bugs_shrink_to_their_minima() {
    let seeds = std::env::var("GRADER_TEST_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for (start, scale) in [("as in stress", levels::scale as fn(usize) -> Scale), ("from any size", |_| Scale::ANY)] {
        let scores: Vec<(usize, usize)> = (0..seeds).map(|seed| count_minimal(seed, scale)).collect();
        println!("{start}: {scores:?}");
        assert!(scores.iter().all(|count_minimal| *count_minimal == (20, 20)), "{start}: {scores:?}");
    }
}
