//! Whatever a teacher does during a week, the final grades are those of one clean run on everything.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::class::course;
use crate::support::*;

const ROSTER: &str = "name,id\nAnn Lee,1001\nBo Yu,1002\nCy Wu,1003\nDi Ek,1004\n";
/// Each student's folder is named in one of these ways.
const SPELLINGS: [[&str; 3]; 4] = [
    ["Ann Lee", "lee_ann", "1001"],
    ["Bo Yu", "yubo", "1002"],
    ["Cy Wu", "WU, CY", "1003_cy"],
    ["Di Ek", "di-ek", "1004"],
];
const PROBLEMS: [(&str, &str); 2] = [("sum", "sum(a)"), ("two-max", "max(a)")];
const FLAGS: [&str; 4] = ["--partial-credit", "--overrides changes.csv", "--out-of 7", "--compare tokens"];

#[derive(Clone, Debug)]
enum Step {
    /// Maps a student and a problem to the kind of program. `over_the_last` saves it under the last download's name.
    Download {
        work: BTreeMap<(usize, usize), usize>,
        spelling: usize,
        over_the_last: bool,
    },
    FirstDownloadAgain,
    DeleteLastDownload,
    Flag(usize),
    Forget(usize),
    AddTest(i32, i32),
    Nothing,
}

fn step() -> impl Strategy<Value = Step> {
    let work = prop::collection::btree_map((0..SPELLINGS.len(), 0..PROBLEMS.len()), 0..3usize, 1..4);
    prop_oneof![
        5 => (work, 0..3usize, any::<bool>()).prop_map(|(work, spelling, over_the_last)| Step::Download { work, spelling, over_the_last }),
        2 => Just(Step::FirstDownloadAgain),
        1 => Just(Step::DeleteLastDownload),
        3 => (0..FLAGS.len()).prop_map(Step::Flag),
        1 => (0..FLAGS.len()).prop_map(Step::Forget),
        2 => (-9..9, -9..9).prop_map(|(a, b)| Step::AddTest(a, b)),
        1 => Just(Step::Nothing),
    ]
}

/// The program is right, wrong on negative numbers, or right only on the sample. No two days' texts are the same.
fn program(problem: usize, kind: usize, day: usize) -> String {
    let numbers = ["map(int, input().split())", "[abs(int(x)) for x in input().split()]", "[1, 2]"][kind];
    format!("a = {numbers}\nprint({})  # day {day}\n", PROBLEMS[problem].1)
}

/// Writes a zip, and notes its programs in the folder `everything`, from which the clean run is made.
fn hand_in(place: &Place, zip: &str, work: &BTreeMap<(usize, usize), usize>, spelling: usize, day: usize) {
    let mut entries = Vec::new();
    for (&(student, problem), &kind) in work {
        let (file, text) = (format!("{}.py", PROBLEMS[problem].0), program(problem, kind, day));
        place.write(&format!("everything/{}/{file}", SPELLINGS[student][0]), &text);
        entries.push((format!("{}/{file}", SPELLINGS[student][spelling]), text));
    }
    place.zip(zip, &entries.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
}

/// Each step is followed by a run. If it comes with a number, a first try is killed after that many milliseconds.
fn live_through(place: &Place, steps: Vec<(Step, Option<u64>)>) {
    place.write("roster.csv", ROSTER).write("changes.csv", "student,problem,points\nyubo,sum,42\n");
    hand_in(place, "first.zip", &BTreeMap::from([((0, 0), 1), ((0, 1), 0), ((1, 0), 2), ((2, 1), 1)]), 0, 0);
    let first = fs::read(place.path("first.zip")).unwrap();
    place.run("class first.zip --problems problems --out out --roster roster.csv", 0);
    let (mut last, mut flags) = ("first.zip".to_owned(), [""; FLAGS.len()]);
    for (day, (step, delay)) in (1..).zip(steps) {
        let words = match step {
            Step::Download { work, spelling, over_the_last } => {
                last = if over_the_last { last } else { format!("day{day}.zip") };
                hand_in(place, &last, &work, spelling, day);
                last.clone()
            }
            Step::FirstDownloadAgain => {
                place.write("first.zip", &first);
                "first.zip --problems problems".to_owned()
            }
            Step::DeleteLastDownload => {
                let _ = fs::remove_file(place.path(&last));
                String::new()
            }
            Step::Flag(flag) => {
                flags[flag] = FLAGS[flag];
                FLAGS[flag].to_owned()
            }
            Step::Forget(flag) => {
                flags[flag] = "";
                format!("--forget {}", FLAGS[flag].split(' ').next().unwrap())
            }
            Step::AddTest(a, b) => {
                // There are only two such names, so a later step edits an earlier one's test.
                let test = format!("problems/sum/tests/new-{}", day % 2);
                place
                    .write(&format!("{test}.in"), format!("{a} {b}\n"))
                    .write(&format!("{test}.out"), format!("{}\n", a + b));
                String::new()
            }
            Step::Nothing => String::new(),
        };
        let command = format!("class {words} --out out");
        if let Some(delay) = delay {
            let _killed_when_dropped = place.start(&command);
            std::thread::sleep(Duration::from_millis(delay));
        }
        place.run(&command, 0);
    }
    place.run(&format!("class everything --problems problems --out clean --roster roster.csv {}", flags.join(" ")), 0);
    for file in ["grades.csv", "import.csv"] {
        assert_eq!(place.read(&format!("out/{file}")), place.read(&format!("clean/{file}")));
    }
}

fn config() -> Config {
    let variable = |name: &str| std::env::var(name).ok().and_then(|value| value.parse::<u32>().ok()).unwrap_or(1);
    let rng_seed = RngSeed::Fixed(variable("GRADER_TEST_FUZZ_SEED").into());
    Config {
        cases: 4 * variable("GRADER_TEST_FUZZ"),
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_final_grades_are_those_of_one_clean_run(
        steps in prop::collection::vec((step(), prop::option::weighted(0.3, 0..250u64)), 5..10),
    ) {
        if let Some(place) = course() {
            live_through(&place, steps);
        }
    }
}
