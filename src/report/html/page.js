// Reading the data, and drawing what the filters leave.

const parsed = (node) => JSON.parse(node.textContent);
const shared = parsed(document.querySelector("script.shared"));
const meanings = new Map(shared.meanings);
const allRows = [...document.querySelectorAll("script.row")].map((node) => {
  const row = parsed(node);
  const peak = (resource) => row.cells.reduce((most, cell) => Math.max(most, cell[resource + 1] ?? -1), -1);
  const failures = () => parsed(node.nextElementSibling);
  return { ...row, name: row.student ?? row.submission, shared: shared.problems[row.place], peaks: [0, 1].map(peak), failures };
});
const isClass = allRows[0]?.student != null;
const [search, problemFilter, verdictFilter] = ["search", "problem", "verdict"].map((id) => document.getElementById(id));

const kindsOf = (row) =>
  [
    row.ungraded ?? row.verdict,
    row.objection && (isClass ? "not accepted" : "not as expected"),
    row.remedy != null && "needs a decision",
    row.isLate && "late",
    row.isOverridden && "overridden",
  ].filter(Boolean);
const folded = (text) => text.normalize("NFKC").toLowerCase();

function diagnostics() {
  const isGrave = shared.diagnostics.some(({ level }) => level === "error");
  const title = element("summary", {}, count(shared.diagnostics.length, "message"), " from the grader");
  return shared.diagnostics.length > 0 && element("section", {}, element("details", { open: isGrave ? "" : null }, title, shared.diagnostics.map(diagnosticLine)));
}

function totals() {
  const distinct = (key) => new Set(allRows.map(key)).size;
  const outcome = (row) => row.ungraded ?? (isClass ? "graded" : row.objection ? "not as expected" : row.verdict === "SKIP" ? "skipped" : row.hasUnknownLabel ? "with an unknown expected verdict" : "as expected");
  return [
    isClass ? count(distinct((row) => row.student), "student") : count(allRows.length, "submission"),
    count(distinct((row) => row.place), "problem"),
    ...grouped(allRows, outcome).map((rows) => `${rows.length} ${outcome(rows[0])}`),
  ].join(" · ");
}

function draw() {
  const wanted = folded(search.value.trim());
  const isShown = (row) =>
    folded(`${row.name} ${row.submission} ${row.language}`).includes(wanted) && (!verdictFilter.value || kindsOf(row).includes(verdictFilter.value));
  const rows = allRows.filter((row) => !problemFilter.value || row.problem === problemFilter.value);
  const grids = grouped(rows.filter(isShown), (row) => row.place).sort(([a], [b]) => a.place - b.place).map(grid);
  const legend = "✓ passed · a dot was not run · choose a cell or a verdict to see why · choose a heading to sort";
  const parts = [attention(rows.filter(isShown), shared.urgent), shared.class && mistakes(shared.class, rows.filter(isShown)), diagnostics(), isClass && overview(rows, isShown), element("p", { class: "faint" }, grids.length ? legend : "Nothing to show."), grids];
  document.querySelector("main").replaceChildren(element("div", {}, parts));
}

document.title = document.querySelector("h1").textContent = isClass ? "Class report" : "Judging report";
document.getElementById("totals").textContent = totals();
for (const problem of new Set(allRows.map((row) => row.problem))) problemFilter.add(new Option(problem, problem));
for (const kind of [...new Set(allRows.flatMap(kindsOf))].sort()) verdictFilter.add(new Option(kind, kind));
for (const filter of [search, problemFilter, verdictFilter]) filter.addEventListener("input", draw);
draw();
