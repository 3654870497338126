use crate::support::*;

const INPUT: &str = "[input]\nformat = \"\"\"\nN\nA[N]\n\"\"\"\nconstraints = [\"1 <= N <= 100\", \"1 ≤ A_i ≤ 9\"]\n";

#[test]
fn gen_prints_a_valid_input_that_its_seed_repeats() {
    let place = Place::new();
    let input = place.run("gen -p 17485 --seed 3 --where 'N == 5' --where 'M <= 3'", 0).0;
    assert!(input.starts_with("5 ") && input.lines().count() == 6, "{input}");
    assert_eq!(place.json("gen -p 17485 --seed 3 --where 'N == 5' --where 'M <= 3'", 0)["input"], input);
    place.write("a.in", input).run("validate a.in -p 17485", 0);
    place.run("gen -p 17484 --largest", 0).has("6 6\n");
    place.run("gen -p 17485 --where 'N == 1'", 2).has("nothing satisfies all of `2 <= N, M <= 1000`, `N == 1`");
}

#[test]
fn faults_have_a_line_and_a_column() {
    let place = Place::new();
    place.write("problem.toml", INPUT).write("tests/1.in", "2\n3 10\n").write("tests/1.out", "");
    place.run("validate", 1).has("tests/1.in:2:3").has("`1 ≤ A_i ≤ 9` does not hold: A = 10");
    for line_end in ["\n", "\r\n"] {
        place.write("problem.toml", INPUT.replace("A[N]", "\\\"x\\\" A[M]").replace('\n', line_end));
        place.run("list", 2).has("problem.toml:4:9").has("`M` is not read before this");
    }
    place.write("problem.toml", INPUT.replace("≤ 9", "≤ B")).run("list", 2).has("problem.toml:6:44");
    place.write("problem.toml", "[[generate]]\nname = 'a'\nwhere = 'N == 1'").run("list", 2).has("[input] table");
}

#[test]
fn tests_and_groups_come_from_where() {
    let place = Place::new();
    let entries = "[[generate]]\nname = 'few'\ncount = 2\nwhere = 'N <= 3'\nkeep = true\n[[generate]]\nname = 'many'\n";
    let groups = "[[groups]]\nname = 'small'\npoints = 30\nwhere = ['N <= 3']\n[[groups]]\nname = 'all'\npoints = 70\ntests = '*'\n";
    place
        .write("problem.toml", format!("reference = 'count'\n{INPUT}{entries}{groups}"))
        .write("count", "#!/bin/sh\nhead -n 1\n");
    place.run("regen", 0);
    assert_eq!([place.read("tests/few-1.out"), place.read("tests/many-1.out")], ["3\n", "100\n"]);
    assert_eq!(place.write("digit", "#!/bin/sh\nhead -c 1\n").result("test digit")["score"], 30);

    place.write("problem.toml", format!("reference = 'count'\n{INPUT}{entries}{groups}where = 'N < 50'"));
    place.run("run", 2).has("the input many-1 of the group all is invalid").has("(line 1, column 1)");
    place.write("problem.toml", format!("reference = 'count'\n{INPUT}{entries}{}", groups.replace("<= 3", "== 50")));
    place.run("run", 2).has("no test satisfies the `where` of the group `small`");
}

#[test]
fn explain_shows_the_table_and_a_cheapest_way() {
    let place = Place::new();
    place
        .write("moon.in", "6 4\n5 8 5 1\n3 5 8 4\n9 77 65 5\n2 1 5 2\n5 98 1 5\n4 95 67 58\n")
        .write("ddr.in", "1 2 2 4 0\n");
    place.run("explain moon.in -p 17485", 0).has("X,29,122  120,214,115  185,84,91  75,82,X").has("= 29").has("↙");
    place.run("explain ddr.in -p 2342", 0).has("step 2: (0,2)=5  (1,2)=4").has("A cheapest way takes 8");
    place.run("explain ddr.in -p 17485", 2).has("ddr.in:1:1").has("is invalid");
}
