/** @import { View } from "../view.js" */
/** @import { Column } from "./table.js" */
import { h } from "../dom.js";
import { date, number, percent, points, words } from "../format.js";
import { note } from "./card.js";
import { guildLink, playerLink, risk, tags, wideBands } from "./elements.js";
import { badges } from "./marks.js";
import { orUnknown } from "./unknown.js";

/** Why a player has no quit risk, by status. */
const unscored = new Map([
  ["no_guild", "In no guild at the cutoff"],
  ["inactive", "Not seen in the 14 days before the cutoff"],
  ["new", "First seen after the cutoff"],
  ["no_run", "No run has scored this server yet"],
]);

/**
 * Why a player has no quit risk in their present guild, or undefined if they have one.
 * @param {Person} p
 */
export const whyUnscored = (p) => transfer(p) ?? (p.moved ? "Moved since the run" : unscored.get(p.status));

/** @param {Person} p */
const transfer = (p) => p.transferred_to && `Transferred to server ${p.transferred_to}`;

/**
 * The same for the risk of leaving the game, which needs no guild.
 * @param {Person} p
 */
const whyNoLapseRisk = (p) => transfer(p) ?? (p.status === "no_guild" ? undefined : unscored.get(p.status));

/**
 * The days that the published run's lapse risk is about.
 * @param {View} view
 */
export const lapseDays = (view) => (view.server.lapse_from_day === 1 ? "in the next 14 days" : "from the 8th to the 21st day");

/** @param {string[]} reasons */
const firstReasons = (reasons) => reasons.slice(0, 2).join(" · ");

/**
 * A column that can be sorted by has the name that the API's sort takes.
 * @param {View} view
 * @returns {Record<string, Column<Player>>}
 */
export const playerColumns = (view) => ({
  player: ["Player", (p) => h("div", { class: "chips" }, playerLink(view, p), ...badges(p))],
  id: ["Id", (p) => h("code", {}, p.id), "name"],
  guild: ["Guild", (p) => guildLink(view, p.guild, p.guild_name), "quiet extra"],
  quit_risk: ["Quit risk", (p) => orUnknown(p, "quit_risk", risk(p.quit_risk)), "figure"],
  damage_if_quit: ["Damage", (p) => orUnknown(p, "damage_if_quit", damage(p)), "figure extra"],
  value_at_risk: ["Value at risk", (p) => orUnknown(p, "value_at_risk", number(p.value_at_risk, 2)), "figure extra"],
  lapse_risk: ["Lapse risk", lapseRisk, "figure"],
  lapseAside: ["Lapse risk", lapseRisk, "figure extra"],
  lapse_value_at_risk: [
    "Lapse value at risk",
    (p) => orUnknown(p, "lapse_value_at_risk", number(p.lapse_value_at_risk, 2)),
    "figure extra",
  ],
  last_played: ["Last played", (p) => date(p.last_played), "figure extra"],
  stage: ["Stage", (p) => orUnknown(p, "stage", p.stage ? words(p.stage) : number(null)), "quiet extra"],
  return_chance: ["Return chance", (p) => percent(p.return_chance), "figure"],
  best_contact: ["Who could ask them", (p) => p.best_contact && playerLink(view, { id: p.best_contact }), "extra"],
  why: ["Why", (p) => h("span", { class: "note" }, whyUnscored(p) ?? firstReasons(p.reasons)), "extra"],
  whyLapse: ["Why", (p) => h("span", { class: "note" }, whyNoLapseRisk(p) ?? firstReasons(p.lapse_reasons)), "extra"],
});

/** @param {Person} p */
const lapseRisk = (p) => orUnknown(p, "lapse_risk", risk(p.lapse_risk, wideBands));

/** @param {Person} p */
const damage = (p) => [
  number(p.damage_if_quit, 2),
  p.damage_inferred && p.damage_if_quit != null && h("abbr", { title: "Inferred from shared guilds and moves" }, "*"),
];

/**
 * @param {View} view
 * @returns {Record<string, Column<Guild>>}
 */
export const guildColumns = (view) => ({
  guild: ["Guild", (g) => h("div", { class: "chips" }, guildLink(view, g.id, g.name), ...badges(g))],
  explained: ["Guild", (g) => [h("div", { class: "chips" }, guildLink(view, g.id, g.name), ...badges(g)), note(whyLoss(g))]],
  tagged: ["Guild", (g) => h("div", { class: "chips" }, guildLink(view, g.id, g.name), ...badges(g), tags(g.tags))],
  id: ["Id", (g) => h("code", {}, g.id), "name"],
  size: ["Members", (g) => number(g.size), "figure extra"],
  active_members: ["Active", (g) => number(g.active_members), "figure extra"],
  expected_loss: ["Expected loss", (g) => orUnknown(g, "expected_loss", number(g.expected_loss, 1)), "figure extra"],
  expected_quits: ["Expected quits", (g) => orUnknown(g, "expected_quits", number(g.expected_quits, 1)), "figure extra"],
  collapse_risk: ["Collapse risk", (g) => orUnknown(g, "collapse_risk", risk(g.collapse_risk, wideBands)), "figure"],
  newcomer_retention: ["Newcomers kept", (g) => orUnknown(g, "newcomer_retention", points(g.newcomer_retention)), "figure extra"],
  why: ["Why", (g) => h("span", { class: "note" }, whyLoss(g)), "extra"],
});

/** @param {Guild} g A run of an earlier release has only the reasons for its quit risk. */
const whyLoss = (g) => g.loss_reason ?? g.reasons.find((_, i) => g.reason_effects[i] > 0);

/**
 * Picks columns by name. The one that the rows are sorted by says so, and stays on a phone.
 * @template T
 * @param {Record<string, Column<T>>} columns
 * @param {string[]} names
 * @param {string} [sort]
 * @returns {Column<T>[]}
 */
export const pickColumns = (columns, names, sort) =>
  names.map((name) => (name === sort ? [columns[name][0], columns[name][1], "figure sorted"] : columns[name]));
