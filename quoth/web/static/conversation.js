// Shows an answer when it is ready. What is being typed meanwhile is kept.

import { call } from "./page.js";

const POLL_MILLISECONDS = 600;
const box = document.querySelector("form.ask [name=question]");
const awaited = document.querySelector("[data-awaited]");

async function look() {
  const run = await call(`GET ${awaited.dataset.awaited}`).then((reply) => reply.json()).catch(() => null);
  if (!run || ["queued", "waiting", "running"].includes(run.status)) return setTimeout(look, POLL_MILLISECONDS);
  sessionStorage.question = box?.value ?? "";
  location.reload();
}

if (box) {
  box.value = sessionStorage.question ?? "";
  sessionStorage.removeItem("question");
  if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
}
// The page has grown since the browser last knew its place.
history.scrollRestoration = "manual";
document.getElementById(location.hash.slice(1))?.scrollIntoView();
if (awaited) look();
