//! `stress` tries hard shapes, `gen` and `[[generate]]` make them on request, and a timeout comes with its growth.

use crate::support::*;

const LIST: &str = "[input]\nformat = \"N\\nA[N]\"\nconstraints = ['1 <= N <= 20', '1 <= A <= 10^9']\n";

fn with_script(body: &str) -> Place {
    let place = Place::new();
    place.write("problem.toml", LIST).write("sol", format!("#!/bin/sh\nread n\nread a\n{body}\n"));
    place
}

#[test]
fn a_hard_shape_is_found_and_both_commands_make_its_input_again() {
    // Only the numbers from 1 to 20 in order make this crash.
    let place = with_script("test \"$a\" != \"$(seq -s ' ' 20)\"");
    place.run("stress sol --seed 1 --rounds 200 --shape none", 0);
    let result = place.json("stress sol --seed 1 --for 200s", 1);
    let (shape, seed) = (result["found_with"]["shape"].as_str().unwrap(), &result["found_with"]["seed"]);
    let original = &result["counterexample"]["original"];
    assert_eq!(&place.json(&format!("gen --seed {seed} --shape {shape}"), 0)["input"], original);
    let again = format!("stress sol --seed {seed} --shape {shape}");
    assert_eq!(place.json(&again, 1)["rounds"], 1);
    place.run(&again, 1).has(&format!("with the shape {shape}")).has(&format!("--seed {seed} --shape"));
}

#[test]
fn a_search_without_shapes_is_rerun_without_them() {
    let place = with_script("test $n != 17");
    place.run("stress sol --seed 5 --shape none --for 200s", 1).has("--seed 5 --shape none");
}

#[test]
fn a_clean_search_names_its_costliest_shape_and_warns_of_one_answer() {
    let place = with_script("echo NO");
    let result = place.json("stress sol --seed 1 --rounds 60 --shape uniform,max-size=9", 0);
    assert!(
        result["slowest"]["made_with"]["shape"] == "uniform,max-size=9" && result["shaped_rounds"] == 60,
        "{result}"
    );
    assert!(result["usual_answer"]["line"] == "NO" && result["near_limit"] == false, "{result}");
    place.run("stress sol --seed 1 --rounds 60", 0).has("The answer was `NO` in 100%");
    with_script("echo $a").run("stress sol --seed 1 --rounds 60", 0).lacks("The answer was");
    // A shape with one input ends the search early.
    assert_eq!(place.json("stress sol --shape max --for 200s -j 1", 0)["rounds"], 1);
}

#[test]
fn a_timeout_is_measured_at_smaller_sizes() {
    if !has("python3") {
        return;
    }
    let place = Place::new();
    place.write("problem.toml", format!("time_limit = 1\nbonuses = false\n{}", LIST.replace("20", "100000")));
    // The program spins for a set CPU time, so its growth does not depend on the machine.
    let program = "import time\nend = time.process_time() + min(5, int(input()) ** 2 / 1e8)\nwhile time.process_time() < end: pass\n";
    place.write("slow.py", program);
    // Python's start takes a varying time, which on a busy machine may spoil one fit.
    let mut growths = (0..4).map(|_| place.json("stress slow.py --seed 1 --shape largest", 1)["growth"].take());
    let growth = growths.find(|growth| !growth["fit"].is_null()).expect("the times fit a power");
    assert!(growth["variable"] == "N" && growth["fit"]["predicted_size"] == 100_000, "{growth}");
    assert!((1.5..2.5).contains(&growth["fit"]["exponent"].as_f64().unwrap()), "{growth}");
}

#[test]
fn generated_tests_can_have_a_shape() {
    let place = with_script("echo $a");
    let entry =
        |shape: &str| format!("reference = 'sol'\n{LIST}[[generate]]\nname = 'hard'\nkeep = true\nshape = '{shape}'\n");
    place.write("problem.toml", entry("N=3,A=index")).run("regen", 0);
    assert_eq!(place.read("tests/hard-1.in"), "3\n1 2 3\n");
    place.write("problem.toml", entry("B=max")).run("regen", 2).has("no variable `B`").has("problem.toml:8");
}

#[test]
fn a_shape_needs_a_format_that_it_suits() {
    let place = with_script("echo 1");
    place.run("gen --shape A=path", 2).has("`A` cannot be `path`");
    place.run("stress sol --shape risng", 2).has("did you mean `rising`");
    place.write("problem.toml", "[[generate]]\nname = 'a'\nprogram = 'sol'\n");
    place.run("gen --shape max", 2).has("no input format");
    place.run("stress sol --shape max", 2).has("no input format");
}
