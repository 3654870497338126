//! Reads the programs of a Kattis package, each a file or a folder, and what the package adds to their sources.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, files, text};
use crate::load::formats::package::Package;
use crate::load::formats::yaml::Yaml;
use crate::model::{Language, Program};

/// The format's language codes with the grader's names, where the two differ.
const LANGUAGE_NAMES: [(&str, &str); 3] = [("python3", "python"), ("python3numpy", "python"), ("cppgmp", "cpp")];

/// Lists a folder of the package, without hidden and temporary files. The format also ignores names with unusual
/// characters, so those are left out and reported.
pub fn list_folder(package: &Package<'_>, folder: &Path) -> Vec<PathBuf> {
    let is_clutter = |path: &PathBuf| {
        let name = files::name_of(path);
        name.starts_with(['.', '#']) || name.ends_with('~') || name == "__pycache__"
    };
    let children = files::children(folder).into_iter().filter(|path| !is_clutter(path));
    let (kept, ignored): (Vec<_>, Vec<_>) = children.partition(|path| files::has_portable_name(path));
    if !ignored.is_empty() {
        let names = text::list(ignored.iter().map(|path| files::name_of(path)));
        let fault = Diagnostic::error(format!("the Kattis format ignores these, because of their names: {names}"));
        let is_a_test = |path: &PathBuf| files::extension_of(path) == "in" || path.is_dir();
        let loses_tests = folder.starts_with(&package.problem.data.folder) && ignored.iter().any(is_a_test);
        let fault = if loses_tests { fault } else { fault.into_warning() };
        let help = "use only ASCII letters, digits, `_`, `.` and `-`, and do not start with `-`";
        package.loader.diagnostics.push(fault.in_file(folder).help(help));
    }
    kept
}

pub fn may_be_a_program(file: &Path) -> bool {
    const EXTENSIONS: &str = "adb apl bash c cc cob cpp cr cs cxx c++ d dart erl ex f90 fs go hs java jl js kt lisp \
                              lua m ml nim pas php pl py py2 py3 r rb rs scala sh swift ts vb zig";
    EXTENSIONS.split(' ').any(|known| known == files::extension_of(file)) || files::starts_like_a_program(file)
}

pub fn language_name(code: &str) -> &str {
    LANGUAGE_NAMES.iter().find(|(known, _)| *known == code).map_or(code, |(_, name)| name)
}

pub fn from_path(package: &mut Package<'_>, path: PathBuf) -> Program {
    let profiles = &mut package.profiles;
    let new_language = |title: &str, compile: &[&str], run: &[&str]| {
        let [compile, run] = [compile, run].map(|words| words.iter().map(|word| word.to_string()).collect());
        Language { title: title.to_owned(), compile, run, ..Language::default() }
    };
    // A folder may bring its own `build` and `run` scripts instead of being in a known language.
    if path.join("build").is_file() || path.join("run").is_file() {
        // The scripts are started through a shell, so that one with no #! line runs too.
        let scripts = new_language(
            "build and run scripts",
            &["sh", "-c", "test ! -f build || ./build"],
            &["sh", "-c", "exec \"$0\" \"$@\"", "{dir}/run"],
        );
        return Program {
            language: Some(profiles.define_language("", "scripts", |language| *language = scripts.clone())),
            ..Program::file(path)
        };
    }
    let sources = files_under(&path).into_iter().filter(|file| path.is_file() || !Language::is_header(file));
    let is_shell = |file: &Path| ["sh", "bash"].contains(&files::extension_of(file).as_str());
    // One file decides the language: the first in a known language, or else a shell script, or else any file.
    let representative = sources
        .min_by_key(|file| (profiles.solutions.language_of(file).is_none(), !is_shell(file)))
        .unwrap_or_else(|| path.clone());
    let interpreter = files::interpreter_line(&representative);
    // The solutions' profile may give `.py` to PyPy, which is not meant for the package's other programs.
    let language = match profiles.helpers.language_of(&representative).map(|language| language.name.clone()) {
        Some(_) if representative.extension().is_some_and(|extension| extension == "C") => Some("cpp".to_owned()),
        Some(name) if name == "python" && interpreter.contains("python2") => Some(profiles.define_python2()),
        Some(name) if name == "python" && interpreter.contains("pypy") => Some("pypy".to_owned()),
        None if is_shell(&representative) => {
            let bash = Language {
                extensions: vec!["sh".to_owned(), "bash".to_owned()],
                ..new_language("Bash", &[], &["bash", "{source}"])
            };
            Some(profiles.define_language("", "bash", |language| *language = bash.clone()))
        }
        // A single file's language is inferred from the file later, so only a folder needs it recorded.
        name => name.filter(|_| path.is_dir()),
    };
    Program { language, packaging: profiles.program(representative).packaging, ..Program::file(path) }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    files::sorted_walk(path)
        .into_iter()
        .filter(|entry| entry.file_type().is_file() && !files::name_of(entry.path()).starts_with('.'))
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Reads what the package adds to sources before they are compiled: its `constants`, and the files of `include/`.
pub fn read_additions(package: &mut Package<'_>, constants: &Yaml) {
    let mut replacements = Vec::new();
    for (name, constant) in constants.entries() {
        let value = constant.text().or(constant.get("value").text());
        // A source refers to a constant as `{{name}}` or `{{name.value}}`, and to a variant as `{{name.variant}}`.
        let spellings = [(name.clone(), value.clone()), (format!("{name}.value"), value)];
        let variants = constant.entries().into_iter().map(|(variant, text)| (format!("{name}.{variant}"), text.text()));
        replacements.extend(
            spellings.into_iter().chain(variants).filter_map(|(name, value)| Some((format!("{{{{{name}}}}}"), value?))),
        );
    }
    for profile in package.profiles.both() {
        profile.additions.constants = replacements.clone();
        profile.additions.package = package.problem.folder.clone();
    }

    let folders = list_folder(package, &package.problem.folder.join("include"));
    let profile = &mut package.profiles.solutions;
    for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
        // Each folder is named after the language that it is for. `default` serves every other language.
        let code = files::name_of(&folder);
        let names = [language_name(&code)].into_iter().chain((code == "python3").then_some("pypy"));
        let languages = names.map(|name| (name != "default").then(|| name.to_owned()));
        profile.additions.included_folders.extend(languages.map(|language| (language, folder.clone())));
    }
    // The first match is used, so `default` has to come last.
    profile.additions.included_folders.sort_by_key(|(language, _)| language.is_none());
}
