/** @import { View } from "../view.js" */
import { colour } from "../dom.js";
import { date, shortDate } from "../format.js";
import { empty } from "./card.js";
import { chart } from "./chart.js";
import { legend } from "./elements.js";

const dayMillis = 86_400_000;

/**
 * Draws some of a player's or a guild's scores by cutoff.
 * @param {View} view
 * @param {[score: string, label: string, colour: string][]} series
 * @param {(x: Score) => string} show
 * @param {number} leastTop The axis reaches at least this, so that a tiny risk looks tiny.
 */
export async function scoresOverTime(view, series, show, leastTop) {
  /** @type {List<PastScores>} */
  const { items } = await view.ask([view.section, view.id, "history"]);
  // Of several runs with one cutoff, the last counts.
  const latest = [...new Map(items.map((past) => [past.cutoff, past])).values()];
  // Earlier releases' lapse risk was about other days, so it is not drawn beside today's.
  const meaning = latest.at(-1)?.lapse_from_day;
  /** @type {PastScores[]} */
  const runs = latest.map((past) => (past.lapse_from_day === meaning ? past : Object.assign({}, past, { lapse_risk: null })));
  const known = series.filter(([score]) => runs.some((past) => past[score] != null));
  if (!known.length) return empty("No run has given this score.");
  if (runs.length === 1) return empty(`Only the run of ${date(runs[0].cutoff)} has scored this so far. Each later run adds a point.`);
  const times = runs.map((past) => Date.parse(past.cutoff));
  const datasets = known.map(([score, label, name]) => ({
    label,
    // A null leaves a gap in the line.
    data: runs.map((past, i) => ({ x: times[i], y: past[score] ?? Number.NaN })),
    borderColor: colour(name),
    backgroundColor: colour(name),
    borderWidth: 2,
    pointRadius: 3,
    clip: 5,
  }));
  const label = known.map(
    ([score, name]) => `${name}: ${runs.map((past) => `${show(past[score])} on ${shortDate(past.cutoff)}`).join(", ")}`,
  );
  const [min, max] = [times[0], times[times.length - 1]];
  const step = dayMillis * Math.ceil((max - min) / dayMillis / 4);
  const drawn = chart(view.signal, label.join(". "), {
    type: "line",
    data: { datasets },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          type: "linear",
          min,
          max,
          grid: { display: false },
          afterBuildTicks: (axis) => {
            axis.ticks = d3.range(min, max + 1, step).map((value) => ({ value }));
          },
          ticks: { maxRotation: 0, callback: (x) => shortDate(Number(x)) },
        },
        y: { min: 0, suggestedMax: leastTop, border: { display: false }, ticks: { maxTicksLimit: 6, callback: (y) => show(Number(y)) } },
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([{ dataIndex: i }]) => `${date(runs[i].cutoff)}, run ${runs[i].run}`,
            label: (item) => `${item.dataset.label}: ${show(runs[item.dataIndex][known[item.datasetIndex][0]])}`,
          },
        },
      },
    },
  });
  return [drawn, series.length > 1 && legend(known.map(([, name, shade]) => [shade, name]))];
}
