// A form with data-api="METHOD /path" sends its fields there as JSON. data-then names the page to
// open next, with {keys} from the reply; "stay" stays, and the default is to reload. The button that
// was pressed may override either. data-as on a field says how to read it.

import { attempt, call, filled, leave } from "./page.js";

const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

// A name that is given twice makes a list, as on the command line.
function addPair(pairs, line) {
  const [, name, value] = line.match(/^([^=]+?)\s*=\s*(.*)$/) ?? [];
  if (!name) throw new Error(`Write “${line}” as name=value.`);
  return { ...pairs, [name]: Object.hasOwn(pairs, name) ? [pairs[name], value].flat() : value };
}

const readers = {
  checkbox: (field) => field.checked,
  number: (field) => (field.value ? field.valueAsNumber : undefined),
  optional: (field, earlier) => field.value.trim() || earlier,
  nothing: () => undefined,
  json: (field) => JSON.parse(field.value),
  lines: (field, earlier = []) => [...earlier, ...lines(field.value)],
  "optional-lines": (field) => (field.value.trim() ? lines(field.value) : undefined),
  pairs: (field) => lines(field.value).reduce(addPair, {}),
};

function read(form, button) {
  const body = {};
  const [from, to] = button?.dataset.rename?.split(" ") ?? [];
  for (const field of form.elements) {
    const chosen = field.type === "radio" ? field.checked : field.type !== "submit" || field === button;
    if (!field.name || !chosen) continue;
    const name = field.name === from ? to : (field.dataset.name ?? field.name);
    const reader = readers[field.dataset.as ?? field.type];
    body[name] = reader ? reader(field, body[name]) : field.value;
  }
  return body;
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  const { api, then, confirm: warning } = { ...form.dataset, ...button?.dataset };
  if (!api) return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (warning && !confirm(warning))) return;
  attempt(form, async () => {
    const body = read(form, button);
    form.dispatchEvent(new CustomEvent("sending", { detail: body }));
    const reply = await call(api, body);
    const answer = reply.status === 204 ? {} : await reply.json();
    form.dispatchEvent(new CustomEvent("sent", { detail: answer, bubbles: true }));
    if (then !== "stay") await leave(then && filled(then, answer));
  });
});
