// The form that edits an entry. It sends only what has changed, with what that was before, so that
// two people's edits do not overwrite each other.

import { Failure, call, corpus, reviewer } from "./api.js";
import { part, say } from "./dom.js";

/**
 * Returns a function that tells whether the form has unsaved changes.
 * @param {HTMLFormElement} form
 * @param {string} term
 */
export function editEntry(form, term) {
  /** @type {NodeListOf<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>} */
  const controls = form.querySelectorAll("[name]");
  const read = () => Object.fromEntries([...controls].map((it) => [it.name, it.value]));
  let was = read();
  const changes = () => Object.entries(read()).filter(([name, value]) => value !== was[name]);

  /** @param {string} text */
  const report = (text, isProblem = false) => {
    say("entry-state", text);
    part("entry-state").className = isProblem ? "problem" : "soft";
  };

  form.oninput = () => report(changes().length > 0 ? "Not saved yet." : "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [sent, fields] = [read(), Object.fromEntries(changes())];
    report("Saving…");
    /** @type {{fields: Record<string, string>, without_entry: string[]} | Failure} */
    const answer = await call("POST", "entry", { corpus, reviewer, term, fields, was }).catch(
      Failure.of,
    );
    if (answer instanceof Failure) return report(`Not saved. ${answer.message}`, true);
    was = answer.fields;
    // What has been typed meanwhile stays.
    for (const it of controls) if (it.value === sent[it.name]) it.value = was[it.name] ?? "";
    const loose = answer.without_entry.map((it) => ` “${it}” has no entry yet.`).join("");
    report(changes().length > 0 ? "Not saved yet." : `Saved.${loose}`);
  };
  addEventListener("beforeunload", (event) => changes().length > 0 && event.preventDefault());
  return () => changes().length > 0;
}
