// What the teacher has to act on. It comes first on the page.

const DECISIONS_AT_FIRST = 8;

const diagnosticLine = ({ level, file, message, help }) =>
  element("p", {}, badge(level), " ", file && element("b", {}, `${file}: `), message, help && element("small", {}, ` ${help}`));

// `rows` are one student's results that are open for the same reason.
function decision(rows) {
  const [{ name, remedy, failures }] = rows;
  const reason = failures().message.split("\n")[0];
  const problems = rows.map((row) => row.problem).join(", ");
  return element("li", {}, element("b", {}, name), ` · ${problems} · ${reason}`, remedy && element("p", { class: "faint" }, `To do: ${remedy}.`));
}

function attention(rows, warnings) {
  const open = grouped(rows.filter((row) => row.remedy != null), (row) => `${row.name}\n${row.failures().message}`);
  if (!open.length && !warnings.length) return null;
  const students = new Set(open.map(([row]) => row.name)).size;
  const list = (groups) => element("ul", {}, groups.map(decision));
  const rest = open.slice(DECISIONS_AT_FIRST);
  return element(
    "section",
    { id: "attention" },
    element("h2", {}, "Before you hand out the grades"),
    warnings.map(diagnosticLine),
    open.length > 0 && element("h3", {}, `Your decision is needed for ${count(students, "student")}. Until then, they get no grade in import.csv.`),
    list(open.slice(0, DECISIONS_AT_FIRST)),
    rest.length > 0 && element("details", {}, element("summary", {}, `${rest.length} more`), list(rest)),
  );
}
