//! No judged program outlives its run, or the grader.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// A length of sleep that marks one test's processes.
pub fn mark(place: &Place) -> String {
    format!(
        "90.{}",
        place
            .path("")
            .to_str()
            .unwrap()
            .bytes()
            .fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
    )
}

pub fn sleepers(mark: &str) -> usize {
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
    commands.filter(|command| *command == format!("sleep\0{mark}\0").as_bytes()).count()
}

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Only Linux's own code can follow a process that leaves its group.
const ESCAPING: &str = if cfg!(native_linux) { "setsid" } else { "" };

#[test]
fn a_child_left_behind_is_gone_when_the_run_ends() {
    let place = Place::with_sum_test();
    let mark = mark(&place);
    place
        .write("leaves", format!("#!/bin/sh\n{ESCAPING} sleep {mark} &\nsleep 0.2\necho 3\n"))
        .expect("test leaves", "AC");
    assert_eq!(sleepers(&mark), 0);
}

#[test]
fn no_signal_to_the_grader_leaves_a_program_running() {
    for (sent, status) in
        [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::HUP, Some(130)), (Signal::KILL, None)]
    {
        let place = Place::with_sum_test();
        let mark = mark(&place);
        place.write("sleeps", format!("#!/bin/sh\n{ESCAPING} sleep {mark} &\nsleep {mark}\n"));
        let mut grader =
            place.command("test sleeps -t 100").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("both programs sleep", || sleepers(&mark) == 2);
        signal(&grader, sent);
        assert_eq!(grader.wait().unwrap().code(), status);
        eventually("both programs are gone", || sleepers(&mark) == 0);
    }
}

#[test]
fn nothing_one_test_writes_is_seen_by_the_next() {
    let place = Place::with_sum_test();
    let script =
        "#!/bin/sh\nls -A\nmkdir -p a/b && echo x > a/b/c && echo y > \"$TMPDIR/d\" && chmod 0 a/b a . && echo 3\n";
    place
        .write("tests/2.in", "")
        .write("tests/2.out", "3\n")
        .write("litters", script)
        .expect("test litters -j 1", "AC");
}
