// The field for a verdict's note. What is typed there stays with its term, in the browser, until a
// verdict takes it along.

import { corpus, isSignedIn, reviewer } from "./api.js";
import { find, number } from "./dom.js";
import { Kept } from "./storage.js";

/** @typedef {{term: string, term_id: string}} Term */

export const field = find("note", HTMLInputElement);
/** The attribute `maxlength` would cut a pasted note short without a word. */
const LONGEST = Number(field.dataset.longest);

/** Without sign-in they are the browser's, so they stay with a reviewer who takes another name. */
const drafts = new Kept(["notes", corpus.corpus_key, isSignedIn ? reviewer : ""]);

/** @returns {(Term & {note: string})[]} */
export const all = () => drafts.all();

/**
 * @param {Term} term
 * @returns {string | undefined}
 */
export const of = (term) => drafts.get(term.term_id)?.note;

/**
 * @param {Term} term
 * @param {string} note Empty to keep none.
 */
export function keep({ term, term_id }, note) {
  if (note) drafts.set(term_id, { term, term_id, note });
  else drafts.delete(term_id);
}

/** Whether the server will take the note. If not, the field says why. */
export function isShortEnough() {
  const length = [...field.value].length;
  const problem = `A note has at most ${number(LONGEST)} characters, and this has ${number(length)}.`;
  field.setCustomValidity(length > LONGEST ? problem : "");
  return field.reportValidity();
}

field.addEventListener("input", () => field.setCustomValidity(""));
addEventListener("beforeunload", (event) => {
  if (drafts.overflow.size > 0) event.preventDefault();
});
