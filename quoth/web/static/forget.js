// After a Forget form, says what was changed and what still holds the text. data-next is the page to go on to.

import { element } from "./page.js";

const LISTS = {
  notes: "Its statements were removed from these notes",
  shortened: "A quote was cut from a line of yours. Your own words stay, in",
  reports: "These reports still quote it",
  backups: "These backups still hold it",
  files: "These other files still hold some of it",
  sources: "These stored sources have its words too",
};

document.addEventListener("sent", ({ target: { dataset: { next } }, detail }) => {
  if (!next) return;
  const lists = Object.entries(LISTS).filter(([key]) => detail[key].length).flatMap(([key, heading]) => [
    element("h2", { class: "label" }, heading),
    element("ul", {}, ...detail[key].map((place) => element("li", {}, element("code", {}, place)))),
  ]);
  if (!lists.length) return location.assign(next);
  const heading = element("h1", { tabindex: "-1" }, "Forgotten");
  const done = element("a", { class: "button", href: next }, "Done");
  const told = element("div", { class: "stack" }, heading, element("p", {}, `Quoth forgot ${detail.what}.`), ...lists, element("p", {}, done));
  document.querySelector("main").replaceChildren(told);
  heading.focus();
});
