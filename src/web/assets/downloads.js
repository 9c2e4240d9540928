// Shows the warnings that go with a download of the entries, as `termbase export` prints them.

import { Failure, call, sentence } from "./api.js";
import { make, part } from "./dom.js";

/** @type {NodeListOf<HTMLAnchorElement>} */
const links = document.querySelectorAll("a[href^='export?']");
for (const link of links) {
  link.addEventListener("click", async () => {
    link.closest("details")?.removeAttribute("open");
    /** @type {{warnings: string[]} | Failure} */
    const answer = await call("GET", `export-warnings${link.search}`);
    const warnings =
      answer instanceof Failure
        ? [`It is unknown whether the file lacks anything. ${answer.message}`]
        : answer.warnings.map(sentence);
    part("warnings").hidden = warnings.length === 0;
    part("warning-list").replaceChildren(...warnings.map((it) => make("li", "", it)));
  });
}
