//! Writes `problem.yaml`, and the files in which DOMjudge and others keep a legacy package's time limit.

use serde_json::{Value, json};

use super::scoring::{AnswerFacts, comparison_flags};
use super::time_limit::TimeFactors;
use super::{Export, Judge, Package, cannot_express};
use crate::base::files::Key;
use crate::base::{Result, Size, text};
use crate::model::About;

pub const FILE_NAME: &str = "problem.yaml";
/// Judges allow about this much output unless the package asks for more.
const USUAL_OUTPUT_LIMIT: Size = Size::mib(8);
const LICENSES: [&str; 7] = ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];

/// `titles` holds the title in each language that has a statement.
pub fn add(
    export: &Export<'_>,
    package: &mut Package,
    titles: &[(String, String)],
    factors: TimeFactors,
    answers: &AnswerFacts,
) -> Result<()> {
    let (about, limits) = (&export.problem.about, export.problem.run.limits);
    let mut metadata = match export.is_legacy() {
        true => legacy_metadata(export, &titles[0].1, factors, answers),
        false => current_metadata(export, titles, factors),
    };
    let mebibytes = |size: Size| size.0.div_ceil(Size::mib(1).0);
    let needed_output = Some(Size(2 * answers.largest.0)).filter(|needed| *needed > USUAL_OUTPUT_LIMIT);
    metadata["limits"]["memory"] = mebibytes(limits.memory).into();
    metadata["limits"]["output"] = limits.output.or(needed_output).map(mebibytes).into();
    metadata["uuid"] = uuid_of(export).into();
    metadata["license"] = license_of(export)?.into();
    metadata["rights_owner"] = about.rights_owner.as_str().into();
    remove_empty_values(&mut metadata);
    package.add_yaml(FILE_NAME, &metadata)?;

    let seconds = limits.time.as_secs_f64();
    if export.is_legacy() {
        package.add(".timelimit", format!("{seconds}\n"));
    }
    if export.request.judge == Judge::Domjudge {
        package.add("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
    }
    Ok(())
}

fn legacy_metadata(export: &Export<'_>, title: &str, factors: TimeFactors, answers: &AnswerFacts) -> Value {
    let (about, has_validator) = (&export.problem.about, export.has_output_validator());
    let is_interactive = export.problem.output.interactor.is_some();
    let validation = [(true, "custom"), (is_interactive, " interactive"), (export.is_scored(), " score")];
    let validation: String = validation.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
    let keywords: Vec<String> = about.tags.iter().map(|tag| tag.replace(' ', "-")).collect();
    json!({
        "name": title,
        "type": kind_of(export),
        "validation": has_validator.then_some(validation),
        "validator_flags": (!has_validator).then(|| comparison_flags(export, answers).join(" ")),
        "keywords": keywords.join(" "),
        "author": about.authors.join(", "),
        "source": source_of(about),
        "source_url": about.url,
        "limits": { "time_multiplier": factors.accepted_to_limit, "time_safety_margin": factors.limit_to_too_slow },
    })
}

fn current_metadata(export: &Export<'_>, titles: &[(String, String)], factors: TimeFactors) -> Value {
    let (about, seconds) = (&export.problem.about, export.problem.run.limits.time.as_secs_f64());
    let is_interactive = export.problem.output.interactor.is_some();
    json!({
        "problem_format_version": "2025-09",
        "name": Value::from_iter(titles.iter().cloned()),
        "type": if is_interactive { json!([kind_of(export), "interactive"]) } else { json!(kind_of(export)) },
        "keywords": about.tags,
        "credits": { "authors": about.authors },
        "source": { "name": source_of(about), "url": about.url },
        "limits": {
            "time_limit": seconds,
            "time_resolution": (seconds.fract() != 0.0).then_some(seconds),
            "time_multipliers": {
                "ac_to_time_limit": factors.accepted_to_limit,
                "time_limit_to_tle": factors.limit_to_too_slow,
            },
        },
    })
}

fn kind_of(export: &Export<'_>) -> &'static str {
    if export.is_scored() { "scoring" } else { "pass-fail" }
}

/// The format has no URL without a name for it.
fn source_of(about: &About) -> &str {
    if about.source.is_empty() { &about.url } else { &about.source }
}

/// Returns the format's name for the licence, which may be written as in `CC-BY-SA 4.0`.
fn license_of(export: &Export<'_>) -> Result<&'static str> {
    let (problem, about) = (export.problem, &export.problem.about);
    let letters = |name: &str| text::fold(name).matches(char::is_alphabetic).collect::<String>();
    if about.license.is_empty() {
        return Ok("");
    }
    let license = LICENSES.into_iter().find(|known| letters(known) == letters(&about.license)).ok_or_else(|| {
        let help = format!("use one of {}", text::list(LICENSES));
        cannot_express(problem, &format!("the licence `{}`", about.license), &help)
    })?;
    let has_an_owner = !(about.rights_owner.is_empty() && about.authors.is_empty() && source_of(about).is_empty());
    match license {
        "public domain" if !about.rights_owner.is_empty() => {
            Err(cannot_express(problem, "an owner of what is in the public domain", "remove `rights_owner`"))
        }
        "public domain" | "unknown" => Ok(license),
        _ if has_an_owner => Ok(license),
        _ => Err(cannot_express(problem, "a licence with no owner", "set `authors`, `source` or `rights_owner`")),
    }
}

fn remove_empty_values(value: &mut Value) {
    let Value::Object(map) = value else { return };
    map.values_mut().for_each(remove_empty_values);
    map.retain(|_, value| ![Value::Null, json!(""), json!([]), json!({})].contains(value));
}

/// A judge recognises a problem's later exports by this, so it depends only on the problem's names.
fn uuid_of(export: &Export<'_>) -> String {
    let (id, about) = (&export.problem.id, &export.problem.about);
    let hex = Key::new("package uuid").add(id).add(&about.title).add(&about.url).finish().to_string();
    // The two 8s mark it as a UUID of version 8, whose other digits may be chosen freely.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
