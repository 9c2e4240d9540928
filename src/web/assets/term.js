// A term's page: a verdict, and the entry.

import "./frame.js";
import { find, part, say } from "./dom.js";
import { editEntry } from "./entry.js";
import * as outbox from "./outbox.js";

const term = { term: part("term").textContent ?? "", term_id: part("term").dataset.id ?? "" };
const form = document.getElementById("entry");
const isEditing = form instanceof HTMLFormElement ? editEntry(form, term.term) : () => false;
let last = "";

for (const button of part("judge").querySelectorAll("button")) {
  if (button.value === history.state?.pressed) button.focus({ preventScroll: true });
  button.onclick = () => {
    last = outbox.submit({
      verdict: button.value,
      terms: [term],
      note: find("note", HTMLInputElement).value,
      final: button.value !== "clear" && find("final", HTMLInputElement).checked,
    });
  };
}
history.replaceState(null, "");

// A verdict changes the history, and whether there is an entry.
outbox.onSettled((sent, terms) => {
  if (sent.id !== last) return;
  if (!isEditing()) {
    history.replaceState({ pressed: sent.verdict }, "");
    location.reload();
  } else if (terms?.[0]) {
    const { verdict, disputed } = terms[0];
    say("standing", disputed ? "disputed" : (verdict ?? "withdrawn"));
    part("standing").className = `badge ${verdict ?? ""}`;
  }
});
