/** @import { View } from "../view.js" */
import { button, form, h } from "../dom.js";
import { date, shortDate } from "../format.js";
import { reload } from "../view.js";
import { load, notice } from "./card.js";

/** @typedef {{held_out: boolean, mark?: Mark}} Markable */

/** How many days each mark lasts unless the user says otherwise, as in the API. */
const defaultDays = { contacted: 30, snoozed: 7 };

/** @param {Mark} mark */
export function markText({ state, at, until, by, note, earlier = [] }) {
  const what = state === "snoozed" ? `Snoozed until ${date(until)}` : `Contacted on ${date(at)}`;
  const before = earlier.map((old) => ` Before, on ${date(old.at)}${old.by && ` by ${old.by}`}: ${old.note}`);
  return `${what}${by && ` by ${by}`}${note ? `: ${note}` : "."}${before.join("")}`;
}

/**
 * What the team should know before it contacts someone.
 * @param {Markable} subject
 */
export const badges = ({ held_out: heldOut, mark }) => [
  heldOut && h("span", { class: "badge alert", title: "A running campaign leaves them alone. Do not contact them." }, "Held out"),
  mark &&
    h(
      "span",
      { class: "badge", title: markText(mark) },
      mark.state === "snoozed" ? `Snoozed to ${shortDate(mark.until)}` : `Contacted ${shortDate(mark.at)}`,
    ),
];

/** @param {string} who */
export const heldOutNotice = (who) => notice(`Do not contact ${who}: a running campaign holds them out, to compare the others with.`);

/**
 * A button that opens a dialog, to set or clear a mark.
 * @param {View} view
 * @param {"players" | "incidents"} kind
 * @param {Markable & {id: string}} subject
 * @param {string} title
 */
export function markButton(view, kind, subject, title) {
  const label = subject.mark ? "Edit mark" : "Mark";
  const open = () => {
    const dialog = markDialog(view, kind, subject, title);
    element.closest("main")?.append(dialog);
    dialog.showModal();
  };
  const element = button(label, open, {
    class: "small",
    "aria-label": `${label}: ${title}`,
    "data-key": view.link([kind, subject.id, "mark"]),
  });
  return element;
}

/**
 * @param {View} view
 * @param {"players" | "incidents"} kind
 * @param {Markable & {id: string}} subject
 * @param {string} title
 */
function markDialog(view, kind, { id, mark, held_out: heldOut }, title) {
  const outcome = h("div");
  /** @type {(method: string, body?: unknown) => void} */
  const send = (method, body) =>
    load(
      outcome,
      async () => {
        await view.request([kind, id, "mark"], {}, body, method);
        dialog.close();
        reload();
        return null;
      },
      0,
    );
  const state = mark?.state ?? "contacted";
  const lasts = mark ? Math.round((Date.parse(mark.until) - Date.parse(mark.at)) / 86_400_000) : defaultDays[state];
  const days = h("input", { type: "number", name: "days", min: 1, max: 366, required: true, value: lasts });
  /** @param {Record<string, unknown>} fields */
  function save(fields) {
    const entered = { ...fields, days: Number(fields.days) };
    if (!mark) return send("PUT", entered);
    // Only what was changed is sent, so that the rest stays as it is, and as others have changed it since.
    const before = new Map(Object.entries({ ...mark, days: lasts }));
    send("PATCH", Object.fromEntries(Object.entries(entered).filter(([name, value]) => value !== before.get(name))));
  }
  const choices = Object.entries(defaultDays).map(([value, usual]) => {
    const radio = h("input", { type: "radio", name: "state", value, checked: value === state });
    radio.addEventListener("change", () => {
      days.value = String(usual);
    });
    return h("label", { class: "inline" }, radio, value === "snoozed" ? "Snoozed" : "Contacted");
  });
  const entry = form(
    {},
    save,
    h("h2", {}, title),
    heldOut && heldOutNotice(kind === "players" ? "this player" : "this guild’s members"),
    h("div", { class: "choices", role: "radiogroup", "aria-label": "Mark" }, choices),
    h("label", {}, "Note", h("textarea", { name: "note", rows: 3, maxlength: 1000 }, mark?.note)),
    h(
      "div",
      { class: "choices" },
      h("label", {}, "For how many days", days),
      h("label", {}, "Your name", h("input", { name: "by", maxlength: 100, value: mark?.by ?? "" })),
    ),
    outcome,
    h(
      "div",
      { class: "chips" },
      h("button", { class: "primary" }, "Save"),
      mark && button("Clear the mark", () => send("DELETE")),
      button("Cancel", () => dialog.close()),
    ),
  );
  const dialog = h("dialog", { "aria-label": `Mark: ${title}` }, entry);
  dialog.addEventListener("close", () => dialog.remove());
  return dialog;
}
