/** @import { View } from "../view.js" */
import { colour, form, h } from "../dom.js";
import { shortDate, words } from "../format.js";
import { card, load, note } from "./card.js";
import { chart } from "./chart.js";
import { legend } from "./elements.js";

/** @param {View} view */
export function impactCard(view) {
  const about = "Quits, lapses and joins in the week from a patch or an event, against what the weeks before predicted.";
  return card({ title: "Impact", about, height: 60 }, () => {
    const result = h("div", { class: "impact" });
    /** @param {Record<string, string>} fields */
    function show({ date, by }) {
      view.remember("impact", [date]);
      view.remember("by", by ? [by] : []);
      load(result, async () => effects(view, await view.ask(["impact"], { date, by })));
    }
    const [date, by] = [view.query.get("impact") ?? "", view.query.get("by") ?? ""];
    if (date) show({ date, by });
    const entry = form(
      { class: "parameters" },
      show,
      h("label", {}, "Date", h("input", { type: "date", name: "date", required: true, value: date })),
      h("label", {}, "By a portrait column", h("input", { name: "by", placeholder: "such as class", value: by })),
      h("button", {}, "Compare"),
    );
    return [entry, result];
  });
}

/**
 * Draws each outcome for all players, and says it in words for each group.
 * @param {View} view
 * @param {Impact} impact
 */
const effects = (view, { date, effects: all }) =>
  d3
    .groups(all, (effect) => effect.outcome)
    .map(([outcome, groups]) =>
      h(
        "div",
        {},
        h("h3", {}, words(outcome)),
        groups[0].series.length > 0 && seriesChart(view, date, groups[0]),
        h("p", {}, groups[0].summary),
        groups.filter((effect) => effect.group && effect.series.length > 0).map((effect) => note(`${effect.group}: ${effect.summary}`)),
      ),
    );

/**
 * @param {View} view
 * @param {string} date
 * @param {Effect} effect
 */
function seriesChart(view, date, { series, summary }) {
  const backgroundColor = series.map((day) => colour(day.date >= date ? "accent" : "unscored"));
  const drawn = chart(view.signal, summary, {
    type: "bar",
    data: {
      labels: series.map((day) => shortDate(day.date)),
      datasets: [
        {
          type: "line",
          label: "Expected",
          data: series.map((day) => day.expected),
          borderColor: colour("quits"),
          borderWidth: 2,
          pointRadius: 0,
        },
        { label: "Observed", data: series.map((day) => day.observed), backgroundColor },
      ],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        y: { min: 0, ticks: { maxTicksLimit: 5 } },
      },
    },
  });
  return [
    drawn,
    legend([
      ["unscored", "Before"],
      ["accent", "From the date"],
      ["quits", "Expected"],
    ]),
  ];
}
