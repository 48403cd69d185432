// Shows the view that the address names.
import { api, toast, wording } from "./common.js";
import { dueView } from "./due.js";
import { ledgerView } from "./ledger.js";
import { reviewView } from "./review.js";
import { settingsView } from "./settings.js";
import { watchView } from "./watch.js";

const VIEWS = { ledger: ledgerView, review: reviewView, due: dueView, watch: watchView, settings: settingsView };

async function show() {
  const hash = location.hash;
  const [name, id] = hash.slice(1).split("/");
  const view = await (Object.hasOwn(VIEWS, name) ? VIEWS[name] : ledgerView)(Number(id));
  if (hash !== location.hash) return;
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("here", link.hash === `#${name || "ledger"}`);
  document.querySelector("main").replaceChildren(view);
  view.dispatchEvent(new Event("shown"));
}

const who = document.querySelector("#who");
who.value = localStorage.who ?? "";
who.oninput = () => (localStorage.who = who.value);
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
addEventListener("hashchange", show);
Object.assign(wording, await api("wording"));
show();
