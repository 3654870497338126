// Making elements. A string child always becomes a text node.

const ROWS_AT_FIRST = 50;
const naturalOrder = new Intl.Collator(undefined, { numeric: true }).compare;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const badge = (verdict, text = verdict) => element("span", { class: `badge ${verdict}` }, text);
const meter = (share) => element("span", { class: "meter", style: `--share:${Math.min(share, 1) * 100}%` });
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const showTime = (ms) => (ms < 999.5 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${+(ms / 1000).toFixed(2)} s`);
const showMemory = (kib) => `${+(kib / 1024).toFixed(1)} MiB`;

// Never rounded up to a whole number, which would look like full points.
function showScore(score) {
  const hundredths = Math.round(score * 100);
  return String((hundredths - (hundredths % 100 === 0 && hundredths - score * 100 > 1e-6)) / 100);
}

// Each column has a `title`, a `key` to sort by and a `cell` maker. `state` keeps the order while filters change.
function sortableTable(columns, rows, state) {
  const holder = element("div");
  const compare = (a, b) => (typeof a === "string" ? naturalOrder(a, b) : a - b);

  function sortBy(index) {
    state.descending = state.column === index ? !state.descending : Boolean(columns[index].descending);
    state.column = index;
    const { scrollLeft } = holder.firstChild;
    draw();
    holder.firstChild.scrollLeft = scrollLeft;
    holder.querySelectorAll("thead button")[index].focus({ preventScroll: true });
  }

  function heading(column, index) {
    const order = state.column === index ? (state.descending ? "descending" : "ascending") : null;
    const button = element("button", { click: () => sortBy(index), title: column.title }, column.title);
    return element("th", { class: column.class, scope: "col", "aria-sort": order }, button);
  }

  function draw() {
    const key = columns[state.column]?.key;
    const sorted = key ? [...rows].sort((a, b) => compare(key(a), key(b)) * (state.descending ? -1 : 1)) : rows;
    const shown = state.isWhole ? sorted : sorted.slice(0, ROWS_AT_FIRST);
    const body = element("tbody", {}, shown.map((row) => element("tr", {}, columns.map((column) => column.cell(row)))));
    const table = element("table", {}, element("thead", {}, element("tr", {}, columns.map(heading))), body);
    holder.replaceChildren(element("div", { class: "scroll" }, table));
    if (shown.length < rows.length) {
      const showAll = () => {
        state.isWhole = true;
        draw();
      };
      holder.append(element("button", { class: "action", click: showAll }, `Show all ${rows.length}`));
    }
  }

  draw();
  return holder;
}
