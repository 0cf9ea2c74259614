// Slack's own markup, which is not Markdown: *bold*, _italic_, ~strike~, `code` and <tokens>.
import { el } from "./dom.js";
import { date, emoji, link, mention } from "./inline.js";

const TOKEN = "<(?<token>[^<>\\n]+)>";
const WORD = "[\\p{L}\\p{N}]";
const INLINE = new RegExp(
  [
    "`(?<code>[^`\\n]+)`",
    TOKEN,
    `(?<!${WORD})(?<mark>[*_~])(?!\\s|\\k<mark>)(?<styled>(?:<[^<>\\n]+>|[^<\\n])+?)(?<!\\s)\\k<mark>(?!${WORD})`,
    `(?<!${WORD}):(?<emoji>[a-z0-9_+-]+):`,
  ].join("|"),
  "gu",
);
const IN_CODE = new RegExp(TOKEN, "gu");
const STYLES = { "*": "strong", _: "em", "~": "s" };

const decode = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export function mrkdwn(text, store) {
  return text.split(/\n?```\n?([\s\S]+?)\n?```\n?/).map((part, index) => {
    return index % 2 ? el("pre", {}, scan(part, IN_CODE, store)) : prose(part, store);
  });
}

function prose(text, store) {
  return text.split(/((?:^(?:>|&gt;).*\n?)+)/m).map((part, index) => {
    if (index % 2 === 0) return scan(part, INLINE, store);
    return el("blockquote", {}, scan(part.replace(/^(>|&gt;) ?/gm, "").trimEnd(), INLINE, store));
  });
}

function scan(text, pattern, store) {
  const nodes = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    nodes.push(decode(text.slice(position, match.index)), piece(match.groups, store));
    position = match.index + match[0].length;
  }
  return [...nodes, decode(text.slice(position))];
}

function piece(found, store) {
  if (found.code) return el("code", {}, scan(found.code, IN_CODE, store));
  if (found.styled) return el(STYLES[found.mark], {}, scan(found.styled, INLINE, store));
  return found.emoji ? emoji(found.emoji) : token(found.token, store);
}

function token(inside, store) {
  const [target, ...rest] = decode(inside).split("|");
  const label = rest.join("|");
  const [head, argument, format] = target.split("^");
  if (head === "!date" && format) return date(Number(argument), format, label);
  if (head === "!subteam") return mention("@", argument, store);
  if (/^!(here|channel|everyone)$/.test(target)) return mention("@", target.slice(1), store);
  if (/^[@#]/.test(target)) return mention(target[0], target.slice(1), store);
  return /^[a-z][\w+.-]*:\S/i.test(target) ? link(target, label) : `<${decode(inside)}>`;
}
