//! The files of `--report`, each read as its users' programs read it.

use std::process::Command;

use serde_json::{Value, json};

use crate::class::{CLASS, MAX, SUM, course};
use crate::support::*;

const MARKUP: &str = "</script><img src=x onerror=document.title=1>]]>&";

fn setters_place() -> Place {
    let place = Place::new();
    place
        .write("p/problem.toml", "[solutions]\nright = 'AC'\nknown = 'WA'\n'=<b>wrong' = 'AC'\n")
        .write("p/tests/1.in", "1 2\n")
        .write("p/tests/1.out", "3\n");
    place
        .write("p/right", SUM_SH)
        .write("p/known", "#!/bin/sh\necho 4\n")
        .write("p/=<b>wrong", format!("#!/bin/sh\nprintf '{MARKUP}\\001\\377'\n"));
    place
}

#[test]
fn json_junit_and_csv_say_the_same() {
    let place = setters_place();
    let printed = place.json("run --report r/a.json --report r/a.xml --report r/a.CSV", 1);
    assert_eq!(serde_json::from_str::<Value>(&place.read("r/a.json")).unwrap(), printed);

    let xml = place.read("r/a.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| document.root_element().attribute(name).unwrap()),
        ["3", "1", "0"]
    );
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(
        (failure.parent().unwrap().attribute("name"), failure.attribute("type")),
        (Some("=<b>wrong"), Some("WA"))
    );
    assert!(failure.text().unwrap().contains(MARKUP));

    let rows: Vec<_> =
        csv::Reader::from_path(place.path("r/a.CSV")).unwrap().into_records().map(Result::unwrap).collect();
    assert_eq!(
        rows.iter().map(|row| [&row[2], &row[8]]).collect::<Vec<_>>(),
        [["right", "AC"], ["known", "WA"], ["'=<b>wrong", "WA"]]
    );
}

#[test]
fn a_run_that_cannot_judge_leaves_no_old_report_standing() {
    let place = setters_place();
    place.run("test p/right --report a.xml", 0);
    place.write("p/problem.toml", "time_limt = 1\n").run("test p/right --report a.xml", 2);
    Said(place.read("a.xml")).has("errors=\"1\"").has("time_limt");
    place.run("run --report a.pdf", 2).has(".html");
    place.write("p/problem.toml", "").run("test p/right --report a.xml/b.xml", 2).has("cannot write");
}

/// Opens a report in Chromium, with `steps` run after its own script. Gives what they pass to `note`.
fn in_browser(place: &Place, report: &str, steps: &str) -> Value {
    let helpers =
        "const notes = [], note = (value) => notes.push(value), all = (query) => [...document.querySelectorAll(query)];
        const texts = (query) => all(query).map((node) => node.textContent);
        const choose = (id, value) => { all(id)[0].value = value; all(id)[0].dispatchEvent(new Event('input')); };";
    let finish =
        "document.documentElement.textContent = encodeURIComponent(JSON.stringify(notes)).replaceAll('%', '=');";
    place.write(
        "steps.html",
        format!(
            "{}<script>{helpers} try {{ {steps} }} catch (error) {{ note(error.stack); }} {finish}</script>",
            place.read(report)
        ),
    );
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--dump-dom",
    ]);
    let output = chromium
        .arg(format!("--user-data-dir={}", place.path("profile").display()))
        .arg(place.path("steps.html"))
        .output()
        .unwrap();
    let page = String::from_utf8(output.stdout).unwrap();
    let encoded = page.split("</html>").next().unwrap().rsplit('>').next().unwrap();
    let bytes = encoded
        .split('=')
        .skip(1)
        .flat_map(|part| [u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()));
    serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap()
}

#[test]
fn the_page_shows_verdicts_and_diffs_and_keeps_text_as_text() {
    if !has("chromium") {
        return;
    }
    let place = setters_place();
    place.run("run --report a.html", 1);
    let steps = "note(texts('tbody th')); note(texts('td.cell')); note(all('svg .bound').length); note(all('svg .marks.WA').length);
        choose('#verdict', 'not as expected'); note(texts('tbody th'));
        all('td.cell')[0].click(); note(all('dialog')[0].open); note(texts('dialog mark')); note(all('img, tbody b').length); note(document.title);";
    let shown = format!("{MARKUP}\\x01\\xff");
    let expected = json!([
        ["right", "known", "=<b>wrong"],
        ["✓", "WA", "WA"],
        2,
        2,
        ["=<b>wrong"],
        true,
        ["3", shown],
        0,
        "Judging report"
    ]);
    assert_eq!(in_browser(&place, "a.html", steps), expected);
}

#[test]
fn a_class_page_sorts_filters_and_sums_up() {
    let Some(place) = course().filter(|_| has("chromium")) else { return };
    place.write("students/<i>ann/sum.py", MAX).write("students/bo/sum.py", MAX).write("students/bo/two-max.py", MAX);
    place.write("students/김/sum.py", SUM).write("students/김/two-max.py", MAX);
    (0..60).for_each(|number| _ = place.write(&format!("students/x{number}/.keep"), ""));
    place.run(CLASS, 0);
    let steps = "note(texts('#grades tbody th').length); all('#grades .action')[0].click(); note(texts('#grades tbody th').length);
        note(texts('svg')[0]); note(texts('#most-failed td'));
        all('#grades thead button').at(-1).click(); note(texts('#grades tbody th').slice(0, 3));
        choose('#search', 'ANN'); note(texts('#grades tbody td'));
        choose('#search', ''); choose('#problem', 'sum'); choose('#verdict', 'WA'); note(texts('.problem tbody th'));";
    let expected = json!([
        50,
        63,
        "610–20–40–60–80–1100–120–140–160–180–1200",
        ["sum", "sample", "2 of 3"],
        ["김", "bo", "<i>ann"],
        ["WA 0", "missing", "0"],
        ["<i>ann", "bo"]
    ]);
    assert_eq!(in_browser(&place, "out/report.html", steps), expected);
}

#[test]
fn a_class_page_leads_with_the_largest_mistake_and_keeps_its_texts_as_text() {
    let Some(place) = crate::mistakes::class_with_weak_tests().filter(|_| has("chromium")) else { return };
    place.write("students/<i>hal/big.py", "input()\nprint('<img src=x>')\n");
    place.run("class students --problems big --out out --audit", 0);
    let steps =
        "note(all('main section')[0].id); note(texts('.mistake > p:first-child')[0]); note(all('img, i').length);
        choose('#search', 'hal'); note(texts('.mistake pre')[2]);
        all('.mistake .student')[0].click(); note(texts('dialog h2')[0].slice(0, 13));";
    let expected = json!(["mistakes", "Mistake 1 · big · 3 students WA", 0, "<img src=x>\n", "<i>hal on big"]);
    assert_eq!(in_browser(&place, "out/report.html", steps), expected);
}
