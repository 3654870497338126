//! The map in `docs/architecture.md`, against the source.

use std::path::Path;

use crate::support::files_under;

/// Returns the top-level modules that a source names through `crate::`.
fn imports_of(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word = |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).filter(|name: &String| !name.is_empty()).collect()
}

#[test]
fn a_module_imports_only_those_below_it_on_the_map() {
    assert_eq!(imports_of("use crate::{a, b::C};\n// crate::x\nlet y = crate::d::e();"), ["a", "b", "d"]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let map = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = map.split("\n\n").find(|block| block.starts_with("| Module")).unwrap();
    let top_to_bottom: Vec<&str> = table.lines().skip(2).map(|row| row.split(['`', '/']).nth(1).unwrap()).collect();
    let row_of = |module: &str| top_to_bottom.iter().position(|name| *name == module);
    let sources = root.join("src");
    for file in files_under(&sources).into_iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let inside = file.strip_prefix(&sources).unwrap();
        let Some(module) = inside.iter().next().and_then(|it| it.to_str()).filter(|it| *it != "main.rs") else {
            continue;
        };
        assert!(row_of(module).is_some(), "{module} is not on the map");
        let text = std::fs::read_to_string(&file).unwrap();
        for import in imports_of(&text) {
            assert!(row_of(&import) >= row_of(module), "{} imports {import}, which is above it", inside.display());
        }
        let leaves_the_crate = "super::".repeat(inside.iter().count() - usize::from(inside.ends_with("mod.rs")));
        // A file's own tests are one level deeper.
        let outside_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        assert!(!outside_tests.contains(&leaves_the_crate), "write crate:: in {}", inside.display());
        assert!(module == "source" || !text.contains("tree_sitter"), "{} must ask `source`", inside.display());
    }
}
