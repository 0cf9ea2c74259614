// Draws a data_visualization block as SVG. Places across are percentages, so text keeps its size at any width.
import { el, svg } from "./dom.js";

const HEIGHT = 190;
const exact = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 }).format;
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 }).format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const brief = (value) => (Math.abs(value) < 1e5 ? rounded : compact)(value);
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 }).format;

export function chart({ title, chart: body }) {
  const drawn = body.type === "pie" ? pie(body) : plot(body);
  return el("figure", { class: "chart", "aria-label": title }, el("figcaption", {}, title), drawn);
}

function plot({ type, series, axis_config: { categories, x_label, y_label } }) {
  const lines = series.map(({ name, data }) => ({
    name,
    points: categories.map((category) => data.find(({ label }) => label === category)),
  }));
  const ticks = roundTicks(series.flatMap(({ data }) => data.map(({ value }) => value)));
  const scale = {
    x: (place) => ((place + 0.5) / categories.length) * 100,
    y: (value) => (HEIGHT * (ticks.at(-1) - value)) / (ticks.at(-1) - ticks[0]),
  };
  const rules = ticks.map((tick) => {
    const y = scale.y(tick);
    const rule = svg("line", { class: tick ? "rule" : "rule zero", x2: "100%", y1: y, y2: y });
    return [rule, svg("text", { class: "tick", x: -8, y }, brief(tick))];
  });
  const marks = lines.map((line, index) => {
    const drawn = type === "bar" ? bars(line, index, lines.length, scale) : curve(line, type, scale);
    return svg("g", { "data-series": index }, drawn);
  });
  const area = el(
    "div",
    { class: "plot" },
    svg("svg", { height: HEIGHT }, rules, marks),
    categoryLabels(categories, type),
  );
  area.style.setProperty("--digits", Math.max(...ticks.map((tick) => brief(tick).length)));
  return [
    series.length > 1 && legend(series.map(({ name }) => name)),
    y_label && el("div", { class: "axis-name" }, y_label),
    area,
    x_label && el("div", { class: "axis-name across" }, x_label),
  ];
}

/** Steps of 1, 2 or 5 times a power of ten, which take in zero and every value. */
function roundTicks(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values) || (low ? 0 : 1);
  const rough = (high - low) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

function bars({ name, points }, index, count, { x, y }) {
  const width = Math.min(70 / points.length / count, 11);
  return points.map((point, place) => {
    const middle = x(place) + (index - (count - 1) / 2) * width;
    const top = y(Math.max(0, point.value));
    const box = { x: `${middle - width * 0.46}%`, width: `${width * 0.92}%`, y: top, rx: 2 };
    const roomy = points.length * count <= 12;
    return [
      svg("rect", { ...box, height: Math.abs(y(point.value) - y(0)) }, tip(name, point)),
      roomy && svg("text", { class: "value", x: `${middle}%`, y: top - 5 }, brief(point.value)),
    ];
  });
}

function curve({ name, points }, type, { x, y }) {
  const path = points.map(({ value }, place) => `${x(place)},${y(value)}`).join(" ");
  const closed = `${x(0)},${y(0)} ${path} ${x(points.length - 1)},${y(0)}`;
  const stretched = svg(
    "svg",
    { viewBox: `0 0 100 ${HEIGHT}`, preserveAspectRatio: "none" },
    type === "area" && svg("polygon", { points: closed }),
    svg("polyline", { points: path }),
  );
  const dot = (point, place) =>
    svg("circle", { cx: `${x(place)}%`, cy: y(point.value), r: 3 }, tip(name, point));
  return [stretched, points.map(dot)];
}

/** Every bar is named, on a slant when there are many. A line needs only a few of its names. */
function categoryLabels(categories, type) {
  const widths = categories.map((label) => label.length + (label.match(/[\u1100-\uffff]/g)?.length ?? 0));
  const longest = Math.max(...widths);
  const crowding = ((longest + 2) * categories.length) / 64;
  const every = type === "bar" ? 1 : Math.ceil(crowding);
  const slanted = type === "bar" && categories.length > 8 && crowding > 1.15;
  const labels = categories.map((label, place) => el("div", {}, place % every === 0 && el("span", {}, label)));
  const row = el("div", { class: `categories ${slanted ? "slanted" : type}` }, labels);
  row.style.setProperty("--longest", longest);
  return row;
}

function pie({ segments }) {
  const total = segments.reduce((sum, { value }) => sum + value, 0);
  let before = 0;
  const arcs = segments.map((segment, index) => {
    const share = segment.value / total;
    const dashes = { "stroke-dasharray": `${Math.max(share - 0.003, 0.001)} 1`, "stroke-dashoffset": -before };
    before += share;
    return svg("circle", { "data-series": index, r: 39, pathLength: 1, ...dashes }, tip("", segment));
  });
  const names = segments.map(({ label, value }) => [
    label,
    el("small", {}, `${exact(value)} · ${percent(value / total)}`),
  ]);
  return el("div", { class: "pie" }, svg("svg", { viewBox: "-50 -50 100 100" }, arcs), legend(names));
}

function legend(names) {
  const entries = names.map((name, index) => el("span", { "data-series": index }, name));
  return el("div", { class: "legend" }, entries);
}

function tip(name, { label, value }) {
  return svg("title", {}, `${[name, label].filter(Boolean).join(", ")}: ${exact(value)}`);
}
