// The terms that are ready to be shown, and what has been done with the last ones.
//
// The queue learns from each verdict, but takes a moment to answer. So the deck holds some terms in
// reserve, and swaps them for better ones after every few verdicts.

import { Failure, call, corpus, reviewer } from "./api.js";
import * as outbox from "./outbox.js";

/**
 * @typedef {import("./card.js").Card} Card
 * @typedef {{card: Card, verdict: string, note: string, submission?: string}} Step
 */

const REFILL_AFTER = 10;
const KEPT_STEPS = 50;
const MOST_LEFT_OUT = 4000;
const RETRY_MS = 2000;
const MEMORY = `termbase.deck.${JSON.stringify([corpus, reviewer])}`;

export class Deck {
  /** @type {Card[]} The first is on the screen. */
  cards = [];
  /** @type {Step[]} What can be undone, oldest first. */
  steps = [];
  /** @type {string[]} */
  skipped = [];
  version = 0;
  /** Whether the queue had nothing more to give. */
  isExhausted = false;
  /** @type {Failure | null} */
  trouble = null;

  /** The cards at the front that a refill leaves in place. */
  #held = 1;
  /** @type {string[]} The terms dealt with since the last refill began. */
  #passed = [];
  #isFilling = false;
  #retry = 0;
  #secondOpinion;
  #changed;

  /**
   * @param {boolean} secondOpinion
   * @param {() => void} changed
   */
  constructor(secondOpinion, changed) {
    this.#secondOpinion = secondOpinion;
    this.#changed = changed;
    Object.assign(this, JSON.parse(sessionStorage.getItem(MEMORY) ?? "{}"));
    addEventListener("pagehide", () => {
      sessionStorage.setItem(MEMORY, JSON.stringify({ steps: this.steps, skipped: this.skipped }));
    });
  }

  /**
   * @param {"accepted" | "rejected" | "unsure" | "skipped"} verdict
   * @param {string} note
   */
  decide(verdict, note) {
    const card = this.cards.shift();
    if (!card) return;
    const { term, term_id } = card;
    /** @type {Step} */
    const step = { card, verdict, note };
    if (verdict === "skipped") this.skipped.push(term_id);
    else step.submission = outbox.submit({ verdict, note, terms: [{ term, term_id }] });
    this.steps = [...this.steps, step].slice(-KEPT_STEPS);
    this.#held = Math.max(1, this.#held - 1);
    this.#passed.push(term_id);
    this.#refillIfDue();
    this.#changed();
  }

  /** Puts the last term back on the screen, and returns what had been done with it. */
  undo() {
    const step = this.steps.pop();
    if (!step) return;
    const id = step.card.term_id;
    if (step.submission) outbox.submit({ undo: step.submission });
    this.skipped = this.skipped.filter((other) => other !== id);
    this.cards = [step.card, ...this.cards.filter((card) => card.term_id !== id)];
    this.#held += 1;
    this.#changed();
    return step;
  }

  unskip() {
    this.skipped = [];
    void this.refill();
  }

  #refillIfDue() {
    const passed = this.#passed.length;
    if (passed >= REFILL_AFTER || (passed > 0 && this.cards.length === 0)) void this.refill();
  }

  async refill() {
    if (this.#isFilling) return;
    clearTimeout(this.#retry);
    [this.#isFilling, this.isExhausted, this.#passed] = [true, false, []];
    const unsent = outbox.unsent().filter((it) => it.corpus === corpus);
    const judged = unsent.flatMap((it) => it.terms ?? []).map((term) => term.term_id);
    const request = {
      corpus,
      reviewer,
      second_opinion: this.#secondOpinion,
      without: [...this.skipped, ...judged].slice(-MOST_LEFT_OUT),
    };
    /** @type {{version: number, terms: Card[]} | Failure} */
    const answer = await call("POST", "queue", request).catch(Failure.of);
    this.#isFilling = false;
    if (answer instanceof Failure) {
      this.trouble = answer;
      this.#retry = setTimeout(() => this.refill(), RETRY_MS);
    } else {
      const held = this.cards.slice(0, this.#held);
      const known = new Set([...this.#passed, ...held.map((card) => card.term_id)]);
      this.cards = [...held, ...answer.terms.filter((card) => !known.has(card.term_id))];
      [this.trouble, this.version] = [null, answer.version];
      this.isExhausted = answer.terms.length === 0;
      this.#refillIfDue();
    }
    this.#changed();
  }
}
