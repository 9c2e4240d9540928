// Talks to the server, as whoever is reviewing.

const NAME = "termbase.reviewer";
const LONGEST_WAIT_MS = 60_000;

const page = document.body.dataset;
export const corpus = page.corpus ?? "";
export const isSignedIn = "signedIn" in page;
export const reviewer = (!isSignedIn && localStorage.getItem(NAME)) || (page.reviewer ?? "");

/** @param {string} name Empty for the server's own choice. */
export const rename = (name) => localStorage.setItem(NAME, name);

export class Failure extends Error {
  /**
   * @param {number} status 0 when there was no answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : "."));
    this.status = status;
  }

  /** @param {unknown} error */
  static of(error) {
    return error instanceof Failure ? error : new Failure(0, "the server does not answer");
  }

  /** Whether the same request would be refused again, however long one waits. */
  get isRefusal() {
    return this.status >= 400 && this.status < 500 && ![401, 408, 429].includes(this.status);
  }
}

/**
 * Throws a Failure unless the server says that it is done.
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
      // Half a surrogate pair, as cutting a note short can leave, is not JSON to the server.
      body: JSON.stringify(body, (_, it) => (typeof it === "string" ? it.toWellFormed() : it)),
      signal: AbortSignal.timeout(LONGEST_WAIT_MS),
    });
    const answer = await response.json();
    if (!response.ok) throw new Failure(response.status, answer.error);
    return answer;
  } catch (error) {
    throw Failure.of(error);
  }
}
