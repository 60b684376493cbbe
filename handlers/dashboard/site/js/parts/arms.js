/** @import { ChartDataset } from "chart.js" */
/** @import { View } from "../view.js" */
import { colour } from "../dom.js";
import { count, shortDate } from "../format.js";
import { chart } from "./chart.js";
import { legend } from "./elements.js";

/** @param {number} arm */
const series = (arm) => `series-${arm % 5}`;

/** @param {DailyMeasure} day */
const position = (day) => (day.date ? Date.parse(day.date) : (day.day ?? 0));

/**
 * Draws a measure by day: a line for each arm, in a band that is its interval.
 * @param {View} view
 * @param {string} title
 * @param {(Measure & {arm: string})[]} arms
 * @param {(x: Score) => string} show
 */
export function armsByDay(view, title, arms, show) {
  const all = arms.flatMap((arm) => arm.days);
  const [first = 0, last = 0] = d3.extent(all, position);
  if (first === last) return [];
  const dated = Boolean(all[0].date);
  // Every day has its place, so that one without cases shows as a gap.
  const places = d3.range(first, last + 1, dated ? 86_400_000 : 1);
  const days = arms.map((arm) => d3.index(arm.days, position)).map((known) => places.map((at) => known.get(at)));
  /** @type {(arm: number, field: keyof Estimate) => (number | null)[]} */
  const values = (arm, field) => days[arm].map((day) => day?.[field] ?? null);
  /** @type {ChartDataset<"bar" | "line">[]} */
  const lines = arms.map((_, i) => ({
    data: values(i, "value"),
    borderColor: colour(series(i)),
    backgroundColor: colour(series(i)),
    borderWidth: 2,
    pointRadius: places.length > 30 ? 1 : 2,
    clip: 4,
  }));
  /** @type {ChartDataset<"bar" | "line">[]} */
  const bands = arms.flatMap((_, i) => {
    const edge = { borderWidth: 0, pointRadius: 0, pointHoverRadius: 0, backgroundColor: `${colour(series(i))}26` };
    return [
      { ...edge, data: values(i, "low") },
      { ...edge, data: values(i, "high"), fill: "-1" },
    ];
  });
  // One thin day's interval would flatten every line, so a band may run off the top.
  const highest = Math.min(d3.max(all, (day) => day.high ?? day.value) ?? 0, 2 * (d3.max(all, (day) => day.value) ?? 0));
  const [, max] = d3.nice(0, highest || 1, 5);
  /** @type {(arm: number, day: DailyMeasure | undefined) => string} */
  const tell = (arm, day) =>
    `${arms[arm].arm}: ${show(day?.value ?? null)}${day?.low == null ? "" : ` (${show(day.low)} to ${show(day.high)})`}, ${count(day?.cases ?? 0, "case")}`;
  const drawn = chart(view.signal, `${title} by day`, {
    type: "line",
    data: { labels: places.map((at) => (dated ? shortDate(at) : `Day ${at}`)), datasets: [...lines, ...bands] },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { title: { display: !dated, text: "After joining" }, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        y: { min: 0, max, border: { display: false }, ticks: { maxTicksLimit: 6, callback: (y) => show(Number(y)) } },
      },
      plugins: {
        tooltip: {
          filter: (item) => item.datasetIndex < arms.length,
          callbacks: { label: ({ datasetIndex: arm, dataIndex: at }) => tell(arm, days[arm][at]) },
        },
      },
    },
  });
  return [drawn, legend(arms.map((m, i) => [series(i), m.arm]))];
}
