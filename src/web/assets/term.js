// A term's page: a verdict, and the entry.

import { reviewer } from "./api.js";
import { find, onPress, part, say } from "./dom.js";
import { editEntry } from "./entry.js";
import { withName } from "./frame.js";
import * as notes from "./notes.js";
import * as outbox from "./outbox.js";
import { outcome, stateOf } from "./outcome.js";

const { id = "", seen, verdicts = "[]" } = part("term").dataset;
const term = { term: part("term").textContent ?? "", term_id: id, seen };
const form = document.getElementById("entry");
const isEditing = form instanceof HTMLFormElement ? editEntry(form, term) : () => false;
const final = find("final", HTMLInputElement);
/** @type {{reviewer: string, note: string | null, final: boolean, imported: boolean}[]} */
const standing = JSON.parse(verdicts);
const own = standing.find((it) => it.reviewer === reviewer && !it.imported);
/** The note and the tick that the reviewer's verdict has now. */
let given = { note: own?.note ?? "", final: own?.final ?? false };
/** The submission that was last made here, and the button that made it if a key did. */
let last = { id: "", focused: "" };

notes.field.value = notes.of(term) ?? given.note;
final.checked = given.final;
const typed = () => (notes.field.value === given.note ? undefined : notes.field.value);
notes.field.oninput = () => notes.keep(term, typed() ?? "");

/**
 * @param {string} verdict
 * @param {boolean} byKey
 */
function judge(verdict, byKey) {
  if (!notes.isShortEnough()) return;
  // The server keeps a note and a tick that it is told nothing of, if the verdict is the same.
  const isFinal = verdict !== "clear" && (final.checked || (given.final ? false : undefined));
  const action = { verdict, note: typed(), final: isFinal };
  last = { id: outbox.submit(action, [term]), focused: byKey ? verdict : "" };
}

for (const button of part("judge").querySelectorAll("button")) {
  if (button.value === history.state?.focused) button.focus({ preventScroll: true });
  onPress(button, (event) => withName(() => judge(button.value, event.detail === 0)));
}
say("outcome", history.state?.outcome ?? "");
history.replaceState(null, "");

outbox.watch(() => {
  if (!outbox.waiting().some((it) => it.id === last.id)) return;
  say("outcome", outbox.trouble || outbox.refusals.has(last.id) ? "Not saved." : "Saving…");
});

outbox.onSettled((sent, terms) => {
  const now = terms?.[0];
  if (now?.recorded && sent.note && sent.note === notes.of(term)) notes.keep(term, "");
  if (sent.id !== last.id) return;
  say("outcome", outcome(sent, terms));
  if (!now?.recorded) return;
  if (isEditing()) {
    given = { note: sent.note ?? given.note, final: !!sent.final };
    say("standing", stateOf(now));
    part("standing").className = `badge ${now.verdict ?? ""}`;
    return;
  }
  // A verdict changes the history, and whether there is an entry. The corpus may have a new name.
  const address = new URL(location.href);
  address.searchParams.set("corpus", now.corpus);
  history.replaceState({ focused: last.focused, outcome: outcome(sent, terms) }, "", address);
  location.reload();
});
