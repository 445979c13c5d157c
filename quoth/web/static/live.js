// Shows a run as it happens. The server tells its story, and the events say when to ask for it.

import { element, refresh } from "./page.js";
import { restoreDraft } from "./plan.js";

const LOST = "The server cannot be reached. The run is safe, and this page will catch up.";
const lost = element("p", { class: "notice" }, LOST);
const link = document.getElementById("link");
let [hasNews, wasOpened] = [false, false];

// One at a time, so that an older version never lands on a newer one.
let showing = Promise.resolve();
function show() {
  showing = showing.then(() => refresh("standing", "live")).then(restoreDraft).catch(() => (hasNews = true));
}

// A browser has only six connections for all its tabs, so this one is not held open. The server
// sends what is new and hangs up, and the browser comes back for more.
const stream = new EventSource(`${link.dataset.events}?wait=false`);
stream.onopen = () => (wasOpened = true);
stream.onmessage = ({ data }) => {
  hasNews = JSON.parse(data).kind !== "finished";
  if (hasNews) return;
  stream.close();
  location.reload();
};
stream.onerror = () => {
  link.replaceChildren(...(wasOpened ? [] : [lost]));
  if (hasNews) show();
  hasNews = wasOpened = false;
  // A browser gives up for good on an error page, such as a proxy's during a restart.
  if (stream.readyState === EventSource.CLOSED) setInterval(reloadIfBack, 3000);
};

async function reloadIfBack() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.status < 500) location.reload();
}

document.addEventListener("sent", show);
