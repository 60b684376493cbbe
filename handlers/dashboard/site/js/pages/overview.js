/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { number, percent } from "../format.js";
import { card, empty, grid, heading, note, notice, stats } from "../parts/card.js";
import { guildColumns, lapseDays, pickColumns, playerColumns } from "../parts/columns.js";
import { guildLink, playerLink } from "../parts/elements.js";
import { impactCard } from "../parts/impact.js";
import { badges } from "../parts/marks.js";
import { table } from "../parts/table.js";
import { turnoverChart } from "../parts/timeline.js";
import { whyUnknown } from "../parts/unknown.js";

/** @param {View} view */
export function overviewPage(view) {
  const s = view.server;
  const warnings = s.warnings.length > 1 ? `This run has ${s.warnings.length} warnings.` : "This run has a warning.";
  return [
    heading("Overview", [`Server ${s.server}`]),
    s.warnings.length > 0 && notice(h("a", { href: view.link(["models"]) }, warnings)),
    stats(
      ["Playing", number(s.stages ? (s.stages.playing ?? 0) : null), s.stages ? "on 3 or more of the last 14 days" : "the run cannot tell"],
      ["Active players", number(s.active_players), `of ${number(s.players)} ever seen`],
      [
        "In a guild",
        number(s.active_members),
        s.active_players ? `${percent((s.active_members ?? 0) / s.active_players)} of the active` : "active players",
      ],
      ["Guilds", number(s.guilds), "with a member"],
      ["Expected quits", number(s.expected_quits), "in the 7 days after the cutoff"],
    ),
    grid(
      card({ title: "Joins and quits", about: "By day, over all guilds.", height: 270 }, async () =>
        turnoverChart(view.signal, (await view.ask(["timeline"])).days),
      ),
      playersCard(view, "Leaving their guild", "Likely to quit, and likely to be followed.", "quit_risk", "value_at_risk", "reasons"),
      playersCard(view, "Leaving the game", `Likely not to play ${lapseDays(view)}.`, "lapse_risk", "lapse_value_at_risk", "lapse_reasons"),
      guildsCard(view),
      impactCard(view),
    ),
  ];
}

/**
 * @param {View} view
 * @param {string} title
 * @param {string} about
 * @param {"quit_risk" | "lapse_risk"} risk
 * @param {"value_at_risk" | "lapse_value_at_risk"} sort
 * @param {"reasons" | "lapse_reasons"} reasons
 */
function playersCard(view, title, about, risk, sort, reasons) {
  return card({ title, about, span: 6, action: h("a", { href: view.link(["players"], { sort }) }, "All players") }, async () => {
    /** @type {Paged<Player>} */
    const { items, note: caveat } = await view.ask(["players"], { sort, limit: 6 });
    const scored = items.filter((p) => p[sort] != null);
    if (!scored.length) {
      /** @type {Paged<Player>} */
      const members = await view.ask(["players"], { status: "scored", limit: 1 });
      const unknown = members.items.map((p) => whyUnknown(p, risk))[0];
      return empty(unknown ? `This cannot be known: ${unknown}.` : "No player has this score.");
    }
    /** @param {Player} p */
    const who = (p) => [
      h(
        "div",
        { class: "chips" },
        playerLink(view, p),
        h("span", { class: "quiet note" }, guildLink(view, p.guild, p.guild_name)),
        ...badges(p),
      ),
      note(p[reasons][0]),
    ];
    return [table([["Player", who], ...pickColumns(playerColumns(view), [risk, sort], sort)], scored), caveat && note(caveat)];
  });
}

/** @param {View} view */
function guildsCard(view) {
  const action = h("a", { href: view.link(["guilds"]) }, "All guilds");
  return card({ title: "Guilds in trouble", about: "By expected loss, as in the brief.", action }, async () => {
    const sort = "expected_loss";
    /** @type {Paged<Guild>} */
    const { items } = await view.ask(["guilds"], { sort, status: "scored", limit: 8 });
    const columns = pickColumns(guildColumns(view), ["explained", "active_members", sort, "expected_quits", "collapse_risk"], sort);
    return items.length ? table(columns, items) : empty("No guild has a score.");
  });
}
