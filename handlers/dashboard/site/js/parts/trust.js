import { count, percent, words } from "../format.js";

/** Below this many positive cases, a measure is mostly noise. */
const leastPositives = 20;

/** What each measure that has a level of chance gives by chance, with a margin. */
const chanceLevels = new Map([
  ["roc_auc", 0.55],
  ["correlation", 0.1],
]);

/** @type {Map<string, [name: string, meaning: string]>} */
const metrics = new Map([
  ["roc_auc", ["ROC AUC", "How often a positive case ranks above a negative one. Chance gives 0.5."]],
  ["average_precision", ["Average precision", "The share of positives near the top of the list. Chance gives their share of all cases."]],
  ["brier_skill", ["Brier skill", "How much closer the risks are than one rate for everyone, which gives 0."]],
  ["correlation", ["Correlation", "How closely the prediction follows what happened, from −1 to 1."]],
  ["top_5_percent", ["Found in the top 5%", "The share of positives in the top 5% of the list. Chance gives 0.05."]],
  ["ndcg5", ["NDCG@5", "1 if the guild that they joined was first, less further down, and 0 past fifth."]],
  ["hr5", ["HR@5", "How often the guild that they joined was among the first five."]],
  ["mrr5", ["MRR@5", "One over the place of the guild that they joined, and 0 past fifth."]],
]);

/** @param {string} name */
export const metricName = (name) => metrics.get(name)?.[0] ?? words(name);

/** @param {string} name */
export const metricMeaning = (name) => metrics.get(name)?.[1];

/** @param {Quality} m */
export const isJudged = (m) => Boolean(m.metrics?.length) && m.positives >= leastPositives;

/**
 * Says whether a score can be trusted, by its first measure.
 * @param {Quality} m
 */
export function verdict(m) {
  const first = m.metrics?.[0];
  if (!first || !isJudged(m))
    return `Not proven: ${m.positives ? `only ${count(m.positives, "positive case")}` : "no case"} to judge it on.`;
  const inUse = m.fallback ? first.rule : first.model;
  if (inUse < (chanceLevels.get(first.metric) ?? 0)) return "Do not rely on it: it is little better than chance.";
  if (m.fallback) return "It comes from the simple rule.";
  return first.model > first.rule ? "It did better than the simple rule." : "It did no better than the simple rule.";
}

/**
 * @param {Quality} m
 * @param {Borrowed[]} all
 */
export function borrowing(m, all) {
  const found = all.find((b) => m.output === b.output || m.output.startsWith(`${b.output}_`));
  if (!found) return undefined;
  const lenders = [...(found.servers ?? []).map((name) => `server ${name}`), ...(found.prior ? ["the built-in prior"] : [])];
  return `${percent(found.weight)} of it is borrowed from ${new Intl.ListFormat("en-GB").format(lenders)}.`;
}
