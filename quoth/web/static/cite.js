// Sends a draft, chosen or pasted, and starts the search for its sources.

import { attempt, call, leave } from "./page.js";

const form = document.getElementById("cite");
const { file, text, sources, style, web } = form.elements;
const chosen = document.getElementById("chosen");
const invitation = chosen.textContent;

file.addEventListener("change", () => (chosen.textContent = file.files[0]?.name ?? invitation));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form, async () => {
    if (file.files.length === Number(Boolean(text.value.trim()))) throw new Error("Either choose a draft, or paste its text.");
    const body = new FormData();
    body.append("file", file.files[0] ?? new File([text.value], "draft.md"));
    const { draft } = await (await call("POST /api/drafts", body)).json();
    const named = sources.value.split("\n").filter((line) => line.trim());
    const options = { draft, sources: named, style: style.value.trim() || null, web: web.checked };
    await leave(`/runs/${(await (await call("POST /api/cite", options)).json()).run}`);
  });
});
