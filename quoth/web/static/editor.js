// Editing a note: putting its parts together, and what to do when two edits collide.

import { call } from "./page.js";

const form = document.getElementById("editor");
const { base_revision: base } = form.elements;
const boxes = [...form.querySelectorAll("textarea, [name=title]")];
const KEY = `draft ${location.pathname}`;
let unsaved = false;
let revision = base?.value;
let edited = false;

// On Back, a browser would put the old text into a page that names the newest revision, and saving
// would overwrite that unseen. So we keep the text ourselves, with the revision that it came from.
addEventListener("pagehide", () => {
  if (base && edited) sessionStorage.setItem(KEY, JSON.stringify({ revision, unsaved, texts: boxes.map((box) => box.value) }));
  else sessionStorage.removeItem(KEY);
});
addEventListener("pageshow", ({ persisted }) => {
  const draft = JSON.parse(sessionStorage.getItem(KEY));
  if (persisted || !draft || performance.getEntriesByType("navigation")[0].type !== "back_forward") return;
  boxes.forEach((box, at) => (box.value = draft.texts[at]));
  ({ revision, unsaved } = draft);
  base.value = revision;
  edited = true;
});
form.addEventListener("sent", ({ detail: note }) => base && (revision = base.value = note.revision));

form.addEventListener("input", () => (edited = unsaved = true));
// Signing out is sent from outside `main`, and saves nothing.
form.closest("main").addEventListener("sent", ({ target }) => {
  unsaved = false;
  edited &&= target === form; // The other form forgets the note.
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

form.addEventListener("sending", ({ detail: body }) => {
  const parts = [form.elements.properties.value, form.elements.heading.value];
  body.text = parts.map((part) => part.replace(/[^\n]$/, "$&\n")).join("") + body.text;
});

form.addEventListener("refused", async (event) => {
  if (event.detail.status !== 409) return;
  event.preventDefault();
  const theirs = await (await call(form.dataset.api.replace("PUT", "GET"))).json();
  const warning = document.getElementById("collision");
  warning.querySelector("pre").textContent = theirs.text;
  warning.hidden = false;
  warning.focus();
  base.value = theirs.revision;
});
