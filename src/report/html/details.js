// What opens on a click: one test of a submission, or the submission as a whole.

const dialog = document.querySelector("dialog");
dialog.addEventListener("click", (event) => {
  const box = dialog.getBoundingClientRect();
  const isInside = event.x >= box.left && event.x <= box.right && event.y >= box.top && event.y <= box.bottom;
  if (event.target === dialog && !isInside) dialog.close();
});

function listing({ name, text, whole }) {
  const line = (text, index) => [element("span", { class: "faint gutter" }, `${String(index + 1).padStart(3)} │ `), text, "\n"];
  return passage(whole ? name : `${name} (only its start)`, text.split("\n").map(line));
}

function openDialog(row, ...parts) {
  const sources = row.failures().sources.map(listing);
  const close = element("button", { class: "action", click: () => dialog.close() }, "Close");
  const about = [row.student && row.submission, row.language].filter(Boolean).join(" · ");
  const title = element("h2", { id: "details-title" }, `${row.name} on ${row.problem} `, element("small", {}, about));
  dialog.replaceChildren();
  const besideSources = element("div", { class: "columns" }, element("div", {}, parts), element("div", { class: "sources" }, sources));
  filled(dialog, { class: sources.length ? "wide" : "" }, [close, title, sources.length ? besideSources : parts]);
  if (!dialog.open) dialog.showModal();
}

const passage = (title, ...text) => element("div", {}, element("h3", {}, title), element("pre", {}, text));
const excerpt = (title, { text, size, whole }) =>
  whole ? passage(title, text || "(empty)") : passage(`${title} (the start of ${size.toLocaleString("en")} bytes)`, text, "…");

// The lines of `own`, with what differs from the same line of `other` marked.
function side(title, own, other, showsSpaces, hue) {
  const line = (text, index) => {
    const number = own.first_line + index;
    const [a, b] = [text, other.lines[showsSpaces ? index : number - other.first_line] ?? ""].map((line) =>
      showsSpaces ? [...line.replaceAll(" ", "·")] : line.trimEnd().split(/( +)/),
    );
    const start = a.findIndex((part, at) => part !== b[at]);
    let end = a.length;
    while (start >= 0 && end > start + 1 && a[end - 1] === b[end - 1 + b.length - a.length]) end -= 1;
    const [before, changed, after] = (start < 0 ? [a, [], []] : [a.slice(0, start), a.slice(start, end), a.slice(end)]).map((parts) => parts.join(""));
    const gutter = element("span", { class: "faint" }, `${String(number).padStart(3)} │ `);
    return [gutter, before, changed && element("mark", { class: hue }, changed), after, "\n"];
  };
  return passage(title, own.lines.length ? own.lines.map(line) : "(nothing)");
}

function difference([expected, output, isLayout]) {
  const sides = [side("Expected", expected, output, isLayout, "AC"), side("Got", output, expected, isLayout, "WA")];
  return element("div", { class: "columns" }, sides);
}

function testParts(row, test) {
  const [verdict, cpu, memory] = row.cells[test];
  const failure = row.failures().tests[test] ?? {};
  const input = "input" in failure && (failure.input ?? row.shared.inputs[test]);
  const usage = cpu != null && ` · ${showTime(cpu)} of ${showTime(row.limits[0])} · ${showMemory(memory)} of ${showMemory(row.limits[1])}`;
  const said = failure.dialogue?.map(({ by_submission, line }) => `${by_submission ? "program" : "judge  "} │ ${line}\n`);
  return [
    element("p", {}, badge(verdict), ` ${meanings.get(verdict)} on `, element("b", {}, row.shared.tests[test]), usage),
    failure.message && element("p", {}, failure.message),
    failure.hint && element("p", {}, `Hint: ${failure.hint}`),
    failure.difference && difference(failure.difference),
    failure.output && excerpt("Output", failure.output),
    said?.length > 0 && passage("The end of the dialogue", said),
    failure.stderr && passage("Standard error", failure.stderr),
    input && excerpt("Input", input),
  ];
}

const openTest = (row, test) => openDialog(row, testParts(row, test));

function openSubmission(row) {
  const { message, hint, advice } = row.failures();
  const failed = row.cells.findIndex(([verdict]) => verdict !== "AC" && verdict !== "SKIP");
  const points = (score, most) => `${showScore(score)} of ${showScore(most)} points`;
  openDialog(
    row,
    element("p", {}, badge(row.verdict), ` ${row.ungraded ?? meanings.get(row.verdict)}`, row.score != null && ` · ${points(row.score, row.maxScore)}`),
    row.remarks.map((remark) => element("p", { class: "remark" }, remark)),
    row.remedy && element("p", { class: "remark" }, `To do: ${row.remedy}.`),
    row.student == null && row.objection && element("p", { class: "unexpected" }, row.objection),
    row.groups.map((group) => element("p", {}, badge(group.verdict), ` ${group.name}: ${points(group.score, group.max_score)}`)),
    failed >= 0 ? [element("h3", {}, "The first failure"), testParts(row, failed)] : message && element("pre", {}, message),
    hint && element("p", {}, `Hint: ${hint}`),
    advice.length > 0 && element("h3", {}, "What the feedback says"),
    advice.map(({ finding, usual_cause }) => element("p", {}, finding && element("b", {}, `${finding}\n`), usual_cause)),
  );
}

function verdictButton(row, text = row.verdict) {
  const kind = row.verdict !== "JE" && row.remedy != null ? "warning" : row.score == null ? "JE" : row.verdict;
  const shown = row.hasPointsByHand ? badge("by-hand", `by hand ${showScore(row.score)}`) : badge(kind, row.ungraded ?? text);
  const notes = [row.isLate && "late", row.isOverridden && !row.hasPointsByHand && "overridden"].filter(Boolean);
  return element("button", { click: () => openSubmission(row) }, shown, notes.map((note) => element("small", {}, ` ${note}`)));
}
