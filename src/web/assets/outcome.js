// Says what a submission has done, which need not be what its button said.

import { count, number } from "./dom.js";

/**
 * @typedef {import("./outbox.js").Submission} Submission
 * @typedef {import("./outbox.js").Standing} Standing
 */

/** @param {Standing} term */
export const stateOf = (term) => (term.disputed ? "disputed" : (term.verdict ?? "not judged"));

/** @param {Standing[]} terms */
function tally(terms) {
  const parts = [...Map.groupBy(terms, stateOf)].map(([state, same]) =>
    terms.length === 1 ? `it is ${state}` : `${number(same.length)} ${state}`,
  );
  return parts.join(", ");
}

/**
 * @param {Submission} sent
 * @param {Standing[] | null} answered
 */
export function outcome(sent, answered) {
  if (!answered) return "Discarded.";
  // Two rows of an older version can be one term now.
  const terms = [...new Map(answered.map((it) => [it.term_id, it])).values()];
  const done = terms.filter((it) => it.recorded);
  const [size, left] = [count(done.length, "term"), terms.length - done.length];
  if (sent.undo) {
    if (left === 0) return "Undone.";
    const since = `You have judged ${count(left, "term")} again since.`;
    return `${done.length > 0 ? `Undone for ${size}.` : "Nothing was undone."} ${since}`;
  }
  if (sent.verdict === "clear") {
    if (done.length === 0) return "You had no verdict to withdraw.";
    const standing = done.some((it) => it.verdict) ? ` Now ${tally(done)}.` : "";
    const rest = left > 0 ? ` You had no verdict on ${number(left)} more.` : "";
    return `Saved: your verdict on ${size} withdrawn.${standing}${rest}`;
  }
  if (terms.every((it) => stateOf(it) === sent.verdict))
    return `Saved: ${count(terms.length, "term")} ${sent.verdict}.`;
  return `Saved your verdict on ${count(terms.length, "term")}. With the others’ verdicts, ${tally(terms)}.`;
}
