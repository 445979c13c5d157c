// After a form with data-undo="METHOD /path" is sent, the next page says what was done and offers
// to take it back. data-told is what it says, and data-undo-title a title to send. Each of the three
// may have {keys} from the reply.

import { element, filled } from "./page.js";

document.addEventListener("sent", ({ target: { dataset }, detail }) => {
  if (!dataset.undo) return;
  const [told, title] = [dataset.told, dataset.undoTitle].map((text) => text && filled(text, detail, String));
  sessionStorage.undo = JSON.stringify({ api: filled(dataset.undo, detail), told, title });
});

if (sessionStorage.undo) {
  const { api, told, title } = JSON.parse(sessionStorage.undo);
  sessionStorage.removeItem("undo");
  const close = element("button", { type: "button", class: "quiet", "aria-label": "Dismiss" }, "×");
  const fields = title ? [element("input", { type: "hidden", name: "title", value: title })] : [];
  const words = element("span", { role: "status", dir: "auto" }, told);
  const toast = element("form", { class: "toast", "data-api": api }, words, ...fields, element("button", {}, "Undo"), close);
  close.addEventListener("click", () => toast.remove());
  document.querySelector("main").prepend(toast);
}
