// Draws Block Kit. `view` holds the store, for names, and `press`, called with a clicked button.
import { chart } from "./charts.js";
import { el } from "./dom.js";
import { file } from "./files.js";
import { date, emoji, link, mention } from "./inline.js";
import { mrkdwn } from "./mrkdwn.js";

const STYLES = { code: "code", bold: "strong", italic: "em", strike: "s", underline: "u" };
const MARKS = { "✓": "good", "✗": "bad", "↻": "warn", "⚠": "warn", "…": "busy" };

const BLOCKS = {
  header: (block) => el("h3", {}, block.text.text),
  divider: () => el("hr"),
  section,
  context: (block, view) => block.elements.map((item) => el("span", {}, contextItem(item, view))),
  actions: (block, view) => block.elements.map((item) => control(item, block, view)),
  rich_text: richText,
  table,
  data_table: table,
  data_visualization: chart,
  shared_file: file,
};

export function drawBlock(block, view) {
  const content = BLOCKS[block.type]?.(block, view) ?? block.readable;
  return el("div", { class: `block ${block.type}` }, content);
}

function text(object, view) {
  return object.type === "mrkdwn" ? mrkdwn(object.text, view.store) : object.text;
}

function section(block, view) {
  const fields = block.fields?.map((field) => el("div", {}, text(field, view)));
  return [
    el(
      "div",
      {},
      block.text && el("div", {}, text(block.text, view)),
      fields && el("div", { class: "fields" }, fields),
    ),
    block.accessory && control(block.accessory, block, view),
  ];
}

function contextItem(item, view) {
  if (item.type !== "plain_text") return item.alt_text ?? text(item, view);
  return item.text.split(/^([✓✗↻⚠…])(?= )/m).map((part, index) => {
    return index % 2 ? el("span", { class: `mark ${MARKS[part]}` }, part) : part;
  });
}

function control(item, block, view) {
  if (item.type !== "button") return el("span", { class: "undrawn" }, item.alt_text ?? item.type);
  const attributes = {
    type: "button",
    class: `button ${item.style ?? ""}`,
    "aria-label": item.accessibility_label,
    onclick: () => view.press(item, block),
  };
  const label = item.text.text;
  if (/^\p{Extended_Pictographic}\uFE0F?$/u.test(label)) attributes.class += " pictogram";
  return el("button", attributes, label);
}

function richText(block, view) {
  const inlines = (part) => part.elements.map((item) => styled(inline(item, view.store), item.style));
  const tags = { rich_text_section: "p", rich_text_quote: "blockquote", rich_text_preformatted: "pre" };
  return block.elements.map((part) => {
    if (part.type !== "rich_text_list") return el(tags[part.type], {}, inlines(part));
    const items = part.elements.map((item) => el("li", {}, inlines(item)));
    const ordered = part.style === "ordered";
    const indent = part.indent ?? 0;
    const attributes = { start: ordered && (part.offset ?? 0) + 1, "data-level": indent % 3 };
    const list = el(ordered ? "ol" : "ul", attributes, items);
    list.style.setProperty("--indent", indent);
    return part.border ? el("blockquote", {}, list) : list;
  });
}

function inline(item, store) {
  switch (item.type) {
    case "link":
      return link(item.url, item.text);
    case "user":
      return mention("@", item.user_id, store);
    case "usergroup":
      return mention("@", item.usergroup_id, store);
    case "broadcast":
      return mention("@", item.range, store);
    case "channel":
      return mention("#", item.channel_id, store);
    case "date":
      return date(item.timestamp, item.format, item.fallback);
    case "emoji":
      return emoji(item.name, item.unicode);
    default:
      return item.text;
  }
}

function styled(node, style = {}) {
  return Object.entries(STYLES).reduce(
    (inner, [name, tag]) => (style[name] ? el(tag, {}, inner) : inner),
    node,
  );
}

function table(block, view) {
  const row = (cells, tag) => {
    const drawn = cells.map((cell, column) => {
      const settings = block.column_settings?.[column];
      const attributes = { "data-align": settings?.align, class: settings?.is_wrapped && "wrapped" };
      return el(tag, attributes, cell.type === "rich_text" ? richText(cell, view) : cell.text);
    });
    return el("tr", {}, drawn);
  };
  const [head, ...body] = block.rows;
  const drawn = el(
    "table",
    {},
    block.caption && el("caption", {}, block.caption),
    el("thead", {}, row(head, "th")),
    el(
      "tbody",
      {},
      body.map((cells) => row(cells, "td")),
    ),
  );
  return el("div", { class: "table-frame", tabindex: 0 }, drawn);
}
