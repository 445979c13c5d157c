// Shows a run as it happens. The stream starts from the run's first event, so a reload loses nothing.

import { element, refresh } from "./page.js";
import { restoreDraft } from "./plan.js";

const LINES_A_DESK = 6;
const live = document.getElementById("live");
const [notices, handoffs, drafted] = ["notices", "handoffs", "drafted"].map((id) => document.getElementById(id));
const named = (role) => role.charAt(0).toUpperCase() + role.slice(1);
const find = (parent, key, value) => [...parent.children].find((child) => child.dataset[key] === value);

function deskOf(role) {
  const desks = live.querySelector(".desks");
  const fresh = () => element("section", { class: "panel desk", "data-role": role }, element("h2", {}, named(role)), element("ol", {}));
  return (find(desks, "role", role) ?? desks.appendChild(fresh())).querySelector("ol");
}

function say(key, text) {
  const line = find(notices, "key", key) ?? notices.appendChild(element("p", { class: "notice", "data-key": key }));
  if (text) line.textContent = text;
  else line.remove();
}

// One at a time, so that an older version never lands on a newer one.
let refreshing = Promise.resolve();
function showStanding() {
  refreshing = refreshing.then(() => refresh("standing")).then(restoreDraft).catch(() => {});
}

const show = {
  started() {
    for (const list of [handoffs, drafted, ...live.querySelectorAll(".desk ol")]) list.replaceChildren();
    showStanding();
  },
  activity({ role, assignment, text }) {
    const desk = deskOf(role);
    desk.append(element("li", { dir: "auto" }, element("b", {}, assignment), " ", text));
    if (desk.children.length > LINES_A_DESK) desk.firstChild.remove();
  },
  handoff({ sender, receiver, text }) {
    const [from, to] = [sender, receiver].map((role) => element("b", { "data-role": role }, named(role)));
    handoffs.append(element("li", {}, element("span", {}, from, " → ", to), element("span", { dir: "auto" }, text)));
  },
  drafted({ assignment, text }) {
    const section = find(drafted, "key", assignment) ?? drafted.appendChild(element("div", { "data-key": assignment }));
    const heading = text.match(/^#+ (.*)/);
    section.append(element(heading ? "h3" : /^(\||```)/.test(text) ? "pre" : "p", { dir: "auto" }, heading?.[1] ?? text));
  },
  progress: ({ text, done, total }) => say(text, done < total ? `${text}: ${done} of ${total}` : ""),
  notice: ({ text }) => say(text, text),
  waiting: showStanding,
  settled: showStanding,
  finished() {
    stream.close();
    location.reload();
  },
};

const stream = new EventSource(live.dataset.events);
stream.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  show[event.kind]?.(event);
};
stream.onopen = () => say("link", "");
stream.onerror = () => {
  say("link", "The server cannot be reached. The run is safe, and this page will catch up.");
  // A browser gives up for good on an error page, such as a proxy's during a restart.
  if (stream.readyState === EventSource.CLOSED) setInterval(reloadIfBack, 3000);
};

async function reloadIfBack() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.status < 500) location.reload();
}

document.addEventListener("sent", showStanding);
