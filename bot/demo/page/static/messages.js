import { drawBlock } from "./blocks.js";
import { el, reconcile } from "./dom.js";
import { clock } from "./inline.js";

export function avatar(user, store) {
  const { bot, people } = store.workspace;
  if (user === bot.id) return el("img", { class: "avatar", src: "/static/logo.svg", alt: "" });
  const index = people.findIndex(({ id }) => id === user);
  const words = people[index]?.name.match(/\p{L}+|\p{N}/gu) ?? ["!"];
  const initials = words
    .slice(0, 2)
    .map(([first]) => first.toUpperCase())
    .join("");
  const attributes = { "data-tint": index % 4, "data-initials": initials, "aria-hidden": "true" };
  return el("span", { class: "avatar", ...attributes });
}

/** A list of messages. An edit redraws only the blocks that changed. */
export class MessageList {
  constructor(log, store, { press, openThread }) {
    Object.assign(this, { log, store, press, openThread });
  }

  showChannel() {
    const all = this.store.visible();
    const replies = Map.groupBy(
      all.filter(({ only_for }) => !only_for),
      ({ thread_ts }) => thread_ts,
    );
    const roots = all.filter(({ thread_ts }) => !thread_ts);
    this.#show(roots).forEach((article, index) => {
      const root = roots[index];
      article.classList.toggle("open", root.ts === this.store.thread);
      if (!root.only_for) this.#drawThreadLink(article, root, replies.get(root.ts) ?? []);
    });
  }

  showThread() {
    const { thread } = this.store;
    const messages = this.store
      .visible()
      .filter(({ ts, thread_ts }) => thread && (thread_ts ?? ts) === thread);
    this.#show(messages).forEach((article, index) => {
      article.classList.toggle("continued", index > 1 && continues(messages[index - 1], messages[index]));
    });
  }

  #show(messages) {
    const articles = reconcile(
      this.log,
      messages,
      ({ ts }) => ts,
      (message) => this.#article(message),
    );
    articles.forEach((article, index) => this.#drawBody(article, messages[index]));
    return articles;
  }

  #article(message) {
    const { bot, people } = this.store.workspace;
    const fromBot = message.user === bot.id;
    const name = message.other_bot || people.find(({ id }) => id === message.user)?.name;
    const author = fromBot ? bot.title : (name ?? "Workspace");
    const sent = new Date(message.ts * 1000);
    const byline = el(
      "header",
      {},
      el("strong", {}, author),
      (fromBot || message.other_bot) && el("span", { class: "tag" }, "App"),
      el("time", { datetime: sent.toISOString() }, clock(sent)),
      message.only_for && el("span", { class: "only-you" }, "Only visible to you"),
    );
    const attributes = { class: message.only_for ? "message private" : "message", "aria-label": author };
    const content = el("div", {}, byline, el("div", { class: "body" }));
    return el("article", attributes, avatar(message.user, this.store), content);
  }

  #drawBody(article, message) {
    const asBlock = { type: "section", text: { type: "mrkdwn", text: message.text } };
    const view = { store: this.store, press: (button, block) => this.press(message, button, block) };
    const hasOwnBlocks = message.blocks.some(({ type }) => type !== "attachment");
    const said = hasOwnBlocks || !message.text ? message.blocks : [asBlock, ...message.blocks];
    const blocks = [...said, ...message.files.map((file) => ({ ...file, type: "shared_file" }))];
    reconcile(article.querySelector(".body"), blocks, JSON.stringify, (block) => drawBlock(block, view));
  }

  #drawThreadLink(article, root, replies) {
    const button =
      article.querySelector(".replies") ??
      article.lastElementChild.appendChild(
        el("button", { class: "replies", type: "button", onclick: () => this.openThread(root.ts) }),
      );
    const label = ["Reply", "1 reply"][replies.length] ?? `${replies.length} replies`;
    if (button.textContent === label) return;
    const faces = [...new Set(replies.map(({ user }) => user))].map((user) => avatar(user, this.store));
    button.classList.toggle("none", !replies.length);
    button.replaceChildren(...faces, el("span", {}, label));
  }
}

function continues(earlier, later) {
  return earlier.user === later.user && !earlier.only_for && !later.only_for && later.ts - earlier.ts < 300;
}
