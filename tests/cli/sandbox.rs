//! Each guard both ways: refused when it is on, and possible when it is off.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use crate::support::*;

/// Tries what its input says, and prints whether it could.
const PROBE: &str = include_str!("../fixtures/probe.c");

fn can(place: &Place, level: &str, action: &str) -> bool {
    place.write("tests/1.in", action).write("tests/1.out", "yes\n").write("probe.c", PROBE);
    let result = place.result(&format!("test probe.c --sandbox {level}"));
    assert!(
        result["verdict"] == "AC" || result["message"].as_str().unwrap().ends_with("got no"),
        "{level} {action}: {result}"
    );
    result["verdict"] == "AC"
}

#[test]
fn each_level_stops_what_the_manual_says_on_every_landlock_abi() {
    if !(has("gcc") && has_sandbox()) {
        return;
    }
    let mut place = Place::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(place.path("socket")).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let at = |name: &str| place.path(name).display().to_string();
    let never = [
        format!("create {}", at("new")),
        format!("append {}", at("victim")),
        format!("truncate {}", at("victim")),
        format!("open-truncating {}", at("victim")),
        format!("unlink {}", at("victim")),
        "append /dev/stdin".to_owned(),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("local {}", at("socket")),
        format!("signal {}", bystander.id()),
        format!("limit {}", bystander.id()),
        "signal-parent".to_owned(),
        "shared-memory".to_owned(),
        format!("read {}", at("tests/1.out")),
        format!("read {}", at("victim")),
        format!("list {}", at("tests")),
        format!("list {}", place.cache().display()),
        format!("chmod {}", at("victim")),
        "variable SECRET".to_owned(),
    ];
    let only_guard = ["fork".to_owned(), "bare-clone".to_owned(), "signal-child".to_owned()];
    let always = ["create own", "read /dev/stdin", "read /dev/urandom", "thread", "signal-self"].map(str::to_owned);
    place.set("SECRET", "1");
    for abi in [1, 2, 3, 5, 99] {
        place.set("GRADER_TEST_LANDLOCK_ABI", abi);
        // Without the sandbox, the ABI makes no difference.
        let levels: &[&str] = if abi == 1 { &["off", "guard", "strict"] } else { &["guard", "strict"] };
        for (actions, allowed_in) in
            [(&never[..], &["off"][..]), (&only_guard, &["off", "guard"]), (&always, &["off", "guard", "strict"])]
        {
            for (action, &level) in actions.iter().flat_map(|action| levels.iter().map(move |level| (action, level))) {
                place.write("victim", "precious");
                let allowed = allowed_in.contains(&level);
                assert_eq!(can(&place, level, action), allowed, "ABI {abi}, {level}: {action}");
                assert!(allowed || place.read("victim") == "precious");
            }
        }
        // Without the sandbox, that is up to the machine's settings.
        assert!(!can(&place, "strict", "watch-parent"), "ABI {abi}");
    }
    place.set("GRADER_TEST_LANDLOCK_ABI", 1).set("GRADER_TEST_SECCOMP", 1);
    assert!(!can(&place, "strict", &never[9]) && can(&place, "strict", "signal-self"), "without a listener");
    bystander.wait().unwrap();
}

#[test]
fn answers_are_kept_from_the_compiler_and_under_strict_other_sources_too() {
    if !(has("gcc") && has_sandbox()) {
        return;
    }
    let place = Place::with_sum_test();
    let printing =
        |file: &str| format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\",\n#include \"{file}\"\n); }}\n");
    std::os::unix::fs::symlink("tests/1.out", place.path("link.h")).unwrap();
    place.write("other.c", "3").write("own.h", "3");
    for file in [place.path("tests/1.out").to_str().unwrap(), "tests/1.out", "link.h", "other.c"] {
        place.write("peek.c", printing(file)).expect("test peek.c --sandbox off", "AC");
        place.expect("test peek.c", if file == "other.c" { "AC" } else { "CE" });
        place.expect("test peek.c --sandbox strict", "CE");
    }
    place.write("peek.c", printing("own.h")).expect("test peek.c --sandbox strict", "AC");
}

