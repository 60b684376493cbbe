import { key } from "../api.js";
import { form, h } from "../dom.js";
import { reload } from "../view.js";

export function signInPage() {
  const refused = key.get() !== null;
  key.forget();
  // A header can hold only ASCII.
  const field = h("input", { type: "password", name: "key", required: true, autofocus: true, autocomplete: "off", pattern: "[ -~]+" });
  const entry = form(
    { class: "alone card" },
    (fields) => {
      key.set(fields.key.trim());
      reload();
    },
    h("h1", {}, "Sign in"),
    h(
      "p",
      { class: "muted" },
      "This service needs an API key. One with the read scope is enough: ",
      h("code", {}, "guildgraph keys create"),
      " makes it.",
    ),
    h("label", {}, "API key", field),
    refused && h("p", { class: "notice", role: "alert" }, "That key was not accepted."),
    h("button", { class: "primary" }, "Sign in"),
  );
  return [entry];
}

export function welcomePage() {
  const steps = h("pre", {}, "guildgraph sync census.csv\nguildgraph run");
  return [
    h(
      "div",
      { class: "alone card" },
      h("h1", {}, "No logs yet"),
      h("p", { class: "muted" }, "Bring in a game’s logs and score them, then reload this page."),
      steps,
    ),
  ];
}
