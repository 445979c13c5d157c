// What every page has: forms, keys, menus, downloads and the theme.

import "./forms.js";
import "./rename.js";
import "./undo.js";
import { attempt, call, element, refresh } from "./page.js";

const POLL_MILLISECONDS = 3000;

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  if (root.dataset.theme === system) localStorage.removeItem("theme");
  else localStorage.theme = root.dataset.theme;
}

// Fetched first, so that a failure is explained on the page and not saved as the file.
function download(link) {
  attempt(link.closest(".toolbar"), async () => {
    const reply = await call(`GET ${link.href}`);
    const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("''")[1]);
    element("a", { href: URL.createObjectURL(await reply.blob()), download: name }).click();
  });
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu")) if (menu !== except) menu.open = false;
}

document.addEventListener("click", (event) => {
  const { target } = event;
  closeMenus(target.matches("a") ? null : target.closest(".menu"));
  if (target.closest("#theme")) switchTheme();
  if (target.matches("[data-download]")) {
    event.preventDefault();
    download(target);
  }
  if (target.dataset.source) {
    const { sources } = target.form.elements;
    sources.value = `${sources.value.trim()}\n${target.dataset.source}`.trim();
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const command = event.ctrlKey || event.metaKey;
  if (key === "Escape") closeMenus();
  if (target.matches("input, textarea, select")) {
    const sends = command || (target.matches("[data-enter]") && !event.shiftKey);
    // Enter also ends a word in an input method, and that must not start a run.
    if (key !== "Enter" || !sends || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    target.form?.requestSubmit(target.form.querySelector("button.primary"));
  } else if (key === "/" && !command) {
    event.preventDefault();
    const box = document.querySelector("[type=search]");
    if (box) box.select();
    else location.assign("/search");
  } else if (key === "e" && !command && !event.altKey) document.querySelector("a[data-key=e]")?.click();
});

setInterval(() => {
  const part = document.querySelector("[data-poll]");
  if (part && !document.hidden && !part.matches(":focus-within")) refresh(part.id).catch(() => {});
}, POLL_MILLISECONDS);
