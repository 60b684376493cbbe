/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { duration } from "../format.js";
import { card, empty, note } from "./card.js";

const weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const hours = Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, "0")}:00`);

/**
 * A heatmap that is also a table, so a screen reader can walk it.
 * @param {string} kind
 * @param {string[]} columns
 * @param {[label: string, minutes: number[]][]} rows
 */
function heatmap(kind, columns, rows) {
  const most = Math.max(0, ...rows.flatMap(([, minutes]) => minutes));
  if (!most) return empty("No play was logged in these 28 days.");
  const head = h(
    "tr",
    {},
    h("td"),
    columns.map((label) => h("th", { scope: "col" }, h("span", {}, label))),
  );
  const body = rows.map(([label, minutes]) => {
    const cells = minutes.map((m, i) =>
      h("td", {
        style: `--heat: ${m && 8 + (92 * m) / most}%`,
        title: `${label}, ${columns[i]}: ${duration(m)}`,
        "aria-label": duration(m),
      }),
    );
    return h("tr", {}, h("th", { scope: "row", title: label }, label), cells);
  });
  return [
    h("table", { class: `heatmap ${kind}` }, h("thead", {}, head), h("tbody", {}, body)),
    note("None", h("span", { class: "ramp" }), duration(most)),
  ];
}

/**
 * The cards of when and what a player or a guild plays.
 * @param {View} view
 */
export function habitCards(view) {
  /** @returns {Promise<Habits>} */
  const habits = () => view.ask([view.section, view.id, "habits"]);
  return [
    card({ title: "Play hours", about: "The last 28 days, in the server’s time zone.", span: 7 }, async () =>
      heatmap(
        "hours",
        hours,
        (await habits()).hours.map((minutes, day) => [weekdays[day], minutes]),
      ),
    ),
    card({ title: "Gameplay", about: "Where the time went in the last 28 days.", span: 5 }, async () =>
      heatmap(
        "gameplay",
        weekdays,
        (await habits()).gameplay.slice(0, 7).map((pastime) => [pastime.name, pastime.by_weekday]),
      ),
    ),
  ];
}
