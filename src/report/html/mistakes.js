// What an audit has found: the accepted programs that are wrong, and the groups of programs that behave alike.

const MISTAKES_AT_FIRST = 6;

function studentButtons(names, problem, marked = []) {
  const button = (name) => {
    const row = allRows.find((row) => row.student === name && row.problem === problem);
    return element("button", { class: "student", click: () => openSubmission(row) }, name, marked.includes(name) && [" ", badge("AC")]);
  };
  return names.map(button);
}

function auditedProblem({ problem, accepted, inputs, wrong, unconfirmed, tests }) {
  const these = tests.length === 1 ? "this test" : `these ${tests.length} tests`;
  const finding = wrong.length
    ? `${count(wrong.length, "accepted program")} ${wrong.length === 1 ? "is" : "are"} wrong; ${these} would catch ${wrong.length === 1 ? "it" : "them"}.`
    : `none of ${count(accepted, "accepted program")} was shown to be wrong, with ${count(inputs, "new input")}.`;
  const test = ({ input, students, saved }) =>
    element("div", { class: "columns" }, passage(saved ? `Saved as ${saved}` : "Input", input), element("div", {}, element("h3", {}, "Catches"), studentButtons(students, problem)));
  return [
    element("p", { class: wrong.length ? "unexpected" : "" }, element("b", {}, `${problem}: `), finding),
    tests.map(test),
    unconfirmed.length > 0 && element("p", {}, "These differ from the reference only on inputs that the problem may not allow: ", studentButtons(unconfirmed, problem)),
  ];
}

function mistake({ number, problem, students, accepted, input, expected, output, verdict, message, confirmed, file, suspects }) {
  const hasOutput = ["WA", "PE", "PA"].includes(verdict);
  const passing = accepted.length > 0 && `, ${accepted.length} of them accepted`;
  const suspect = ({ line, source, reason }) => element("p", {}, element("b", {}, `${file}:${line}: `), element("code", {}, source), element("small", {}, `\n${reason}`));
  const noSuspect = suspects ? `No line of ${file} stands out.` : `To look for the line, run grader why on ${file}.`;
  return element(
    "article",
    { class: "mistake" },
    element("p", {}, element("b", {}, `Mistake ${number}`), ` · ${problem} · ${count(students.length, "student")}`, passing, " ", badge(verdict)),
    element("div", { class: "columns three" }, passage(confirmed ? "Smallest input" : "Smallest input, which the problem may not allow", input), passage("Expected", expected || "(nothing)"), passage("Got", hasOutput ? output || "(nothing)" : message)),
    suspects?.length > 0 ? suspects.map(suspect) : element("p", { class: "faint" }, noSuspect),
    element("div", {}, studentButtons(students, problem, accepted)),
  );
}

// A group is shown if one of its students' results is among `rows`.
function mistakes({ mistakes: all, audited }, rows) {
  const isShown = new Set(rows.map((row) => `${row.problem}\n${row.student}`));
  const groups = all.filter(({ problem, students }) => students.some((name) => isShown.has(`${problem}\n${name}`)));
  const problems = audited.filter(({ problem }) => rows.some((row) => row.problem === problem));
  if (!groups.length && !problems.length) return null;
  const rest = groups.slice(MISTAKES_AT_FIRST);
  const drawRest = ({ target }) => target.childElementCount === 1 && target.append(...rest.map(mistake));
  return element(
    "section",
    { id: "mistakes" },
    element("h2", {}, "Mistakes"),
    element("p", { class: "faint" }, "The programs of a group behave alike on small inputs. To comment on a group, or give it points, put its number in the overrides' column “mistake”."),
    groups.slice(0, MISTAKES_AT_FIRST).map(mistake),
    rest.length > 0 && element("details", { toggle: drawRest }, element("summary", {}, `${rest.length} more`)),
    problems.length > 0 && element("h2", { class: "later" }, "Accepted programs"),
    problems.map(auditedProblem),
  );
}
