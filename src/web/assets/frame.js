// What every page has: the menus, the reviewer's name, and whether all verdicts are saved.

import { Failure, call, isSignedIn, rename, reviewer } from "./api.js";
import { count, find, part, say } from "./dom.js";
import * as outbox from "./outbox.js";

let hasSaved = false;

function showSaving() {
  const unsent = outbox.unsent();
  const trouble = unsent.length > 0 ? outbox.trouble : null;
  const idle = hasSaved ? "All saved" : "";
  say("saving", unsent.length === 0 ? idle : trouble ? `${unsent.length} not saved` : "Saving…");
  part("saving").dataset.state = unsent.length === 0 ? "saved" : trouble ? "failed" : "busy";
  part("trouble").hidden = !trouble;
  if (!trouble) return say("trouble-text", "");

  const terms = unsent[0]?.terms ?? [];
  const what = terms.length === 1 ? `“${terms[0]?.term}”` : count(terms.length, "term");
  const refused = terms.length > 0 ? `The verdict on ${what} was refused.` : "An undo was refused.";
  const kept = `${count(unsent.length, "verdict")} not saved yet. This browser keeps trying.`;
  say("trouble-text", `${trouble.isRefusal ? refused : ""} ${trouble.message} ${kept}`.trim());
  say("retry", trouble.status === 401 ? "Sign in" : "Try again");
  part("discard").hidden = !trouble.isRefusal;
}

outbox.onSettled((_, terms) => (hasSaved = terms !== null));
outbox.watch(showSaving);
showSaving();
void outbox.send();
part("retry").onclick = () => (outbox.trouble?.status === 401 ? location.reload() : outbox.send());
part("discard").onclick = outbox.discard;

say("reviewer", reviewer);
if (isSignedIn) {
  part("sign-out").onclick = () =>
    call("DELETE", "session").then(
      () => location.reload(),
      (error) => say("sign-out", `${Failure.of(error).message} Try again`),
    );
} else {
  const form = find("rename", HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    rename(
      String(new FormData(form).get("name"))
        .replace(/\p{Cc}/gu, " ")
        .trim(),
    );
    location.reload();
  };
}

for (const menu of document.querySelectorAll("details")) {
  document.addEventListener("click", (event) => {
    if (event.target instanceof Node && !menu.contains(event.target)) menu.open = false;
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}
