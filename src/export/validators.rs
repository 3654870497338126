//! Writes a package's input validators and its output validator, the format's name for a checker or an interactor.
//!
//! The problem's own programs are copied unchanged. Each gets a `build` and a `run` script, as the format allows, and
//! `run` translates between the program's protocol and the format's.

use shell_words::{join, quote};

use super::sources::Sources;
use super::{Content, Export, Judge, Package, cannot_express};
use crate::base::{Result, files};
use crate::inputs::python_literal;
use crate::judge::TestData;
use crate::model::{Helper, Protocol};

const FORMAT_READER: &str = include_str!("validate.py");
const CONSTRAINT_FUNCTIONS: &str = include_str!("constraints.py");
const START_OF_THE_FUNCTIONS: &str = "# The exported file starts here.";
const WHITE_SPACE_VALIDATOR: &str = include_str!("white_space.py");
const OUTPUT_VALIDATOR: &str = include_str!("output_validator.sh");

/// A folder of programs, with the scripts that build and run them.
struct Wrapper {
    folder: String,
    build: String,
    run: String,
}

/// Returns the argument that makes the input validators check a group's constraints too.
pub fn group_argument(group: usize) -> String {
    format!("group{}", group + 1)
}

pub fn add(export: &Export<'_>, package: &mut Package) -> Result<()> {
    let problem = export.problem;
    let groups = problem.groups.iter().enumerate().filter(|_| export.is_scored());
    if let Some(declared) = &problem.input.declared {
        let of_groups =
            groups.clone().filter_map(|(index, group)| Some((group_argument(index), group.input.as_ref()?)));
        let formats = [(String::new(), declared)].into_iter().chain(of_groups);
        let formats: String = formats
            .map(|(name, it)| format!("FORMATS[{}] = {}\n", python_literal(&name), it.format.to_python()))
            .collect();
        let functions = CONSTRAINT_FUNCTIONS.split_once(START_OF_THE_FUNCTIONS).unwrap_or_default().1;
        let text =
            format!("#!/usr/bin/env python3\n{FORMAT_READER}{functions}\n\nFORMATS = {{}}\n{formats}main(FORMATS)\n");
        package.add("input_validators/input_format.py", text.replace("\r\n", "\n"));
    }
    let of_groups = groups.filter_map(|(index, group)| Some((group.validator.as_ref()?, Some(index))));
    for (number, (validator, group)) in (1..).zip(problem.input.validators.iter().map(|it| (it, None)).chain(of_groups))
    {
        let mut wrapper = Wrapper::new(format!("input_validators/validator{number}"));
        wrapper.add_program(export, package, "validator", validator)?;
        if let Some(group) = group {
            wrapper.run += &format!("[ \"$1\" = {} ] || exit 42\n", group_argument(group));
        }
        let valid: Vec<String> = problem.input.valid_statuses.iter().map(i32::to_string).collect();
        wrapper.run += &format!("validator\ncase $? in\n{}) exit 42 ;;\n*) exit 43 ;;\nesac\n", valid.join(" | "));
        wrapper.finish(package);
    }

    if export.has_output_validator() {
        let folder = if export.is_legacy() { "output_validators/validator" } else { "output_validator" };
        let mut wrapper = Wrapper::new(folder.to_owned());
        for (role, referee) in [("interactor", &problem.output.interactor), ("checker", &problem.output.checker)] {
            let protocol = match referee.as_ref().map(|referee| referee.protocol) {
                None => "none",
                Some(Protocol::Testlib) => "testlib",
                Some(Protocol::Kattis) => "kattis",
                Some(Protocol::Cms) => "cms",
                Some(Protocol::Cph) => return Err(cannot_express(problem, "CPH's checker", "pass a testlib one")),
            };
            wrapper.run += &format!("{role}_protocol={protocol}\n");
            referee.iter().try_for_each(|referee| wrapper.add_program(export, package, role, &referee.helper))?;
        }
        wrapper.run += &OUTPUT_VALIDATOR.replace("\r\n", "\n");
        wrapper.finish(package);
    }
    Ok(())
}