#[test]
fn strict_keeps_a_problem_closed_inside_a_toolchains_folder() {
    if !has_sandbox() {
        return;
    }
    let place = Place::new();
    let reads = |file: &str| format!("#!/bin/sh\nread line < {}\necho $line\n", place.path(file).display());
    place.write("tool/lib/problem/1.in", "").write("tool/lib/problem/1.out", "3\n").write("tool/lib/data", "3\n");
    place
        .write("tool/bin/own", reads("tool/lib/data"))
        .expect("test -c tool/bin/own -p tool/lib/problem --sandbox strict", "AC");
    place
        .write("tool/bin/peek", reads("tool/lib/problem/1.out"))
        .expect("test -c tool/bin/peek -p tool/lib/problem --sandbox strict", "WA");
}

#[test]
fn a_problems_own_programs_are_confined_too() {
    if !has_sandbox() {
        return;
    }
    let place = Place::new();
    let toml = "reference = 'sum'\n[[generate]]\nname = 'g'\nprogram = 'make'";
    place
        .write("problem.toml", toml)
        .write("sum", SUM_SH)
        .write("make", format!("#!/bin/sh\necho > {}\necho 1 2\n", place.path("mark").display()));
    place.run("regen", 0);
    assert!(!place.path("mark").exists());
    place.run("regen --sandbox off", 0);
    assert!(place.path("mark").exists());
}

#[test]
fn without_a_layer_guard_says_so_once_and_strict_refuses() {
    for (variable, layer) in [("GRADER_TEST_LANDLOCK_ABI", "Landlock"), ("GRADER_TEST_SECCOMP", "seccomp")] {
        let mut place = Place::with_sum_test();
        place.set(variable, 0).write("tests/2.in", "2 2").write("tests/2.out", "4").write("sum", SUM_SH);
        assert_eq!(place.run("test sum", 0).has(layer).0.matches("this kernel lacks").count(), 1);
        place.run("test sum --sandbox off", 0).lacks("lacks");
        place.run("test sum --sandbox strict", 2).has("the strict sandbox needs").lacks("AC");
        place.set("PATH", "").run("doctor", 0).has("refused on this kernel").has("sudo apt install g++");
    }
}

#[test]
fn a_terminals_settings_and_secret_memory_are_out_of_reach() {
    let Some(place) = (has("gcc") && has_sandbox()).then(Place::with_sum_test) else { return };
    // Without the filter, both calls fail in other ways: standard input is no terminal, and the flags are invalid.
    let source = "#include <errno.h>\n#include <stdio.h>\n#include <sys/ioctl.h>\n#include <termios.h>\n#include <unistd.h>\n\
                  int main(void) { struct termios t = {0}; int refused = ioctl(0, TCSETS, &t) && errno == EPERM;\n\
                  printf(\"%d\\n\", refused + 2 * (syscall(447, -1) < 0 && errno == ENOSYS)); }";
    place.write("a.c", source).expect("test a.c", "AC");
    place.expect("test a.c --sandbox off", "WA");
}

#[test]
fn strict_works_with_a_c_library_whose_clone_drops_unused_arguments() {
    let Some(mut place) = (has("gcc") && has_sandbox()).then(Place::with_sum_test) else { return };
    // As musl does, it passes the last two on only with CLONE_CHILD_SETTID.
    let library = "#define _GNU_SOURCE\n#include <dlfcn.h>\n\
                   int clone(void *run, void *stack, int flags, void *argument, void *parent, void *storage, void *child) {\n\
                   int (*real)(void *, void *, int, void *, ...) = dlsym(RTLD_NEXT, \"clone\"); int passes = flags & 0x01000000;\n\
                   return real(run, stack, flags, argument, parent, passes ? storage : 0, passes ? child : 0); }";
    place.write("clone.c", library).write("sum.c", SUM_C);
    let mut gcc = std::process::Command::new("gcc");
    Said::of(gcc.args(["-shared", "-fPIC", "-o", "clone.so", "clone.c"]).current_dir(place.path("")), 0);
    let library = place.path("clone.so");
    place.set("LD_PRELOAD", library.display()).expect("test sum.c --sandbox strict", "AC");
}

