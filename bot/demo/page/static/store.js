// What the page knows of the workspace, and where in it this tab is.
const SAVED = "handrail-demo";

export class Store {
  person = null;
  channel = null;
  thread = null;
  atHome = false;
  #seen = {};
  #messages = new Map();

  constructor() {
    const { seen = {}, ...place } = JSON.parse(sessionStorage.getItem(SAVED) ?? "{}");
    Object.assign(this, place);
    this.#seen = seen;
  }

  load({ messages, ...workspace }) {
    this.workspace = workspace;
    this.#messages = new Map(messages.map((message) => [message.ts, message]));
  }

  apply({ kind, message, ...aside }) {
    if (kind === "aside") Object.assign(this.workspace, aside);
    else if (kind === "deleted") this.#messages.delete(message.ts);
    else this.#messages.set(message.ts, message);
  }

  /** Moves to somewhere that exists and that this person can see, marks it read, and remembers it. */
  settle() {
    const { people, channels } = this.workspace;
    if (!people.some(({ id }) => id === this.person)) this.person = people[0].id;
    if (!this.current) {
      const wasDirect = channels.some(({ id, direct }) => id === this.channel && direct);
      this.channel = (this.channels.find(({ direct }) => direct === wasDirect) ?? this.channels[0]).id;
    }
    if (this.#messages.get(this.thread)?.channel !== this.channel) this.thread = null;
    if (!this.workspace.has_home) this.atHome = false;
    if (!this.atHome) this.#seen[`${this.person} ${this.channel}`] = this.latest;
    const { person, channel, thread, atHome } = this;
    sessionStorage.setItem(SAVED, JSON.stringify({ person, channel, thread, atHome, seen: this.#seen }));
  }

  get channels() {
    return this.workspace.channels.filter(({ members }) => members?.includes(this.person) ?? true);
  }

  get current() {
    return this.channels.find(({ id }) => id === this.channel);
  }

  /** Timestamps all have one length, so they compare as strings. */
  get latest() {
    return [...this.#messages.keys()].at(-1) ?? "";
  }

  canSee(message) {
    return !message.only_for || message.only_for === this.person;
  }

  visible(channel = this.channel) {
    return [...this.#messages.values()].filter(
      (message) => message.channel === channel && this.canSee(message),
    );
  }

  isUnread(channel) {
    const seen = this.#seen[`${this.person} ${channel}`] ?? "";
    return this.visible(channel).some(({ ts, user }) => ts > seen && user !== this.person);
  }

  nameOf(id) {
    const { bot, people, groups, channels } = this.workspace;
    return [bot, ...people, ...groups, ...channels].find((named) => named.id === id)?.name ?? id;
  }
}
