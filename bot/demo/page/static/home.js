// The app's Home tab, as the app last published it for this person.
import { drawBlock } from "./blocks.js";
import { byId, reconcile } from "./dom.js";

export function drawHome(store, press) {
  const { homes, bot } = store.workspace;
  const home = homes[store.person];
  const view = { store, press: (button, block) => press(home, button, block) };
  const keyOf = (block) => JSON.stringify([store.person, block]);
  byId("home-topic").textContent = `What ${bot.title} has for ${store.nameOf(store.person)}`;
  reconcile(byId("home").querySelector(".body"), home?.blocks ?? [], keyOf, (block) => drawBlock(block, view));
}

export function complainAtHome(text) {
  byId("home").querySelector(".problem").textContent = text;
}