#[test]
fn a_refusal_names_the_setting_that_allows_a_folder_but_never_its_answers() {
    let Some(mut place) = (has("python3") && has_sandbox()).then(Place::with_sum_test) else { return };
    let reading = |file: &str| format!("print(open({:?}).read())", place.path(file));
    let (of_table, of_answer) = (reading("tables/three"), reading("tests/1.out"));
    place.write("tables/three", "3").write("a.py", of_table).write("b.py", of_answer);
    place.run("test a.py", 1).has("`readable`").has("--sandbox off");
    place.run("exec b.py tests/1.in", 1).has("Permission denied");
    place.run("test b.py --gradescope results.json", 1);
    Said(place.read("results.json")).has("\"score\":0");

    let setting = format!("readable = [{:?}]", place.path(""));
    place.write("grader.toml", &setting).run("test a.py", 2).has("config.toml");
    std::fs::remove_file(place.path("grader.toml")).unwrap();
    place.write("../config/grader/config.toml", setting).expect("test a.py", "AC");
    place.expect("test b.py", "RE");
    place.set("MY_TOKEN", 3).write("c.py", "import os\nprint(os.environ['MY_TOKEN'])");
    place.run("test c.py", 1).has("the sandbox hides your environment variables");
}

#[test]
fn gradescope_implies_strict() {
    let Some(place) = (has("python3") && has_sandbox()).then(Place::with_sum_test) else { return };
    place.write("a.py", "import os\nos.fork() and print(3)").expect("test a.py", "AC");
    place.expect("test a.py --gradescope results.json", "RE");
}

#[test]
fn guard_leaves_a_program_what_is_its_own() {
    let Some(mut place) = (has("python3") && has_sandbox()).then(Place::with_sum_test) else { return };
    let home = place.path("../home");
    place.set("HOME", home.display()).write("../home/.netrc", "secret");
    Said::of(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home.join("venv")), 0);
    let packages =
        std::fs::read_dir(home.join("venv/lib")).unwrap().next().unwrap().unwrap().path().join("site-packages");
    std::fs::write(packages.join("installed.py"), "ONE = 1").unwrap();
    let source = format!(
        "import installed, os, sibling, subprocess, tempfile\n\
         script = tempfile.mkdtemp() + '/script'\nopen(script, 'w').write('#!/bin/sh\\necho 1')\nos.chmod(script, 0o755)\n\
         assert os.system('cat {}') != 0\n\
         print(installed.ONE + sibling.ONE + int(subprocess.check_output([script])))\n",
        home.join(".netrc").display()
    );
    place
        .write("a.py", source)
        .write("sibling.py", "from editable import ONE")
        .write("../home/lib/editable.py", "ONE = 1");
    std::fs::write(packages.join("editable.pth"), format!("{}\n", place.path("").with_file_name("home/lib").display()))
        .unwrap();
    place.expect(&format!("test -c '{} a.py'", home.join("venv/bin/python").display()), "AC");
    place.set("PATH", format!("{}:/usr/bin:/bin", home.join("venv/bin").display())).expect("test a.py", "AC");
}

#[test]
fn a_command_gets_the_code_that_it_loads_and_never_an_answer() {
    let Some(place) = (has("python3") && has("node") && has_sandbox()).then(Place::with_sum_test) else { return };
    place
        .write("other/settings.py", "3")
        .write("a.py", format!("print(open({:?}).read())", place.path("other/settings.py")));
    place.expect("test -c 'python3 a.py'", "RE");
    place
        .write("data.json", "3")
        .write("a.js", "console.log(require('./data.json'))")
        .expect("test -c 'node a.js'", "AC");
    for level in ["guard", "strict"] {
        place.expect(&format!("test -c 'cat tests/1.out' -p tests --sandbox {level}"), "RE");
    }
}
