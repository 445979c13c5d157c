// Opens the form for revising, and edits the report where it stands, one part at a time.

import { attempt, call } from "./page.js";

const LEAST_LIKENESS = 0.5;
const editing = document.getElementById("editing");
const editButton = document.getElementById("edit");
const reviseForm = document.getElementById("revise");
const parts = new Map();

const wordsOf = (text) => new Set(text.toLowerCase().match(/\p{L}+/gu) ?? [""]);

function shownWords(block) {
  const copy = block.cloneNode(true);
  for (const added of copy.querySelectorAll(".cites, .mark")) added.remove();
  for (const piece of copy.querySelectorAll("td, th, li, p")) piece.append(" ");
  return wordsOf(copy.textContent);
}

const likeness = (one, other) => (2 * [...one].filter((word) => other.has(word)).length) / (one.size + other.size);

// The page is not laid out line for line like the file, so a block finds its Markdown by its words.
function pair(found) {
  const free = found.map((part) => ({ ...part, words: wordsOf(part.markdown) }));
  for (const block of document.querySelectorAll(".report h1, .report .body > *")) {
    if (block.matches("#sources, #quotes, .about")) break;
    const words = shownWords(block);
    const scores = free.map((part) => likeness(words, part.words));
    const best = Math.max(...scores);
    if (best >= LEAST_LIKENESS) parts.set(block, free.splice(scores.indexOf(best), 1)[0]);
  }
}

function open(block) {
  const form = document.getElementById("part-editor").content.firstElementChild.cloneNode(true);
  const { old, at, new: text } = form.elements;
  old.value = text.value = parts.get(block).markdown;
  at.value = parts.get(block).at;
  form.querySelector("[type=button]").addEventListener("click", () => {
    form.remove();
    block.hidden = false;
    block.focus();
  });
  // Saving reloads the page, so a second open part would lose what was typed in it.
  const other = document.querySelector(".part-editor");
  if (other && isChanged(other)) return other.elements.new.focus();
  other?.querySelector("[type=button]").click();
  block.after(form);
  block.hidden = true;
  text.style.height = `${text.scrollHeight + 32}px`;
  text.focus();
}

const isChanged = (form) => form.elements.new.value !== form.elements.old.value;

async function setEditing(on) {
  if (on && !parts.size) pair(await (await call(`GET ${editing.dataset.report}/parts`)).json());
  editButton.ariaPressed = on;
  editing.hidden = !on;
  for (const block of parts.keys()) {
    block.classList.toggle("editable", on);
    if (on) block.tabIndex = 0;
    else if (!block.matches(".scrolls")) block.removeAttribute("tabindex");
  }
}

const toggleEditing = () => attempt(editButton.parentElement, () => setEditing(editing.hidden));

editButton.addEventListener("click", toggleEditing);
document.querySelector("[aria-controls=revise]").addEventListener("click", ({ currentTarget: button }) => {
  button.ariaExpanded = reviseForm.hidden;
  reviseForm.hidden = !reviseForm.hidden;
  reviseForm.elements.instruction.focus();
});
document.addEventListener("click", ({ target }) => {
  const block = target.closest(".editable");
  if (block && !target.closest("a")) open(block);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".editable")) return;
  event.preventDefault();
  open(event.target);
});
document.addEventListener("sent", ({ target }) => {
  if (!target.matches(".part-editor")) return;
  target.elements.old.value = target.elements.new.value;
  sessionStorage.editing = location.pathname;
});
addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll(".part-editor")].some(isChanged)) event.preventDefault();
});

if (sessionStorage.editing === location.pathname) toggleEditing();
sessionStorage.removeItem("editing");
