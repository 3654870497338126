//! Builds the profiles from the merged settings, and checks each of their languages.
//!
//! A profile starts from the `[languages]` table of the settings, and may change any language there.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use toml::{Table, Value};

use crate::base::{Result, platform, text};
use crate::model::{Comparison, Language, Profile};

/// Builds one profile. The `preferred` languages come first in it, and `include` lists the folders of headers. The
/// error is a language's name and what is wrong with it.
pub fn resolve(
    name: &str,
    merged: &Table,
    preferred: &[String],
    include: &[PathBuf],
) -> Result<Arc<Profile>, (String, String)> {
    let (base, entry) = (section(merged, "languages"), section(section(merged, "profiles"), name));
    let changes = section(entry, "languages");
    if let Some(unknown) = changes.keys().find(|name| !base.contains_key(*name)) {
        let fault = format!("is not defined: add [languages.{unknown}], or use one of {}", text::list(base.keys()));
        return Err((unknown.clone(), fault));
    }
    let resolve =
        |name: &String| resolve_language(name, base, changes).map(Arc::new).map_err(|fault| (name.clone(), fault));
    // A language inherits the errors of the one that its `like` key names. Languages without `like` go first, so that
    // an error is reported for the language that has it.
    let mut names: Vec<&String> = base.keys().collect();
    names.sort_by_key(|name| base[*name].get("like").is_some());
    let mut languages = names.into_iter().map(resolve).collect::<Result<Vec<_>, _>>()?;
    languages.sort_by_key(|language| {
        (preferred.iter().position(|name| *name == language.name).unwrap_or(usize::MAX), language.name.clone())
    });
    let is_set = |key: &str| entry.get(key).and_then(Value::as_bool).unwrap_or_default();
    let comparison = Comparison {
        mode: entry.get("compare").and_then(|mode| mode.clone().try_into().ok()).unwrap_or_default(),
        ignores_case: is_set("ignore_case"),
        ignores_case_of_yes_no: is_set("ignore_case_of_yes_no"),
        ..Comparison::default()
    };
    Ok(Arc::new(Profile {
        name: name.to_owned(),
        comparison,
        runs_windows: is_set("runs_windows"),
        languages,
        include: include.to_vec(),
        additions: Default::default(),
    }))
}

/// Merges three layers: the language that the `like` key names, the language's own table, and the profile's `changes`.
fn resolve_language(name: &str, base: &Table, changes: &Table) -> Result<Language, String> {
    let own = section(base, name);
    let mut table = match own.get("like").and_then(Value::as_str) {
        Some(model) if !base.contains_key(model) => {
            return Err(format!("is like `{model}`, which is not defined: use one of {}", text::list(base.keys())));
        }
        Some(model) => section(base, model).clone(),
        None => Table::new(),
    };
    for not_inherited in ["title", "extensions", "fallback"] {
        table.remove(not_inherited);
    }
    merge(&mut table, own.clone());
    let mut changes = section(changes, name).clone();
    // The user's own flags come after the profile's, and so have the last word.
    for key in ["compile_flags", "run_flags", "gcc_flags"] {
        if let (Some(Value::Array(flags)), Some(Value::Array(own))) = (changes.get_mut(key), table.get(key)) {
            flags.extend(own.iter().cloned());
        }
    }
    merge(&mut table, changes);
    let mut language: Language = table.try_into().map_err(|error| error.message().to_owned())?;
    language.name = name.to_owned();
    if language.title.is_empty() {
        language.title = name.to_owned();
    }
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches(['*', '.']).to_lowercase();
    }
    for flags in [&mut language.compile_flags, &mut language.run_flags] {
        *flags = flags.iter().flat_map(|flag| words_of_flag(flag)).collect();
    }
    adapt_to_this_system(&mut language);
    if !language.compile.is_empty() {
        language.compile.extend_from_slice(&language.compile_flags);
    }
    if !language.run.is_empty() {
        language.run.splice(1..1, language.run_flags.clone());
    }
    check_language(&language, base)?;
    Ok(language)
}

/// Splits `-D NAME` or `--cfg NAME`, as it is written in a shell, into the two words that it is there.
fn words_of_flag(flag: &str) -> Vec<String> {
    match flag.split_once(' ') {
        Some((option, value)) if option.starts_with('-') && !option.contains(['=', '/']) => {
            vec![option.to_owned(), value.trim_start().to_owned()]
        }
        _ => vec![flag.to_owned()],
    }
}

