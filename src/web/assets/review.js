// The review page: its keys and buttons, and what stands on it.

import "./frame.js";
import { showCard, termLink } from "./card.js";
import { Deck } from "./deck.js";
import { count, find, make, onKeys, part, say } from "./dom.js";
import * as outbox from "./outbox.js";
import { updateProgress } from "./progress.js";

const LISTED_STEPS = 7;

const address = new URLSearchParams(location.search);
const deck = new Deck(address.has("second_opinion"), show);
const note = find("note", HTMLInputElement);
/** @type {import("./card.js").Card | undefined} */
let shown;
let firstVersion = 0;

function show() {
  const card = deck.cards[0];
  if (card && card !== shown) showCard(card);
  shown = card;
  part("card").hidden = !card;
  part("idle").hidden = !!card;
  if (!card) showIdle();
  else if (document.activeElement === document.body) focusCard();
  for (const id of ["accept", "reject", "unsure", "skip"]) part(id).ariaDisabled = String(!card);
  part("undo").ariaDisabled = String(deck.steps.length === 0);
  firstVersion ||= deck.version;
  const news = `Version ${deck.version} has been published, and the queue now follows it.`;
  say("news", deck.version === firstVersion ? "" : news);
  showSteps();
}

/** Lets the arrow keys scroll the card. */
function focusCard() {
  part("term").tabIndex = -1;
  part("term").focus({ preventScroll: true });
}

function showIdle() {
  const skipped = deck.skipped.length;
  const next = address.has("second_opinion")
    ? "Export the terminology under Browse."
    : "Export the terminology under Browse, or choose the terms that only you have not judged.";
  let [title, text] = ["Choosing terms…", ""];
  if (deck.trouble) {
    const remedy =
      deck.trouble.status === 401 ? "Load this page again." : "This page keeps trying.";
    [title, text] = ["Cannot fetch more terms", `${deck.trouble.message} ${remedy}`];
  } else if (deck.isExhausted) {
    title = "No term is left to review";
    text = skipped > 0 ? `You have skipped ${count(skipped, "term")}.` : next;
  }
  say("idle-title", title);
  say("idle-text", text);
  part("unskip").hidden = !deck.isExhausted || skipped === 0;
}

function showSteps() {
  const unsent = new Set(outbox.unsent().map((it) => it.id));
  const rows = deck.steps.slice(-LISTED_STEPS).map(({ card, verdict, submission }) => {
    const link = Object.assign(make("a", "", card.term), {
      href: termLink(card.term),
      target: "_blank",
    });
    const isUnsent = submission !== undefined && unsent.has(submission);
    const waiting = outbox.trouble ? "not saved" : "saving…";
    return make(
      "li",
      "",
      link,
      make("span", `badge ${isUnsent ? "" : verdict}`, isUnsent ? waiting : verdict),
    );
  });
  say("spoken", Array.from(rows.at(-1)?.children ?? [], (it) => it.textContent).join(": "));
  const hint = make("li", "soft", "Each shows here once it is saved.");
  const list = make("ol", "", ...(rows.length > 0 ? rows.reverse() : [hint]));
  // Replacing equal rows would take the focus from their links.
  if (list.textContent !== part("last").textContent) part("last").replaceChildren(...list.children);
}

/** @param {Parameters<Deck["decide"]>[0]} verdict */
const decide = (verdict) => () => {
  if (!shown) return;
  deck.decide(verdict, note.value);
  note.value = "";
};

const actions = {
  accept: decide("accepted"),
  reject: decide("rejected"),
  unsure: decide("unsure"),
  skip: decide("skipped"),
  undo: () => void (note.value = deck.undo()?.note ?? note.value),
  unskip: () => deck.unskip(),
};
for (const [id, action] of Object.entries(actions)) part(id).onclick = action;
onKeys({
  a: actions.accept,
  r: actions.reject,
  u: actions.unsure,
  s: actions.skip,
  z: actions.undo,
  n: () => note.focus(),
  w: () => part("whole").click(),
});
note.onkeydown = (event) => {
  if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
  note.blur();
  focusCard();
};

const scope = find("scope", HTMLSelectElement);
// Going back would otherwise restore the choice that led away from this page.
scope.autocomplete = "off";
scope.value = address.has("second_opinion") ? "second" : "";
scope.onchange = () => {
  if (scope.value) address.set("second_opinion", "on");
  else address.delete("second_opinion");
  location.search = address.toString();
};

outbox.watch(showSteps);
outbox.onSettled((sent, terms) => {
  if (!terms) deck.steps = deck.steps.filter((step) => step.submission !== sent.id);
  void updateProgress();
});
show();
void deck.refill();
void updateProgress();
