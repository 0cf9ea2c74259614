import { byId, el } from "./dom.js";

export const isCommand = (text) => /^\/[\w-]+(\s|$)/.test(text);

/** A box to type in, with completion and a draft for each place. `send` returns a problem, or nothing. */
export class Composer {
  #drafts = new Map();
  #place = null;
  #options = [];
  #active = 0;

  constructor(pane, store, { send, offersCommands }) {
    Object.assign(this, { store, send, offersCommands });
    const form = pane.appendChild(byId("composer").content.firstElementChild.cloneNode(true));
    this.input = form.querySelector("textarea");
    this.list = form.querySelector(".completions");
    this.problem = form.querySelector(".problem");
    this.button = form.querySelector(".send");
    this.list.id = `${pane.id}-completions`;
    this.input.setAttribute("aria-controls", this.list.id);

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.input.addEventListener("keydown", (event) => this.#onKey(event));
    this.input.addEventListener("input", () => this.#changed());
    this.input.addEventListener("click", () => this.#offer(this.#suggestions()));
    this.input.addEventListener("blur", () => this.#offer([]));
  }

  moveTo(place, label, placeholder = label) {
    this.input.setAttribute("aria-label", label);
    this.input.placeholder = placeholder;
    if (place === this.#place) return;
    this.#drafts.set(this.#place, this.input.value);
    this.#place = place;
    this.input.value = this.#drafts.get(place) ?? "";
    this.#changed();
  }

  complain(text) {
    this.problem.textContent = text;
  }

  #submit() {
    if (!this.input.value.trim()) return;
    const problem = this.send(this.input.value.trimEnd());
    if (problem) return this.complain(problem);
    this.input.value = "";
    this.#changed();
  }

  #changed() {
    this.complain("");
    this.button.disabled = !this.input.value.trim();
    this.input.style.height = "";
    if (this.input.value && this.input.scrollHeight) this.input.style.height = `${this.input.scrollHeight}px`;
    this.#offer(document.activeElement === this.input ? this.#suggestions() : []);
  }

  #onKey(event) {
    // This Enter ends a syllable in an input method. Safari shows that only by the key code.
    if (event.isComposing || event.keyCode === 229) return;
    const action = this.#actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  #actionFor({ key, shiftKey }) {
    const option = this.#options[this.#active];
    if (shiftKey) return null;
    if (key === "Enter") {
      return option && option.value !== this.#word() ? () => this.#accept(option) : () => this.#submit();
    }
    const whileOffering = {
      Tab: () => this.#accept(option),
      Escape: () => this.#offer([]),
      ArrowDown: () => this.#highlight(this.#active + 1),
      ArrowUp: () => this.#highlight(this.#active - 1),
    };
    return option && whileOffering[key];
  }

  /** The command or mention that ends at the caret. */
  #word() {
    const before = this.input.value.slice(0, this.input.selectionStart);
    return before.match(/^\/[\w-]*$|(?<!\S)@[\w.-]*$/)?.[0];
  }

  #suggestions() {
    const word = this.#word()?.toLowerCase();
    if (!word) return [];
    const { commands, bot, people, groups } = this.store.workspace;
    const all = [
      ...(this.offersCommands ? commands : []).map(({ command, usage_hint, description }) => {
        return { value: command, hint: usage_hint, description };
      }),
      { value: `@${bot.name}`, description: "The app" },
      ...people.map(({ name, title }) => ({ value: `@${name}`, description: title })),
      ...groups.map(({ name }) => ({ value: `@${name}`, description: "User group" })),
    ];
    return all.filter(({ value }) => value.toLowerCase().startsWith(word));
  }

  #offer(options) {
    this.#options = options;
    this.list.hidden = !options.length;
    this.list.replaceChildren(...options.map((option, index) => this.#drawOption(option, index)));
    if (options.length)
      this.#highlight(
        Math.max(
          0,
          options.findIndex(({ value }) => value === this.#word()),
        ),
      );
    else this.input.removeAttribute("aria-activedescendant");
  }

  #drawOption(option, index) {
    const onmousedown = (event) => {
      event.preventDefault(); // Keeps the focus in the box.
      this.#accept(option);
    };
    return el(
      "li",
      { id: `${this.list.id}-${index}`, role: "option", onmousedown },
      el("strong", {}, option.value),
      option.hint && el("span", { class: "hint" }, option.hint),
      el("span", { class: "description" }, option.description),
    );
  }

  #highlight(index) {
    const items = [...this.list.children];
    this.#active = (index + items.length) % items.length;
    items.forEach((item, position) => item.setAttribute("aria-selected", position === this.#active));
    items[this.#active].scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", items[this.#active].id);
  }

  #accept({ value }) {
    const end = this.input.selectionStart;
    const word = this.#word();
    if (word) this.input.setRangeText(`${value} `, end - word.length, end, "end");
    this.#changed();
  }
}
