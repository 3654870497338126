//! Tells code from other files, and finds the code that a program of any language may need. Where the sandbox cannot
//! open a whole folder to a program, it opens only the code there.

use std::path::{Path, PathBuf};

use crate::base::files;

const C_FAMILY: &str = "c cc cpp cxx c++ h hh hpp hxx h++ inc inl ipp tpp tcc def";
const JAVASCRIPT: &str = "js mjs cjs";
/// A running program may load files with these extensions.
const LOADED: &str = "py py3 pypy pyc js mjs cjs ts rb pl pm lua php r jl sh bash awk tcl scm rkt lisp clj ex exs \
                      class jar so dll exe node wasm";
const OTHER_SOURCES: &str = "rs go java kt kts scala cs fs vb hs ml pas d nim zig swift f90 cob m";
/// Toolchains read the files whose names end like these.
const MANIFESTS: [&str; 6] =
    ["Cargo.toml", "Cargo.lock", "go.mod", "package.json", ".runtimeconfig.json", ".deps.json"];

/// A search for code looks at no more than this many files, and keeps no more than `MAX_FOUND`.
const MAX_VISITED: usize = 20_000;
const MAX_FOUND: usize = 2000;
/// Names are looked for in this much of a file.
const BYTES_SEARCHED: usize = 256 * 1024;

fn has_extension_among(extensions: &str, file: &Path) -> bool {
    let extension = files::extension_of(file);
    extensions.split(' ').any(|known| known == extension)
}

pub fn is_a_manifest(file: &Path) -> bool {
    MANIFESTS.iter().any(|end| files::name_of(file).ends_with(end))
}

/// C++ libraries often have headers with no extension, such as `atcoder/all`.
fn is_c_code(file: &Path) -> bool {
    let starts_like_a_header = || [b"#i", b"#p", b"#d", b"//", b"/*"].iter().any(|it| files::start_of(file, 2) == *it);
    has_extension_among(C_FAMILY, file) || (file.extension().is_none() && starts_like_a_header())
}

fn is_loaded(file: &Path) -> bool {
    let may_be_a_program =
        file.extension().is_none() || files::name_of(file).contains(".so.") || file.ends_with("a.out");
    has_extension_among(LOADED, file) || is_a_manifest(file) || (may_be_a_program && files::starts_like_a_program(file))
}

/// Whether it is a source, a script, a library or a program, in any of the usual languages.
pub fn is_code(file: &Path) -> bool {
    file.is_file()
        && (is_c_code(file)
            || is_loaded(file)
            || has_extension_among(OTHER_SOURCES, file)
            || files::extension_of(file) == "a" && files::start_of(file, 7) == b"!<arch>")
}

pub fn is_in_the_language_of(main: &Path, file: &Path) -> bool {
    (main.extension().is_some() && files::extension_of(main) == files::extension_of(file))
        || (has_extension_among(C_FAMILY, main) && is_c_code(file))
        || (has_extension_among(JAVASCRIPT, main) && has_extension_among(JAVASCRIPT, file))
}

/// Lists the code in a folder, down to `depth` levels, without what is hidden or was made by a build tool.
pub fn code_under(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let is_build_output = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(files::name_of(entry.path()).starts_with('.') || is_build_output())
    };
    let entries = walkdir::WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(is_searched).flatten();
    // A link counts as what it leads to.
    let real = entries.take(MAX_VISITED).filter_map(|entry| match entry.path_is_symlink() {
        true => dunce::canonicalize(entry.path()).ok(),
        false => Some(entry.into_path()),
    });
    real.filter(|file| is_code(file)).take(MAX_FOUND)
}

/// Finds the code that a script or an executable seems to load: the code beside it whose name it mentions, the code at
/// the paths that it mentions, and whatever those load in turn.
pub fn code_loaded_by(program: &Path) -> Vec<PathBuf> {
    let (mut found, mut next) = (vec![program.to_owned()], 0);
    while let Some(file) = found.get(next).filter(|_| found.len() < MAX_FOUND).cloned() {
        let (text, folder) = (loading_lines(&file), files::parent(&file));
        let first_word = |path: &Path| files::name_of(path).split('.').next().unwrap_or_default().to_owned();
        let is_mentioned = |path: &PathBuf| {
            let word = first_word(path);
            !word.is_empty() && (word == first_word(&file) || has_word(&text, word.as_bytes()))
        };
        let mut candidates: Vec<PathBuf> = files::children(folder).into_iter().filter(is_mentioned).collect();
        // A compiled program is full of short words by chance.
        let is_text = !text.contains(&0);
        candidates.retain(|path| is_text || !path.is_dir());
        for path in str::from_utf8(&text).into_iter().filter(|_| is_text).flat_map(paths_in) {
            let path = files::absolute(&folder.join(path));
            candidates.extend(file.extension().map(|extension| path.with_extension(extension)));
            candidates.extend(Some(path).filter(|path| !path.is_dir()));
        }
        for path in candidates {
            let path_is_beside = path.is_file() && files::parent(&path) == folder;
            let inside = if path.is_dir() { code_under(&path, 4).collect() } else { vec![path] };
            let is_wanted = |other: &PathBuf| {
                let real = dunce::canonicalize(other).unwrap_or_default();
                let is_required_data =
                    has_extension_among(JAVASCRIPT, &file) && files::extension_of(&real) == "json" && path_is_beside;
                let is_loadable =
                    is_loaded(&real) || is_required_data || (is_text && is_in_the_language_of(&file, &real));
                real.is_file()
                    && is_loadable
                    && !crate::base::platform::is_system_folder(&real)
                    && !found.contains(other)
            };
            let wanted: Vec<PathBuf> = inside.into_iter().filter(is_wanted).collect();
            found.extend(wanted);
        }
        next += 1;
    }
    found
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    let is_a_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    memchr::memmem::find_iter(text, word)
        .any(|start| !is_a_letter(text[..start].last()) && !is_a_letter(text.get(start + word.len())))
}

/// Returns the part of a program that may name other code. In a language with imports, that is only some lines.
fn loading_lines(file: &Path) -> Vec<u8> {
    const WORDS: [&str; 9] = ["import", "from", "require", "load", "path", "exec", "process", "system", "spawn"];
    let text = files::start_of(file, BYTES_SEARCHED);
    if !has_extension_among("py py3 pypy js mjs cjs ts rb", file) {
        return text;
    }
    let loads = |line: &&[u8]| WORDS.iter().any(|word| memchr::memmem::find(line, word.as_bytes()).is_some());
    text.split_inclusive(|&byte| byte == b'\n').filter(loads).flatten().copied().collect()
}

/// Finds what may be absolute paths, or paths that start with `../`, in a script or in a word such as `-I/opt/lib`.
pub fn paths_in(text: &str) -> impl Iterator<Item = &Path> {
    let without_option = |word| match str::strip_prefix(word, '-') {
        Some(option) => option.trim_start_matches(char::is_alphabetic),
        None => word,
    };
    // The whole text comes first, since a path may have spaces in it.
    let words = [text].into_iter().chain(text.split(|c: char| c.is_whitespace() || ":=,;'\"()<>".contains(c)));
    words
        .map(without_option)
        .filter(|word| word.len() > 1 && word.starts_with(['/', '.']))
        .map(Path::new)
        .filter(|path| path.is_absolute() || path.starts_with(".."))
}

/// Finds the file of this name in the source's folder, or in the nearest folder above it.
pub(super) fn nearest(source: &Path, name: &str) -> Option<PathBuf> {
    source.ancestors().skip(1).map(|folder| folder.join(name)).find(|file| file.is_file())
}
