//! This module works out what a Java source file must be called, and which class of a Java or Kotlin source to run.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// This is the file's name without `.java`. javac requires a public class to be in a file of the same name.
    pub file_stem: String,
    /// This is the name of the class that has `main`, including its package.
    pub main: String,
}

/// This pattern matches one token. Comments and literals are matched but not captured, so that their contents are
/// skipped.
const TOKEN: &str =
    r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|([^\x00-#%-/:-@\[-^`{-\x7f]+|[{}(;.])"#;

/// Returns the names, keywords, numbers, braces, opening parentheses, semicolons and dots of a source.
pub fn tokens(source: &str) -> Vec<&str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(TOKEN).expect("the pattern is valid"));
    PATTERN.captures_iter(source).filter_map(|groups| Some(groups.get(1)?.as_str())).collect()
}

/// Returns the class to run, including its package, for a source that has a `@JvmStatic fun main`. That is the object
/// or class which holds it, unless there is also a top-level `main`.
pub fn kotlin_class_with_main(source: &str, file_stem: &str) -> Option<String> {
    if !source.contains("JvmStatic") {
        return None;
    }
    let tokens = tokens(source);
    let given_name = source.lines().find_map(|line| line.trim().strip_prefix("@file:JvmName")?.split('"').nth(1));
    let (first, rest) = file_stem.split_at_checked(1)?;
    let class_of_file = given_name.map_or_else(|| format!("{}{rest}Kt", first.to_uppercase()), str::to_owned);
    let (mut depth, mut outer, mut found) = (0usize, None, None);
    for (index, window) in tokens.windows(2).enumerate() {
        match *window {
            ["{", _] => depth += 1,
            ["}", _] => depth = depth.saturating_sub(1),
            ["object" | "class", name] if depth == 0 => outer = Some(name),
            ["fun", "main"] if depth == 0 => found = Some(&*class_of_file),
            ["fun", "main"] if tokens[..index].contains(&"JvmStatic") => found = found.or(outer),
            _ => {}
        }
    }
    let package = source.lines().find_map(|line| line.strip_prefix("package ")?.split([';', '/']).next());
    Some(package.map(|package| format!("{}.", package.trim())).unwrap_or_default() + found?)
}

/// Works out a Java source's file name and main class from its declarations.
pub fn classes(source: &str) -> Classes {
    let tokens = tokens(source);
    let (mut package, mut public_class, mut main_classes) = (String::new(), None, Vec::new());
    // This has an entry for each open brace: the name of the class whose body it opens, if it opens one.
    let mut open_braces: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (index, &token) in tokens.iter().enumerate() {
        let next = |ahead: usize| tokens.get(index + ahead).copied().unwrap_or_default();
        let follows_a_dot = index > 0 && tokens[index - 1] == ".";
        match token {
            "package" if open_braces.is_empty() => {
                package = tokens[index + 1..].iter().take_while(|&&token| token != ";").chain(&["."]).copied().collect()
            }
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record"
                if !follows_a_dot && next(1).starts_with(|c: char| !"{}(;.".contains(c)) =>
            {
                declared = Some(next(1));
                if is_public && open_braces.is_empty() {
                    public_class.get_or_insert(next(1));
                }
            }
            "void" if next(1) == "main" && next(2) == "(" => {
                // The JVM calls a nested class `Outer$Inner`. A `main` inside any other kind of block is ignored.
                let enclosing_classes: Option<Vec<&str>> = open_braces.iter().copied().collect();
                main_classes.extend(enclosing_classes.map(|names| names.join("$")));
            }
            "{" => open_braces.push(declared.take()),
            "}" => drop(open_braces.pop()),
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            (declared, is_public) = (None, false);
        }
    }
    let file_stem = public_class.unwrap_or("Main").to_owned();
    let preferred = ["Main", &file_stem].into_iter().find(|name| main_classes.iter().any(|main| main == name));
    // A `main` outside any class was recorded with an empty name. Its class is named after the file.
    let first_named = main_classes.first().map(String::as_str).filter(|name| !name.is_empty());
    let main = preferred.or(first_named).unwrap_or(&file_stem);
    Classes { main: format!("{package}{main}"), file_stem }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_class_with_main_is_found() {
        for (source, file_stem, main) in [
            (
                "package week1.a; public final class Sum { public static void main(String[] a) {} }",
                "Sum",
                "week1.a.Sum",
            ),
            (
                "// public class Old {\nclass Pair { char c = '{'; String s = \"}\\\"\"; } class Solution { static public void main(String... a) {} }",
                "Main",
                "Solution",
            ),
            (
                "public class Io { Object o = Io.class; } class Main { public class Node {} public static void main(String[] a) {} }",
                "Io",
                "Main",
            ),
            (
                "/* class X { */ public class 합 { static class In { public static void main(String[] a) {} } }",
                "합",
                "합$In",
            ),
            ("void main() {}", "Main", "Main"),
        ] {
            assert_eq!(classes(source), Classes { file_stem: file_stem.to_owned(), main: main.to_owned() });
        }
    }

    proptest! {
        #![proptest_config(crate::base::fuzzing::property_config(300))]

        #[test]
        fn any_source_gives_a_plain_file_name(source in r#"(public |class |package |void main\(|[{}"'/*;.a가]|\PC){0,20}"#) {
            let stem = classes(&source).file_stem;
            prop_assert!(!stem.is_empty() && !stem.contains(['/', '.', '\0']));
        }
    }
}