/// Changes the commands, which are written for Linux, as this system needs.
fn adapt_to_this_system(language: &mut Language) {
    let changes = &platform::TOOLCHAIN_CHANGES;
    let owned = |flag: &&str| flag.to_string();
    for flags in [&mut language.compile, &mut language.compile_flags] {
        flags.retain(|flag| !changes.flags_removed.contains(&flag.as_str()));
    }
    if language.c_headers {
        language.compile_flags.extend(changes.c_flags_added.iter().map(owned));
        if let Some(flags) = changes.c_sanitize_flags {
            language.sanitize = flags.iter().map(owned).collect();
        }
    } else if language.compile.first().is_some_and(|tool| tool == "rustc") {
        language.compile_flags.extend(changes.rustc_flags_added.iter().map(owned));
    } else if language.run.first().is_some_and(|tool| tool == "java") {
        language.run_flags.extend(changes.java_flags_added.iter().map(owned));
    }
    if let Some((_, advice)) = changes.install_advice.iter().find(|(name, _)| *name == language.name) {
        language.install = owned(advice);
    }
}

fn check_language(language: &Language, all: &Table) -> Result<(), String> {
    if language.run.is_empty() {
        let meant = text::closest(&language.name, all.keys().map(String::as_str).filter(|name| *name != language.name));
        let or_rename = meant.map(|meant| format!(", or did you mean `{meant}`?")).unwrap_or_default();
        return Err(format!("has no command to run: add one like run = [\"ruby\", \"{{source}}\"]{or_rename}"));
    }
    // A single word with a space before a placeholder, as in `["ruby {source}"]`, is a command that was not split.
    let is_unsplit = |words: &&Vec<String>| words.len() == 1 && words[0].contains(" {");
    if let Some(line) = [&language.compile, &language.run].into_iter().find(is_unsplit) {
        return Err(format!("has the command `{}` as one word: list its words one by one", line[0]));
    }
    let mut words = language.compile.iter().chain(&language.run).chain(language.env.values());
    if let Some(unknown) = words.find_map(|word| text::unknown_placeholder(word, &Language::PLACEHOLDERS)) {
        let known = Language::PLACEHOLDERS.join(", ");
        return Err(format!("uses the unknown placeholder {{{unknown}}}: there are {known}"));
    }
    if language.stack_mib.is_some_and(|mib| !(1..=2048).contains(&mib)) {
        return Err("has a `stack_mib` out of range: it is 1 to 2048".to_owned());
    } else if let Some(unknown) = language.fallback.as_ref().filter(|name| !all.contains_key(*name)) {
        return Err(format!("has the fallback `{unknown}`, which is not defined"));
    }
    let factors = [language.time_factor, language.memory_factor];
    let factors_are_in_range = factors.iter().flatten().all(|factor| (0.01..=100.0).contains(factor));
    let extras_are_in_range =
        (0.0..=3600.0).contains(&language.extra_seconds) && (0.0..=65536.0).contains(&language.extra_mib);
    if !factors_are_in_range || !extras_are_in_range {
        return Err("has a bonus out of range: factors are 0.01 to 100, extra_seconds 0 to 3600, extra_mib 0 to 65536"
            .to_owned());
    }
    Ok(())
}

pub fn section<'a>(table: &'a Table, key: &str) -> &'a Table {
    static EMPTY: LazyLock<Table> = LazyLock::new(Table::new);
    table.get(key).and_then(Value::as_table).unwrap_or(&EMPTY)
}

/// Applies a user's file to the settings so far. The standards that it chooses for a language hold in every profile.
pub fn add_settings(merged: &mut Table, file: Table) {
    let choices = section(&file, "languages").iter().filter(|(_, language)| language.get("standards").is_some());
    for (name, _) in choices {
        for (_, profile) in merged.get_mut("profiles").and_then(Value::as_table_mut).into_iter().flatten() {
            let language = profile.get_mut("languages").and_then(|it| it.get_mut(name)?.as_table_mut());
            language.into_iter().for_each(|language| _ = language.remove("standards"));
        }
    }
    merge(merged, file);
}

/// Tables are merged key by key, and any other value replaces the old one.
fn merge(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
