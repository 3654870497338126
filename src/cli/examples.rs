//! What closes each command's help.

pub const GENERAL: &str = "\
Examples:
  grader test sol.cpp -p 17485      judge your solution on a bundled problem
  grader test sol.py -p samples/    ... or on a folder of .in and .out files
  grader stress sol.cpp -p 17485    find the smallest input that your solution gets wrong
  grader listen                     receive problems from the browser
  grader new sum                    start a problem of your own
  grader run                        judge every problem under this folder

Exit status: 0 all as expected, 1 something was not, 2 could not judge, 130 interrupted.";

pub const RUN: &str = "\
Examples:
  grader run                        every problem under this folder
  grader run problems/ddr --watch   one problem, again on each save
  grader run --report junit.xml     with a report for CI";

pub const TEST: &str = "\
Examples:
  grader test 17485.cpp             the file's name tells the problem
  grader test sol.py -p samples/    a folder of .in and .out files
  grader test --watch               the file that was saved last, again on each save
  grader test sol.cpp --sanitize    find the line of a crash
  grader test -c 'ruby sol.rb'      any command";

pub const STRESS: &str = "\
Examples:
  grader stress sol.cpp -p 17485
  grader stress sol.cpp --where 'N <= 10' --for 1m --save
  grader stress sol.cpp --against brute.py --generator gen.py";

pub const GEN: &str = "\
Examples:
  grader gen -p moon-trip-small --seed 7
  grader gen -p 17485 --where 'N == 3' --where 'M <= 5'";

pub const EXPLAIN: &str = "\
Examples:
  echo 1 2 2 4 0 | grader explain -p ddr";

pub const CLASS: &str = "\
Examples:
  grader class students --problems week3 --out grades
  grader class export.zip --problems week3 --out grades --partial-credit
  grader class students --problems week3 --out part2 --shard 2/8";

pub const MERGE: &str = "\
Examples:
  grader merge part1 part2 part3 --out grades";

pub const REGEN: &str = "\
Examples:
  grader regen problems/sum         write its expected outputs
  grader regen --check              see whether all are current";

pub const VALIDATE: &str = "\
Examples:
  grader validate -p ddr            the problem's own tests
  grader validate mine.in -p ddr";

pub const LIST: &str = "\
Examples:
  grader list ~/problems --format json";

pub const INIT: &str = "\
Examples:
  grader init mine && grader run mine";

pub const NEW: &str = "\
Examples:
  grader new sum && grader run sum
  grader new sum -l cpp";

pub const ADD: &str = "\
Examples:
  grader add                        paste an input, then its answer
  grader add --name sample-2        a sample, which is judged first
  grader add big.txt -p sum         the reference gives the answer";

pub const LISTEN: &str = "\
Examples:
  grader listen ~/contests          then click the extension's button on a problem or a contest";

pub const COMPLETIONS: &str = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions zsh > ~/.zfunc/_grader
  grader completions fish > ~/.config/fish/completions/grader.fish";
