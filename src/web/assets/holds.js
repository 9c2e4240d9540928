// Keeps the terms of an open review from being dealt to a colleague.
//
// The server holds a term for five minutes. The page renews its holds through a pause, and lets them
// lapse after a long one. When the reviewer is back, it asks which terms have gone to others.

import { Failure, call, corpus } from "./api.js";
import { Kept, randomId } from "./storage.js";

const RENEW_MS = 60_000;
const LONGEST_PAUSE_MS = 30 * 60_000;

const kept = new Kept(["holds"]);
/**
 * Terms are held for a browser, so they stay with a reviewer who takes another name.
 * @type {string}
 */
export const browser = kept.get("browser") ?? randomId();
kept.set("browser", browser);

/** @param {import("./deck.js").Deck} deck */
export function keepHolding(deck) {
  let [activeAt, renewedAt] = [Date.now(), Date.now()];
  /** @type {Set<string>} A term that is dealt again although it is taken is one of the last. */
  const givenUp = new Set();

  async function renewIfDue() {
    const now = Date.now();
    if (now - renewedAt < RENEW_MS || now - activeAt > LONGEST_PAUSE_MS) return;
    renewedAt = now;
    const terms = deck.cards.map((card) => card.term_id);
    /** @type {{taken: string[]} | Failure} */
    const answer = await call("POST", "holds", { ...corpus, browser, terms });
    if (answer instanceof Failure) return;
    deck.giveUp(answer.taken.filter((id) => !givenUp.has(id)));
    for (const id of answer.taken) givenUp.add(id);
  }

  setInterval(renewIfDue, RENEW_MS / 4);
  for (const event of ["focus", "keydown", "pointerdown", "pointermove"]) {
    addEventListener(event, () => {
      activeAt = Date.now();
      void renewIfDue();
    });
  }
}
