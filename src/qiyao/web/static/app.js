// Shows the screen that the address names.
import { currentAddress } from "./lib/address.js";
import { ApiError, messageOf } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { loadWording } from "./lib/wording.js";
import { failure } from "./parts/layout.js";
import { toast, toasts } from "./parts/toast.js";
import { SCREENS } from "./screens.js";
import { markScreen, sideBar, topBar } from "./shell.js";
import { acceptDrops } from "./uploads/dropping.js";
import { uploads } from "./uploads/uploads.js";

const main = h("main", { tabIndex: -1 });
/** @type {Map<string, number>} by address, so that a list is as it was left */
const scrolled = new Map();
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const [{ signal }, { screen, id }] = [visit, currentAddress()];
  const name = Object.hasOwn(SCREENS, screen) ? screen : "home";
  main.inert = true; // the screen that is left takes no more keys or clicks
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const element = await loadWording()
    .then(() => SCREENS[name].draw({ id, signal }))
    .catch((error) => failure(error, show));
  if (signal.aborted) return;
  markScreen(name);
  fill(main, element).inert = false;
  main.scrollTo(0, scrolled.get(location.hash) ?? 0);
  if (!document.activeElement?.matches("input")) main.focus({ preventScroll: true });
  document.title = [element.querySelector("h1")?.textContent, "契要"].filter(Boolean).join(" · ");
  element.dispatchEvent(new Event("shown"));
}

document.body.append(topBar, sideBar, main, toasts);
addEventListener("unhandledrejection", (event) => {
  toast(messageOf(event.reason), "bad");
  if (event.reason instanceof ApiError) event.preventDefault(); // a refusal is no fault of the script's
});
main.addEventListener("scroll", () => main.inert || scrolled.set(location.hash, main.scrollTop));
addEventListener("hashchange", show);
acceptDrops();
uploads.watch();
show();
