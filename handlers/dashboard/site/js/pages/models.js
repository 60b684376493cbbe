/** @import { View } from "../view.js" */
import { button, fill, h } from "../dom.js";
import { count, date, moment, number, percent, words } from "../format.js";
import { card, empty, grid, heading, note, notice } from "../parts/card.js";
import { curve } from "../parts/curve.js";
import { bars, meter } from "../parts/elements.js";
import { table } from "../parts/table.js";
import { borrowing, isJudged, metricMeaning, metricName, verdict } from "../parts/trust.js";
import { campaignsCard } from "./campaigns.js";
import { experimentsCard } from "./experiments.js";

/** @param {View} view */
export async function modelsPage(view) {
  /** @type {Paged<Run>} */
  const runs = await view.ask(["runs"], { limit: 30 });
  const id = view.id || view.server.run || runs.items[0]?.id;
  if (!id) return [heading("Models", []), grid(experimentsCard(view), campaignsCard(view))];
  /** @type {Run} */
  const run = runs.items.find((r) => r.id === id) ?? (await view.ask(["runs", id]));
  return [
    heading("Models", [
      `Run ${run.id}, ${run.state}`,
      `Cutoff ${date(run.cutoff)}`,
      "Judged on recent weeks that the models were not trained on",
    ]),
    ...[run.reason, ...(run.quality.warnings ?? [])].map((text) => text && notice(text)),
    ...outputs(view, run.quality),
    grid(
      card({ title: "Runs", about: "The stored runs, newest first." }, () => [
        runTable(view, runs.items),
        featuresOff(run.quality.features_off),
      ]),
      experimentsCard(view),
      campaignsCard(view),
    ),
  ];
}

/** @param {Quality} m */
const headline = (m) => (isJudged(m) ? m.metrics?.[0] : undefined);

/**
 * Every output's headline figure, and below it the details of the one picked.
 * @param {View} view
 * @param {Run["quality"]} quality
 */
function outputs(view, { models, borrowed = [] }) {
  if (!models.length) return [];
  const details = grid();
  const buttons = new Map(models.map((m) => [m, button(words(m.output), () => pick(m, true), { class: "plain" })]));
  /** @type {(model: Quality, byUser: boolean) => void} */
  function pick(model, byUser) {
    for (const [m, element] of buttons) element.ariaPressed = String(m === model);
    if (byUser) view.remember("output", [model.output]);
    fill(details, detailCards(view, model));
  }
  pick(models.find((m) => m.output === view.query.get("output")) ?? models[0], false);
  const summary = table(
    [
      ["Output", (m) => [buttons.get(m), note(verdict(m), " ", borrowing(m, borrowed))]],
      ["Simple rule", (m) => h("span", { class: "muted" }, words(m.rule), m.fallback && " (in use)"), "extra"],
      [
        "Measure",
        (m) => (m.metrics && isJudged(m) ? metricName(m.metrics[0].metric) : h("span", { class: "muted" }, "Too few cases")),
        "extra",
      ],
      ["Model", (m) => number(headline(m)?.model, 3), "figure"],
      ["Rule", (m) => number(headline(m)?.rule, 3), "figure"],
      ["Compared", (m) => isJudged(m) && [meter(headline(m)?.model ?? 0), meter(headline(m)?.rule ?? 0, "unscored")], "pair extra"],
    ],
    models,
  );
  return [
    grid(card({ title: "Models beside simple rules", about: "Higher is better. Pick an output for its details." }, () => summary)),
    details,
  ];
}

/**
 * @param {View} view
 * @param {Quality} m
 */
function detailCards(view, m) {
  const { metrics = [], importance = [], calibration, gain } = m;
  const figures = table(
    [
      ["Measure", (row) => [metricName(row.metric), note(metricMeaning(row.metric))]],
      ["Model", (row) => number(row.model, 3), "figure"],
      ["Rule", (row) => number(row.rule, 3), "figure"],
    ],
    metrics,
  );
  return [
    card(
      {
        title: words(m.output),
        about: `Model: ${m.model}. Judged on ${count(m.cases, "case")}, ${number(m.positives)} of them positive.`,
        span: 6,
      },
      () => [
        h("p", {}, verdict(m)),
        m.fallback && note(`The rule is used instead, because ${m.fallback}.`),
        !!m.rule_share && note(`These figures are for a blend in which the rule has a weight of ${percent(m.rule_share)}.`),
        metrics.length ? figures : empty("There are too few cases to judge it yet."),
      ],
    ),
    card({ title: "Feature importance", about: "Each feature’s share in the model.", span: 6 }, () =>
      importance.length
        ? bars(importance.slice(0, 8).map((f) => [words(f.feature), f.share, percent(f.share)]))
        : empty("This output has no features of its own."),
    ),
    calibration &&
      card({ title: "Calibration", about: "Near the line, a risk means what it says.", span: 6 }, () =>
        curve(view, calibration, "Predicted", "Observed", "Perfect"),
      ),
    gain &&
      card({ title: "Gain", about: "How many cases are found by looking at the riskiest first.", span: 6 }, () =>
        curve(view, gain, "Looked at", "Found", "By chance"),
      ),
  ];
}

/**
 * @param {View} view
 * @param {Run[]} runs
 */
function runTable(view, runs) {
  /** @type {(output: string, metric: string) => (run: Run) => string} */
  const versus = (output, metric) => (run) => {
    const found = run.quality.models.find((m) => m.output.startsWith(output) && isJudged(m))?.metrics?.find((m) => m.metric === metric);
    return found ? `${number(found.model, 3)} / ${number(found.rule, 3)}` : "–";
  };
  return table(
    [
      ["Run", (run) => h("a", { href: view.link(["models", run.id]) }, `Run ${run.id}`), "name"],
      ["State", (run) => words(run.state)],
      ["Cutoff", (run) => date(run.cutoff)],
      ["Made", (run) => moment(run.created_at), "extra"],
      ["Quit ROC AUC / rule", versus("quit_risk", "roc_auc"), "figure extra"],
      ["Guild NDCG@5 / rule", versus("recommended", "ndcg5"), "figure extra"],
    ],
    runs,
  );
}

/** @param {string[]} lines */
const featuresOff = (lines = []) =>
  lines.length > 0 &&
  h(
    "details",
    { class: "aside" },
    h("summary", {}, "Features that these logs cannot feed"),
    lines.map((line) => note(line)),
  );
