// The ranked list: verdicts on a selection.

import "./frame.js";
import { count, find, make, onKeys, part, say } from "./dom.js";
import * as outbox from "./outbox.js";

const rows = [...document.querySelectorAll("tr")].flatMap((row) => {
  const { term, id, judgedAs } = row.dataset;
  const box = row.querySelector("input");
  return term && id && box ? [{ row, box, judgedAs, term: { term, term_id: id } }] : [];
});
const selected = () => rows.filter(({ box }) => box.checked);
/** @type {NodeListOf<HTMLButtonElement>} */
const buttons = document.querySelectorAll(".selection button[value]");
/** The submission that was last made here, and what to say once it is stored. */
let last = { id: "", done: "" };

function showSelection() {
  const size = selected().length;
  say(
    "selected",
    size > 0 ? `${count(size, "term")} selected` : "Select terms to judge them together.",
  );
  for (const button of buttons) button.disabled = size === 0;
  const all = find("all", HTMLInputElement);
  all.checked = size === rows.length;
  all.indeterminate = size > 0 && size < rows.length;
}

/**
 * @param {outbox.Action} action
 * @param {string} done
 */
function submit(action, done) {
  last = { id: outbox.submit(action), done };
  for (const { box } of rows) box.checked = false;
  showSelection();
  say("selected", "Saving…");
  part("undo").hidden = !!action.undo;
}

/**
 * @param {outbox.Submission} sent
 * @param {outbox.Standing[] | null} terms
 */
function showSettled(sent, terms) {
  if (sent.corpus !== document.body.dataset.corpus) return;
  for (const { term_id, verdict, disputed } of terms ?? []) {
    const badge = () => make("span", `badge ${verdict}`, disputed ? "disputed" : (verdict ?? ""));
    for (const { row } of rows.filter((it) => it.judgedAs === term_id)) {
      row.querySelector(".verdict")?.replaceChildren(verdict ? badge() : "");
    }
  }
  if (sent.id === last.id && selected().length === 0)
    say("selected", terms ? last.done : "Discarded.");
}

function enableSelection() {
  let anchor = 0;
  rows.forEach(({ box }, at) => {
    box.onclick = (event) => {
      const range = event.shiftKey
        ? rows.slice(Math.min(at, anchor), Math.max(at, anchor) + 1)
        : [];
      for (const other of range) other.box.checked = box.checked;
      anchor = at;
      showSelection();
    };
  });
  const all = find("all", HTMLInputElement);
  all.onchange = () => {
    for (const { box } of rows) box.checked = all.checked;
    showSelection();
  };
  for (const button of buttons) {
    button.onclick = () => {
      const chosen = selected();
      const verdict = button.value === "clear" ? "withdrawn" : button.value;
      const terms = chosen.map((it) => it.term);
      submit({ verdict: button.value, terms }, `Saved: ${count(terms.length, "term")} ${verdict}.`);
      chosen.at(-1)?.box.focus({ preventScroll: true });
    };
  }
  part("undo").onclick = () => {
    if (document.activeElement === part("undo")) rows[anchor]?.box.focus({ preventScroll: true });
    submit({ undo: last.id }, "Undone.");
  };
  const [accept, reject, unsure] = buttons;
  onKeys({
    a: () => accept?.click(),
    r: () => reject?.click(),
    u: () => unsure?.click(),
    z: () => part("undo").hidden || part("undo").click(),
  });
  outbox.onSettled(showSettled);
  showSelection();
}

onKeys({ "/": () => find("search", HTMLInputElement).select() });
if (rows.length > 0) enableSelection();
