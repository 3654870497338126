//! What a beginner's feedback says about a failure, and what it must not.

use crate::class::{ONE_PROBLEM, course};
use crate::support::*;

fn feedback(place: &Place, student: &str) -> Said {
    let said = Said(place.read(&format!("out/feedback/{student}.txt")));
    said.lacks(" --").lacks(" -v").lacks(".toml").lacks("1319").lacks("7771").lacks("tricky");
    said
}

#[test]
fn a_crash_comes_with_its_line_and_its_usual_cause_and_no_flag() {
    let Some(place) = course().filter(|_| has("gcc") && has("javac")) else { return };
    let c =
        "#include <stdio.h>\nint main() {\nint a = 0, b = 0;\nscanf(\"%d %d\", a, b);\nprintf(\"%d\\n\", a + b);\n}\n";
    let java =
        "public class Sum { public static void main(String[] words) {\nint[] all = new int[2];\nall[2] = 1;\n} }\n";
    place.write("students/ann/sum.c", c).write("students/bo/Sum.java", java);
    place.write("students/cy/sum.py", "a = int(input())\n").write("students/di/sum.py", "import numbr\n");
    place.write(
        "students/ed/sum.c",
        format!("int main() {{\n{}}}\n", "n = m + k + j;\nx++; y++; z++; w++;\n".repeat(3)),
    );
    place.write("students/fay/sum.c", "#include <conio.h>\n").write("students/gil/sum.py", "while True:\n    pass\n");
    for _ in ["judged", "taken from the journal"] {
        place.run(ONE_PROBLEM, 0);
        feedback(&place, "ann")
            .has("ann/sum.c:4:")
            .has("warning: format")
            .has("needs `&`")
            .has("ann/sum.c:4: the program crashes here");
        feedback(&place, "bo").has("bo/Sum.java:3: the program crashes here on sample").has("from 0 to n - 1");
        feedback(&place, "cy").has("cy/sum.py:1: the program crashes").has("which you must split");
        feedback(&place, "di").has("not installed here");
        feedback(&place, "ed").has("This name is not known here").has("more lines");
        feedback(&place, "fay").has("exists only on Windows");
        feedback(&place, "gil").has("each loop's condition");
    }
}

#[test]
fn the_line_of_a_crash_never_comes_from_a_hidden_test() {
    let Some(place) = course() else { return };
    let reading = "a, b = map(int, input().split())\n";
    // The first would spell out a hidden input by its line and its message.
    let spelling =
        "if b == 7771:\n    exec(compile('\\n' * (a - 1) + f'raise KeyError({b})', __file__, 'exec'))\nprint(a + b)\n";
    place.write("students/ann/sum.py", [reading, spelling].concat());
    place.write("students/bo/sum.py", [reading, "assert b > 0\nprint(a + b)\n"].concat());
    place.write("problems/sum/problem.toml", "[input]\nformat = 'a b'\nconstraints = '-9999 <= a, b <= 9999'\n");
    place.run(ONE_PROBLEM, 0);
    feedback(&place, "ann").has("RE on 1 hidden test").has("A crash usually comes from").lacks("sum.py:");
    feedback(&place, "bo").has("bo/sum.py:2: the program crashes here on another input like the tests");
    place.run("class --out out --reveal-tests", 0);
    Said(place.read("out/feedback/ann.txt")).has("ann/sum.py:1319: the program crashes here on tricky-a");
}
