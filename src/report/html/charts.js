// The plots. Shapes differ as colours do.

const PLOT = { width: 560, height: 190, left: 48, right: 8, top: 16, bottom: 24 };
const plotFloor = PLOT.height - PLOT.bottom;
const plotSpan = PLOT.width - PLOT.left - PLOT.right;

function figure(caption, ...shapes) {
  const picture = { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": caption };
  return element("figure", {}, element("figcaption", {}, caption), shape("svg", picture, shapes));
}

const label = (x, y, anchor, text) => shape("text", { x, y, "text-anchor": anchor }, text);
const level = (y, kind) => shape("line", { class: kind, x1: PLOT.left, x2: PLOT.width - PLOT.right, y1: y, y2: y });

// Each run as a share of its own limit, since bonuses give languages different ones. `resource` is 0 or 1.
function usagePlot(tests, rows, resource) {
  const [least, most] = [-3, Math.log10(2)];
  const height = (share) => {
    const exponent = Math.min(Math.max(Math.log10(share), least), most);
    return plotFloor - ((exponent - least) / (most - least)) * (plotFloor - PLOT.top);
  };
  const step = plotSpan / tests.length;
  const marks = new Map();
  rows.forEach((row, number) => {
    const offset = 0.2 + (0.6 * (number + 0.5)) / rows.length;
    row.cells.forEach(([verdict, ...usage], test) => {
      if (!usage.length) return;
      const [x, y] = [PLOT.left + (test + offset) * step, height(usage[resource] / row.limits[resource])].map(Math.round);
      const mark = verdict === "AC" ? `M${x - 2} ${y}a2 2 0 1 0 0-.01` : `M${x - 3} ${y - 3}l6 6m0-6l-6 6`;
      marks.set(verdict, (marks.get(verdict) ?? new Set()).add(mark));
    });
  });
  const limits = [...new Set(rows.filter((row) => row.peaks[0] >= 0).map((row) => row.limits[resource]))];
  const stated = limits.sort((a, b) => a - b).map(resource ? showMemory : showTime).join(", ");
  const every = Math.ceil(tests.length / 7);
  const short = (name) => (name.length > 12 ? `…${name.slice(-11)}` : name);
  return figure(
    `${resource ? "Memory" : "CPU time"} on each test, against the limit (${stated}): ○ passed, × failed`,
    [0.001, 0.01, 0.1, 1].map((share) => [
      level(height(share), share === 1 ? "bound" : "rule"),
      label(PLOT.left - 6, height(share) + 4, "end", share === 1 ? "limit" : `${share * 100}%`),
    ]),
    tests.map((name, test) => test % every === 0 && label(PLOT.left + (test + 0.5) * step, PLOT.height - 6, "middle", short(name))),
    [...marks].map(([verdict, paths]) => shape("path", { class: `marks ${verdict}`, d: [...paths].join("") })),
  );
}

// In tenths of `most`, with full marks on their own.
function histogram(scores, most) {
  const bins = Array(11).fill(0);
  for (const score of scores) bins[most > 0 ? Math.min(Math.floor((score / most) * 10 + 1e-9), 10) : 0] += 1;
  const step = (PLOT.width - 2 * PLOT.right) / bins.length;
  const bar = (number, bin) => {
    const [x, height] = [PLOT.right + bin * step, (number / Math.max(...bins, 1)) * (plotFloor - PLOT.top)];
    return [
      shape("rect", { class: "bar", x: x + 3, y: plotFloor - Math.max(height, 1), width: step - 6, height: Math.max(height, 1) }),
      number > 0 && label(x + step / 2, plotFloor - height - 4, "middle", String(number)),
      label(x + step / 2, PLOT.height - 6, "middle", showScore((bin * most) / 10) + (bin < 10 ? "–" : "")),
    ];
  };
  return figure("Students by score", bins.map(bar));
}
