// The pieces that mrkdwn and rich text have in common: links, mentions, dates and emoji.
import { el } from "./dom.js";

const EMOJI = new Map(
  Object.entries({
    "+1": "👍", "-1": "👎", thumbsup: "👍", thumbsdown: "👎", eyes: "👀", fire: "🔥", lock: "🔒",
    white_check_mark: "✅", x: "❌", warning: "⚠️", no_entry: "⛔", rotating_light: "🚨", tada: "🎉",
    hourglass_flowing_sand: "⏳", information_source: "ℹ️", question: "❓", bar_chart: "📊", mag: "🔍",
    red_circle: "🔴", large_yellow_circle: "🟡", large_green_circle: "🟢", wave: "👋", rocket: "🚀",
  }),
);

export function emoji(name, unicode) {
  if (unicode) return String.fromCodePoint(...unicode.split("-").map((point) => parseInt(point, 16)));
  return EMOJI.get(name) ?? `:${name}:`;
}

export const isSafeUrl = (url) => /^(https?:\/\/|mailto:)/i.test(url);

export function link(url, label) {
  if (!isSafeUrl(url)) return label || url;
  return el("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label || url);
}

export function mention(sigil, id, store) {
  return el("span", { class: "mention" }, sigil + store.nameOf(id));
}

export function clock(date, seconds = false) {
  return date.toLocaleTimeString([], { timeStyle: seconds ? "medium" : "short" });
}

/** Fills in one of Slack's date formats, such as "{date_short} at {time}", in the reader's time zone. */
export function date(unix, format, fallback) {
  const when = new Date(unix * 1000);
  if (Number.isNaN(when.getTime())) return fallback ?? "";
  const day = (dateStyle) => when.toLocaleDateString([], { dateStyle });
  const parts = new Map(
    Object.entries({
      date: day("long"),
      date_short: day("medium"),
      date_long: day("full"),
      date_num: when.toLocaleDateString("sv"),
      time: clock(when),
      time_secs: clock(when, true),
      ago: ago(when),
    }),
  );
  for (const name of ["date", "date_short", "date_long"]) {
    parts.set(`${name}_pretty`, nearbyDay(when) ?? parts.get(name));
  }
  const known = [...format.matchAll(/\{(\w+)\}/g)].every(([, name]) => parts.has(name));
  const text = known ? format.replace(/\{(\w+)\}/g, (_, name) => parts.get(name)) : fallback;
  return el("time", { datetime: when.toISOString() }, text);
}

function nearbyDay(when) {
  const midnight = (moment) => new Date(moment).setHours(0, 0, 0, 0);
  return ["yesterday", "today", "tomorrow"][Math.round((midnight(when) - midnight(Date.now())) / 864e5) + 1];
}

function ago(when) {
  const seconds = (when - Date.now()) / 1000;
  const units = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, size] = units.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat().format(Math.round(seconds / size), unit);
}
