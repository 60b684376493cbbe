/** @import { View } from "../view.js" */
/** @import { Column } from "./table.js" */
import { h } from "../dom.js";
import { number } from "../format.js";
import { guildLink, playerLink, risk, tags, wideBands } from "./marks.js";

/** Why a player has no quit risk, by status. */
export const unscored = new Map([
  ["no_guild", "In no guild at the cutoff"],
  ["inactive", "Not seen in the 14 days before the cutoff"],
  ["new", "First seen after the cutoff"],
  ["no_run", "No run has scored this server yet"],
]);

/**
 * @param {View} view
 * @returns {Record<string, Column<Player>>}
 */
export const playerColumns = (view) => ({
  player: ["Player", (p) => playerLink(view, p), "name"],
  guild: ["Guild", (p) => guildLink(view, p.guild, p.guild_name), "name quiet extra"],
  risk: ["Quit risk", (p) => risk(p.quit_risk), "figure"],
  damage: ["Damage", (p) => number(p.damage_if_quit, 2), "figure"],
  value: ["Value at risk", (p) => number(p.value_at_risk, 2), "figure extra"],
  lapse: ["Lapse risk", (p) => risk(p.lapse_risk, wideBands), "figure extra"],
  why: ["Why", (p) => h("span", { class: "note" }, unscored.get(p.status) ?? p.reasons.slice(0, 2).join(" · ")), "extra"],
});

/**
 * @param {View} view
 * @returns {Record<string, Column<Guild>>}
 */
export const guildColumns = (view) => ({
  guild: ["Guild", (g) => guildLink(view, g.id, g.name), "name"],
  tagged: ["Guild", (g) => h("div", { class: "chips" }, guildLink(view, g.id, g.name), tags(g.tags))],
  size: ["Members", (g) => number(g.size), "figure extra"],
  active: ["Active", (g) => number(g.active_members), "figure"],
  quits: ["Expected quits", (g) => number(g.expected_quits, 1), "figure extra"],
  collapse: ["Collapse risk", (g) => risk(g.collapse_risk, wideBands), "figure"],
});
