// Shows a citation's quote in a card. Without this, citations are plain links to their quotes.

const GAP = 8;
const HOVER_DELAY = 120;
const LEAVE_DELAY = 300;
const phone = matchMedia("(max-width: 36rem)");

class Card {
  constructor(report) {
    this.report = report;
    this.element = report.querySelector(".card");
    this.citation = null;
    this.pinned = false;
  }

  show(citation) {
    clearTimeout(this.timer);
    if (citation === this.citation) return;
    this.hide();
    this.citation = citation;
    this.fill(citation.closest(".sentence"));
    this.signal(true);
    this.place();
  }

  hide() {
    clearTimeout(this.timer);
    if (this.citation) this.signal(false);
    this.citation = null;
    this.pinned = false;
  }

  dismiss() {
    if (this.element.contains(document.activeElement)) this.citation.focus({ preventScroll: true });
    this.hide();
  }

  later(action, delay) {
    clearTimeout(this.timer);
    if (!this.pinned) this.timer = setTimeout(action, delay);
  }

  holds(node) {
    return node === this.citation || this.element.contains(node);
  }

  signal(open) {
    this.element.hidden = !open;
    this.citation.setAttribute("aria-expanded", open);
    for (const sentence of this.served()) sentence.classList.toggle("active", open);
  }

  // One citation may serve several sentences, or a table's whole row.
  served() {
    const sentence = this.citation.closest(".sentence");
    if (!sentence?.dataset.run) return sentence ? [sentence] : [];
    return this.report.querySelectorAll(`[data-run="${sentence.dataset.run}"]`);
  }

  // A conclusion shows all its premises, and any other sentence the source that was pointed at.
  fill(sentence) {
    const verdict = this.element.querySelector(".verdict");
    const cites = this.citation.parentElement;
    verdict.textContent = cites.dataset.verdict ?? sentence?.title ?? "";
    verdict.dataset.standing = sentence?.dataset.standing ?? "";
    const others = "premises" in cites.dataset ? cites.children : [];
    const citations = [...new Set([this.citation, ...others])];
    this.element.querySelector(".card-body").replaceChildren(...citations.flatMap((it) => this.passages(it)));
  }

  passages(citation) {
    const all = [...this.report.querySelector(citation.hash).cloneNode(true).children];
    const own = citation.dataset.passages;
    return own ? JSON.parse(own).map((it) => this.narrow(all[it.at], it)) : all;
  }

  // Of all that the report quotes from a passage, highlight what bears on these sentences.
  narrow(quote, { cuts: ends, rows, link }) {
    const passage = quote.querySelector("blockquote");
    const letters = [...passage.textContent];
    const cuts = [0, ...ends];
    const pieces = cuts.map((start, at) => {
      const piece = document.createElement(at % 2 ? "mark" : "span");
      piece.textContent = letters.slice(start, cuts[at + 1]).join("");
      return piece;
    });
    passage.replaceChildren(...pieces);
    for (const row of quote.querySelectorAll(".cells")) if (!rows.includes(+row.dataset.at)) row.remove();
    const figures = (text) => text.match(/\d+(?:[.,]\d+)*/g) ?? [];
    const said = [...this.served()].flatMap((it) => figures(it.querySelector(".words")?.textContent ?? ""));
    for (const cell of quote.querySelectorAll(".cells td")) cell.parentElement.classList.toggle("cited", said.includes(figures(cell.textContent)[0]));
    for (const anchor of quote.querySelectorAll(".origin a, .open")) anchor.href = link;
    return quote;
  }

  place() {
    const { element } = this;
    element.classList.toggle("sheet", phone.matches);
    Object.assign(element.style, phone.matches ? { left: "", top: "" } : this.besideCitation());
    if (phone.matches) this.uncoverSentence();
    for (const mark of element.querySelectorAll("mark:first-of-type")) mark.parentElement.scrollTop = mark.offsetTop - 3 * GAP;
  }

  // The sheet lies over the foot of the screen, so the sentence is brought up above it.
  uncoverSentence() {
    const served = [...this.served()];
    const text = (served.at(-1) ?? this.citation).getBoundingClientRect();
    const covered = text.bottom + 2 * GAP - this.element.getBoundingClientRect().top;
    if (covered > 0) scrollBy({ top: covered, behavior: "instant" });
  }

  besideCitation() {
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const frame = this.report.getBoundingClientRect();
    const at = this.citation.getBoundingClientRect();
    // Clear of the whole sentence, so that it can be read against its quote.
    const text = (this.citation.closest(".sentence") ?? this.citation).getBoundingClientRect();
    const above = text.bottom + height + GAP > innerHeight && text.top > height + GAP;
    const left = Math.max(0, Math.min(at.left - frame.left - width / 2, frame.width - width));
    const top = (above ? text.top - height - GAP : text.bottom + GAP) - frame.top;
    return { left: `${left}px`, top: `${top}px` };
  }
}

function showCitations(report) {
  const card = new Card(report);
  const citationOf = (event) => event.target.closest(".cite");
  const citationOfCell = (event) => event.target.closest("td:not(:has(a:not(.cite)))")?.querySelector(".cite");

  report.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    const citation = citationOf(event);
    if (citation) card.later(() => card.show(citation), HOVER_DELAY);
    else if (card.holds(event.target)) clearTimeout(card.timer);
  });
  report.addEventListener("pointerout", (event) => {
    const left = citationOf(event) || card.holds(event.target);
    if (event.pointerType === "mouse" && left) card.later(() => card.hide(), LEAVE_DELAY);
  });
  report.addEventListener("focusin", (event) => {
    const citation = citationOf(event);
    if (citation?.matches(":focus-visible")) card.show(citation);
    else if (!card.holds(event.target)) card.hide();
  });
  document.addEventListener("click", (event) => {
    const citation = citationOf(event) ?? citationOfCell(event);
    if (citation && report.contains(citation)) {
      event.preventDefault();
      card.show(citation);
      card.pinned = true;
      card.element.focus({ preventScroll: true });
    } else if (!card.holds(event.target) || event.target.closest("button")) card.dismiss();
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && card.dismiss());
}

function followReading(report) {
  const contents = report.querySelector(".contents");
  const links = [...contents.querySelectorAll("a")];
  const markCurrent = () => {
    const passed = (link) => report.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 3;
    const current = links.findLast(passed);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  contents.querySelector("details").open = getComputedStyle(contents).position === "sticky";
  document.addEventListener("scroll", markCurrent, { capture: true, passive: true });
}

for (const report of document.querySelectorAll(".report")) {
  showCitations(report);
  followReading(report);
}
