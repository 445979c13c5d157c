// What the other scripts share. Text only ever enters the page as text nodes.

const LEAVING_MILLISECONDS = 10_000;

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Put the reply's values in the place of the {keys} in a text: by default, an address.
export const filled = (text, reply, encode = encodeURIComponent) => text.replace(/{(\w+)}/g, (_, key) => encode(reply[key]));

// A message marks code with backticks.
export const message = (kind, text) =>
  element("p", { class: kind }, ...text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece)));

// Go to an address, or load this page again. The old page stays for a moment, and whatever awaits
// this stays busy until it has gone, so that a second click sends nothing.
export function leave(address) {
  if (address) location.assign(address);
  else location.reload();
  return new Promise((resolve) => {
    addEventListener("pageshow", resolve, { once: true });
    setTimeout(resolve, LEAVING_MILLISECONDS); // The user may have chosen to stay.
  });
}

// Replace parts of the page with the server's present version, unless a part's key is the same.
export async function refresh(...ids) {
  const reply = await fetch(location.href, { headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const [fresh, old] of ids.map((id) => [page.getElementById(id), document.getElementById(id)])) {
    if (!fresh || fresh.isEqualNode(old)) continue;
    if (!fresh.dataset.key || fresh.dataset.key !== old.dataset.key) old.replaceWith(fresh);
  }
}

export async function call(request, body) {
  const [method, address] = request.split(" ");
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(address, { method, headers, body }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, and try again.");
  });
  if (reply.ok) return reply;
  const { detail = `The server answered ${reply.status} ${reply.statusText}.` } = await reply.json().catch(() => ({}));
  const why = reply.status === 401 ? "You are signed out. Sign in again in another tab, and then try this again." : detail;
  throw Object.assign(new Error(why), { status: reply.status });
}

// The server names a faulty field by its key, and the user knows it by its label.
function labelled(text, form) {
  return text.replace(/\bbody\.(\w+)[.\d]*/g, (_, name) => {
    const field = form.querySelector(`[name=${name}]`);
    return field?.ariaLabel ?? (field?.labels?.[0]?.firstChild.textContent.trim() || name);
  });
}

// Run `work` with `place` marked busy, and show there why it failed, if it does.
export async function attempt(place, work) {
  if (place.ariaBusy === "true") return;
  place.querySelector(":scope > .problem")?.remove();
  place.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    const unexplained = place.dispatchEvent(new CustomEvent("refused", { detail: error, cancelable: true }));
    if (unexplained) place.append(Object.assign(message("problem", labelled(error.message, place)), { role: "alert" }));
  } finally {
    place.ariaBusy = "false";
  }
}
