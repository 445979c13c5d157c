// Uploads files as soon as they are chosen or dropped, and says what became of each.

import { call, message as line, refresh } from "./page.js";

const form = document.getElementById("upload");
const added = document.getElementById("added");
let queue = Promise.resolve();

const name = (url) => (url.startsWith("file:") ? decodeURIComponent(url.split("/").pop()) : url);
const outcome = ({ sources = [], skipped = [] }) => [
  ...sources.map(({ title }) => line("notice", `Filed “${title}”.`)),
  ...skipped.map(({ url, reason }) => line("problem", `${name(url)}: ${reason}`)),
];

// Each file is a request of its own, so that one which is refused costs no other its place.
async function upload(file, place) {
  const body = new FormData();
  body.append("files", file);
  try {
    place.replaceWith(...outcome(await (await call("POST /api/documents", body)).json()));
    await refresh("documents");
  } catch ({ message }) {
    place.replaceWith(line("problem", message.includes(file.name) ? message : `${file.name}: ${message}`));
  }
}

form.addEventListener("change", ({ target }) => {
  for (const file of target.files) {
    const place = added.appendChild(line("notice waiting", `Reading ${file.name}…`));
    queue = queue.then(() => upload(file, place));
  }
  form.reset();
});

addEventListener("beforeunload", (event) => added.querySelector(".waiting") && event.preventDefault());

document.addEventListener("sent", ({ target, detail }) => {
  if (!("adds" in target.dataset)) return;
  added.append(...outcome(detail));
  target.reset();
  refresh("documents");
});
