// A class as a whole: the spread of scores, the tests that most fail, and the grades.

const MOST_FAILED_SHOWN = 8;
const gradesState = {};

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const totalOf = (rows) => (rows.some((row) => row.score == null) ? null : sum(rows.map((row) => row.score)));

function grouped(rows, key) {
  const groups = new Map();
  for (const row of rows) groups.set(key(row), [...(groups.get(key(row)) ?? []), row]);
  return [...groups.values()];
}

function distribution(students) {
  const totals = students.map(totalOf).filter((total) => total != null).sort((a, b) => a - b);
  if (!totals.length) return element("p", { class: "faint" }, "Nobody has a whole score.");
  const most = sum(students[0].map((row) => row.maxScore));
  const median = (totals[(totals.length - 1) >> 1] + totals[totals.length >> 1]) / 2;
  const unjudged = students.length - totals.length;
  const figures = `Mean ${showScore(sum(totals) / totals.length)} · median ${showScore(median)} · of ${showScore(most)}`;
  return element("div", {}, histogram(totals, most), element("p", { class: "faint" }, figures, unjudged > 0 && ` · without ${unjudged} not judged`));
}

function mostFailed(rows) {
  const tallies = grouped(rows, (row) => row.place).flatMap((same) =>
    same[0].shared.tests.map((name, test) => {
      const verdicts = same.map((row) => row.cells[test]?.[0]).filter((verdict) => verdict && !["SKIP", "JE"].includes(verdict));
      return { problem: same[0].problem, name, ran: verdicts.length, failed: verdicts.filter((verdict) => verdict !== "AC").length };
    }),
  );
  const worst = tallies.filter(({ failed }) => failed > 0).sort((a, b) => b.failed - a.failed).slice(0, MOST_FAILED_SHOWN);
  const line = ({ problem, name, ran, failed }) =>
    element("tr", {}, element("td", {}, problem), element("td", {}, name), element("td", { class: "number WA" }, `${failed} of ${ran}`, meter(failed / ran)));
  const table = element("div", { class: "scroll" }, element("table", { id: "most-failed" }, element("tbody", {}, worst.map(line))));
  return element("div", {}, element("h3", {}, "Most failed tests, of the submissions that reached them"), worst.length ? table : "None.");
}

function gradesTable(students) {
  const columns = students[0].map(({ problem }, index) => ({
    title: problem,
    descending: true,
    key: (rows) => rows[index].score ?? -1,
    cell: ({ [index]: row }) => element("td", {}, verdictButton(row, `${row.verdict} ${showScore(row.score)}`)),
  }));
  const name = { title: "Student", key: (rows) => rows[0].name, cell: (rows) => nameCell(rows[0]) };
  const total = {
    title: "Total",
    class: "number",
    descending: true,
    key: (rows) => totalOf(rows) ?? -1,
    cell: (rows) => element("td", { class: "number" }, element("b", {}, totalOf(rows) == null ? "?" : showScore(totalOf(rows)))),
  };
  return sortableTable([name, ...columns, total], students, gradesState);
}

// A student is shown if any of their `rows` is.
function overview(rows, isShown) {
  const students = grouped(rows, (row) => row.student).filter((own) => own.some(isShown));
  const isWhole = students.every((own) => own.length === students[0].length && own.every((row, at) => row.place === students[0][at].place));
  // A shard has only some of each student's results.
  if (!students.length || !isWhole) return [];
  return [
    element("section", {}, element("h2", {}, "Overview"), element("div", { class: "columns" }, distribution(students), mostFailed(students.flat()))),
    element("section", { id: "grades" }, element("h2", {}, "Grades"), gradesTable(students)),
  ];
}
