// The form to sign in, which stands at the address of the page that was asked for.

import { Failure, call } from "./api.js";
import { find, say } from "./dom.js";

const form = find("sign-in", HTMLFormElement);
form.onsubmit = (event) => {
  event.preventDefault();
  say("problem", "");
  call("POST", "session", Object.fromEntries(new FormData(form))).then(
    () => location.reload(),
    (error) => say("problem", Failure.of(error).message),
  );
};
