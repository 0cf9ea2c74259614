// What stands around the messages: the sidebar, the headings and the starter prompts.
import { byId, el, reconcile } from "./dom.js";
import { avatar } from "./messages.js";

export const titleOf = ({ direct, name }) => (direct ? `@${name}` : `#${name}`);

export function drawSidebar(store, go) {
  for (const [id, direct] of [
    ["channels", false],
    ["direct", true],
  ]) {
    const channels = store.channels.filter((channel) => channel.direct === direct);
    const buttons = reconcile(byId(id), channels, JSON.stringify, (channel) => channelButton(channel, go));
    buttons.forEach((button, index) => {
      const unread = store.isUnread(channels[index].id);
      button.setAttribute("aria-current", !store.atHome && channels[index].id === store.channel);
      button.classList.toggle("unread", unread);
      button.title = unread ? "Unread messages" : "";
    });
  }
  const { people, has_home } = store.workspace;
  byId("open-home").hidden = !has_home;
  byId("open-home").setAttribute("aria-current", store.atHome);
  reconcile(byId("people"), people, JSON.stringify, (person) => personSwitch(person, store, go));
  for (const radio of byId("people").querySelectorAll("input")) radio.checked = radio.value === store.person;
}

function channelButton({ id, name, direct }, go) {
  const sigil = el("span", { class: "sigil", "aria-hidden": "true" }, direct ? "@" : "#");
  const open = () => go({ channel: id, thread: null, atHome: false });
  return el("button", { type: "button", onclick: open }, sigil, name);
}

function personSwitch({ id, name, title }, store, go) {
  const radio = el("input", {
    type: "radio",
    name: "person",
    value: id,
    "aria-label": name,
    "aria-describedby": `title-${id}`,
    onchange: () => go({ person: id }),
  });
  const words = el(
    "span",
    { class: "who" },
    el("strong", {}, name),
    el("small", { id: `title-${id}` }, title),
  );
  return el("label", { title }, radio, avatar(id, store), words);
}

export function drawHeadings(store) {
  const { current, workspace } = store;
  const title = titleOf(current);
  document.title = `${store.atHome ? "Home" : title} · Handrail demo`;
  byId("note").textContent = workspace.note;
  byId("channel-name").textContent = byId("thread-place").textContent = title;
  byId("channel-topic").textContent = current.direct ? "Only you and the app see this" : current.topic;
  byId("welcome-title").textContent = current.direct
    ? `Talk to ${workspace.bot.title}`
    : `Welcome to ${title}`;
  byId("welcome-text").textContent = howToAsk(current, workspace.bot);
  byId("channel").classList.toggle("empty", !store.visible().length);
}

function howToAsk(channel, bot) {
  if (channel.direct) return "Ask in plain words, or type / for commands.";
  if (!channel.has_bot) return `${bot.title} has not been added to this channel.`;
  return `Type / for commands, or mention @${bot.name}. It answers in a thread, and shows each step as it works.`;
}

export function drawStatus({ workspace, thread }) {
  const status = workspace.statuses[thread];
  const line = status ? `${workspace.bot.title} ${status}` : "";
  if (byId("status").textContent !== line) byId("status").textContent = line;
}

export function drawStarters(store, start) {
  const starters = store.workspace.starters.filter(({ channel }) => channel === store.channel);
  reconcile(byId("starters"), starters, JSON.stringify, (starter) => {
    const { text, hint, runs } = starter;
    const attributes = { title: text, "aria-label": hint && `${hint}: ${text}`, onclick: () => start(starter) };
    return el(
      "button",
      { type: "button", class: runs && "runs", ...attributes },
      el("strong", {}, hint || text),
      hint && el("span", {}, text),
    );
  });
}