/// An `[input]` table overlooks stray white space, and the format's tools object to a package that does. So a validator
/// that refuses it is added, unless a test has some.
pub fn add_white_space_validator(package: &mut Package, inputs: &[&TestData]) -> Result<()> {
    for input in inputs {
        let text = input.bytes()?;
        let has = |part: &[u8]| memchr::memmem::find(&text, part).is_some();
        if !text.ends_with(b"\n") || text.ends_with(b"\n\n") || has(b" \n") || has(b"\t\n") || has(b"\r") {
            return Ok(());
        }
    }
    package.add("input_validators/white_space.py", WHITE_SPACE_VALIDATOR.replace("\r\n", "\n"));
    Ok(())
}

impl Wrapper {
    fn new(folder: String) -> Self {
        let build = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n".to_owned();
        Self { folder, build, run: "#!/bin/sh\nhere=$(dirname \"$0\")\n".to_owned() }
    }

    /// Copies a program into the folder, and gives the `run` script a function named `role` which runs it.
    fn add_program(&mut self, export: &Export<'_>, package: &mut Package, role: &str, helper: &Helper) -> Result<()> {
        let problem = export.problem;
        let refusal = || {
            let what = format!("the {role} {}", problem.name_of(&helper.program));
            cannot_express(problem, &what, "write it in C, C++, Python, Java or Rust")
        };
        let mut sources = Sources::of(export, &helper.program, &problem.run.helper_profile)?.ok_or_else(refusal)?;
        let extension = sources.extension();
        if extension != "java" {
            sources.rename_main(&format!("{role}.{extension}"));
        }
        let (main, binary) = (sources.files[0].0.clone(), format!("{role}.bin"));
        let run_binary = format!("\"$here\"/{binary}");
        let (build, run) = match extension.as_str() {
            "c" => (join(["gcc", "-O2", "-o", &binary, &main, "-lm"]), run_binary),
            "cpp" | "cc" | "cxx" | "c++" => {
                (join(["g++", "-O2", "-std=gnu++20", "-I", ".", "-o", &binary, &main]), run_binary)
            }
            "rs" => (join(["rustc", "-O", "--edition", "2021", "-o", &binary, &main]), run_binary),
            "java" => (
                join(["javac", "-encoding", "UTF-8", "-sourcepath", ".", "-d", ".", &main]),
                format!("java -Xss64m -cp \"$here\" {}", quote(&files::stem_of(sources.main_path()))),
            ),
            // Some judges have only PyPy.
            "py" | "py3" | "pypy" => {
                (String::new(), format!("\"$(command -v python3 || command -v pypy3)\" \"$here\"/{}", quote(&main)))
            }
            _ => return Err(refusal()),
        };
        self.build += &format!("{build}\n");
        self.run += &format!("{role}() {{ {run} \"$@\" {}; }}\n", join(&helper.args));
        // BAPCtools allows no subfolder here, so the checker and the interactor share the folder.
        for (name, bytes) in sources.files {
            let path = format!("{}/{name}", self.folder);
            if name.contains('/') && export.request.judge == Judge::Domjudge && role != "validator" {
                let what = format!("the {role}'s file {name}, since DOMjudge moves it out of its folder");
                return Err(cannot_express(problem, &what, "put that file beside the main one"));
            }
            if matches!(package.files.get(&path), Some(Content::Bytes(other)) if *other != bytes) {
                let what = format!("two files named {name}, for the checker and the interactor");
                return Err(cannot_express(problem, &what, "rename one of them"));
            }
            package.add(path, bytes);
        }
        Ok(())
    }

    fn finish(self, package: &mut Package) {
        for (name, script) in [("build", self.build), ("run", self.run)] {
            package.files.insert(format!("{}/{name}", self.folder), Content::Script(script));
        }
    }
}
