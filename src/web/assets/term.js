// A term's page: a verdict, and the entry.

import "./frame.js";
import { find, part } from "./dom.js";
import { editEntry } from "./entry.js";
import * as outbox from "./outbox.js";

const term = { term: part("term").textContent ?? "", term_id: part("term").dataset.id ?? "" };
const form = document.getElementById("entry");
const isEditing = form instanceof HTMLFormElement ? editEntry(form, term.term) : () => false;
let last = "";

for (const button of part("judge").querySelectorAll("button")) {
  button.onclick = () => {
    last = outbox.submit({
      verdict: button.value,
      terms: [term],
      note: find("note", HTMLInputElement).value,
      final: button.value !== "clear" && find("final", HTMLInputElement).checked,
    });
  };
}

// A verdict changes the history, and whether there is an entry.
outbox.onSettled((sent) => sent.id === last && !isEditing() && location.reload());
