// Verdicts on their way to the database.
//
// Each is kept in the browser's storage until the server has confirmed it, so it outlasts a lost
// connection and a reload. They go in order, from whichever page is open. Two tabs may send the
// same one, which the server records once.

import { Failure, call, corpus, isSignedIn, reviewer } from "./api.js";

/**
 * @typedef {{term: string, term_id: string}} Term
 * @typedef {{verdict?: string, terms?: Term[], note?: string, final?: boolean, undo?: string}} Action
 * @typedef {Action & {id: string, corpus: string, reviewer: string}} Submission
 * @typedef {{term_id: string, verdict: string | null, disputed: boolean}} Standing
 */

const PREFIX = "termbase.unsent.";
const RETRY_MS = 2000;

/** @type {Set<() => void>} */
const watchers = new Set();
/** @type {Set<(sent: Submission, terms: Standing[] | null) => void>} */
const receivers = new Set();
/**
 * What this page has submitted, even if another tab has since sent it, or the storage was full.
 * @type {Map<string, Submission>}
 */
const own = new Map();
let isSending = false;
let retry = 0;

/**
 * Why the first unsent one did not go through.
 * @type {Failure | null}
 */
export let trouble = null;

/** @param {() => void} watcher Told whenever `unsent()` or `trouble` may have changed. */
export const watch = (watcher) => watchers.add(watcher);

/**
 * @param {(sent: Submission, terms: Standing[] | null) => void} receiver Told how the terms stand
 * once a submission is stored, or null once it has been discarded.
 */
export const onSettled = (receiver) => receivers.add(receiver);

const changed = () => watchers.forEach((watcher) => watcher());

/** Oldest first. Another reviewer's wait until that reviewer signs in again. */
export function unsent() {
  const all = new Map(own);
  for (const [key, text] of Object.entries(localStorage)) {
    if (key.startsWith(PREFIX)) all.set(key.slice(PREFIX.length), JSON.parse(text));
  }
  const mine = [...all.values()].filter((it) => !isSignedIn || it.reviewer === reviewer);
  return mine.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/**
 * Returns the submission's id.
 * @param {Action} action
 */
export function submit(action) {
  // Ids sort by time, even if the clock is put back.
  const time = Math.max(Date.now(), parseInt(unsent().at(-1)?.id ?? "0") + 1);
  const id = [time, ...crypto.getRandomValues(new Uint32Array(2))].join("-");
  const submission = { ...action, id, corpus, reviewer };
  own.set(id, submission);
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(submission));
  } catch {
    // The storage is full, so only this page has it.
    addEventListener("beforeunload", (event) => own.has(id) && event.preventDefault());
  }
  queueMicrotask(changed);
  void send();
  return id;
}

/**
 * @param {Submission} submission
 * @param {Standing[] | null} terms
 */
function settle(submission, terms) {
  own.delete(submission.id);
  localStorage.removeItem(PREFIX + submission.id);
  trouble = null;
  receivers.forEach((receiver) => receiver(submission, terms));
  changed();
}

export async function send() {
  if (isSending) return;
  isSending = true;
  clearTimeout(retry);
  for (let next; (next = unsent()[0]);) {
    const answer = await call("POST", "verdicts", next).catch(Failure.of);
    if (answer instanceof Failure) {
      trouble = answer;
      retry = setTimeout(send, RETRY_MS);
      break;
    }
    settle(next, answer.terms);
  }
  isSending = false;
  changed();
}

/** Gives up the first unsent one, which the server refuses. */
export function discard() {
  const first = unsent()[0];
  if (first) settle(first, null);
  void send();
}

addEventListener("online", send);
addEventListener("storage", changed);
