// Talks to the server, as whoever is reviewing.

const NAME = "termbase.reviewer";
const LONGEST_WAIT_MS = 60_000;

const page = document.body.dataset;
/** The name is for people to read. The key stays with the corpus when it is renamed. */
export const corpus = { corpus: page.corpus ?? "", corpus_key: page.corpusKey ?? "" };
export const isSignedIn = "signedIn" in page;
/** Empty until the reviewer has given a name, and on a page that says only why it failed. */
export let reviewer = (!isSignedIn && localStorage.getItem(NAME)) || (page.reviewer ?? "");

/** @param {string} name */
export function rename(name) {
  reviewer = name;
  localStorage.setItem(NAME, name);
}

export class Failure extends Error {
  /**
   * @param {number} status 0 when there was no answer.
   * @param {string} message
   * @param {Record<string, any>} details The other fields of the answer.
   */
  constructor(status, message, details = {}) {
    super(sentence(message));
    this.status = status;
    this.details = details;
  }

  /** Whether the sign-in has ended, or another tab has signed in under another name. */
  get needsSignIn() {
    return this.status === 401 || this.status === 403;
  }

  /** Whether the fault lies with this request, so that it is no use to send it again. */
  get isRefusal() {
    return [400, 409, 410, 413, 422].includes(this.status);
  }
}

/**
 * The server's messages begin in lower case and end without a stop.
 * @param {string} message
 */
export const sentence = (message) =>
  message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");

/**
 * Gives the answer if the server says that it is done, and else a Failure.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, route, body) {
  try {
    const response = await fetch(`api/${route}`, {
      method,
      headers: { "content-type": "application/json" },
      // Half a surrogate pair is not JSON to the server.
      body: JSON.stringify(body, (_, it) => (typeof it === "string" ? it.toWellFormed() : it)),
      signal: AbortSignal.timeout(LONGEST_WAIT_MS),
    });
    const answer = await response.json();
    return response.ok ? answer : new Failure(response.status, answer.error, answer);
  } catch {
    return new Failure(0, "the server does not answer");
  }
}
