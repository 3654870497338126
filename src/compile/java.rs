//! What a Java source must be called, and which class of a Java or Kotlin source to run.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// The file's name without `.java`. javac requires a public class to be in a file of the same name.
    pub file_stem: String,
    /// The name of the class that has `main`, including its package.
    pub main: String,
}

/// Matches one token. Comments and literals are matched but not captured, so that their contents are skipped.
const TOKEN: &str =
    r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|([^\x00-#%-/:-@\[-^`{-\x7f]+|[{}(;.])"#;

/// The names, keywords, braces, opening brackets, semicolons and dots of a source.
pub fn tokens(source: &str) -> Vec<&str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(TOKEN).expect("the pattern is valid"));
    PATTERN.captures_iter(source).filter_map(|groups| Some(groups.get(1)?.as_str())).collect()
}

/// The object or class that holds a `@JvmStatic fun main`, with its package.
pub fn kotlin_class_with_main(source: &str) -> Option<String> {
    let tokens = if source.contains("JvmStatic") { tokens(source) } else { return None };
    let (mut depth, mut outer, mut found) = (0usize, None, None);
    for (index, window) in tokens.windows(2).enumerate() {
        match *window {
            ["{", _] => depth += 1,
            ["}", _] => depth = depth.saturating_sub(1),
            ["object" | "class", name] if depth == 0 => outer = Some(name),
            ["fun", "main"] if depth == 0 => return None,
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
    let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
    // This has an entry for each open brace: the name of the class whose body it opens, if it opens one.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (index, &token) in tokens.iter().enumerate() {
        let next = |ahead: usize| tokens.get(index + ahead).copied().unwrap_or_default();
        let follows_a_dot = index > 0 && tokens[index - 1] == ".";
        match token {
            "package" if open.is_empty() => {
                package = tokens[index + 1..].iter().take_while(|&&token| token != ";").chain(&["."]).copied().collect()
            }
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record"
                if !follows_a_dot && next(1).starts_with(|c: char| !"{}(;.".contains(c)) =>
            {
                declared = Some(next(1));
                if is_public && open.is_empty() {
                    public.get_or_insert(next(1));
                }
            }
            "void" if next(1) == "main" && next(2) == "(" => {
                mains.extend(open.iter().copied().collect::<Option<Vec<_>>>().map(|names| names.join("$")))
            }
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            (declared, is_public) = (None, false);
        }
    }
    let file_stem = public.unwrap_or("Main").to_owned();
    let preferred = ["Main", &file_stem].into_iter().find(|name| mains.iter().any(|main| main == name));
    let main = preferred.or(mains.first().map(String::as_str).filter(|name| !name.is_empty())).unwrap_or(&file_stem);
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
        #![proptest_config(crate::fuzzing::property_config(300))]

        #[test]
        fn any_source_gives_a_plain_file_name(source in r#"(public |class |package |void main\(|[{}"'/*;.a가]|\PC){0,20}"#) {
            let stem = classes(&source).file_stem;
            prop_assert!(!stem.is_empty() && !stem.contains(['/', '.', '\0']));
        }
    }
}
