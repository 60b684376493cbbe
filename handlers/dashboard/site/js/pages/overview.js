/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { ago, date, hoursSince, moment, number, percent } from "../format.js";
import { card, empty, grid, heading, notice, stats } from "../parts/card.js";
import { guildColumns, playerColumns } from "../parts/columns.js";
import { dot, guildLink, playerLink } from "../parts/marks.js";
import { table } from "../parts/table.js";
import { turnoverChart } from "../parts/timeline.js";

/** A nightly feed is late after this long. */
const staleHours = 36;

/** @param {View} view */
export function overviewPage(view) {
  const s = view.server;
  return [
    heading("Overview", [`Server ${s.server}`, s.run && `Run ${s.run}, cutoff ${date(s.cutoff)}`], freshness(s)),
    ...notices(view),
    stats(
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
      playersCard(view),
      guildsCard(view),
    ),
  ];
}

/** @param {Server} server */
function freshness({ complete_until: until, syncing }) {
  if (!until) return h("p", { class: "freshness" }, dot("unscored"), "No play logged");
  const late = hoursSince(until) > staleHours;
  return h(
    "p",
    { class: "freshness" },
    dot(late ? "risk-2" : "joins"),
    `Logs to ${moment(until)} · ${syncing ? "syncing now" : ago(until)}`,
  );
}

/** @param {View} view */
function notices(view) {
  const s = view.server;
  const behind = s.cutoff && s.complete_until && hoursSince(s.cutoff) - hoursSince(s.complete_until) > staleHours;
  const run = h("code", {}, `guildgraph run --server ${s.server}`);
  return [
    s.trouble && notice(`This is not the latest: ${s.trouble}.`),
    !s.run && notice("There are no scores yet. ", run, " makes them."),
    behind && notice("The scores are older than the logs. ", run, " renews them."),
    s.warnings.length > 0 &&
      notice(
        h(
          "a",
          { href: view.link(["models"]) },
          s.warnings.length > 1 ? `This run has ${s.warnings.length} warnings.` : "This run has a warning.",
        ),
      ),
  ];
}

/** @param {View} view */
function playersCard(view) {
  const action = h("a", { href: view.link(["players"]) }, "All players");
  return card({ title: "Look after first", about: "Likely to quit, and likely to be followed.", span: 7, action }, async () => {
    /** @type {Paged<Player>} */
    const { items } = await view.ask(["players"], { status: "scored", limit: 6 });
    const { risk, damage } = playerColumns(view);
    /** @param {Player} p */
    const who = (p) => [
      playerLink(view, p),
      " ",
      h("span", { class: "quiet after" }, guildLink(view, p.guild, p.guild_name)),
      h("p", { class: "note" }, p.reasons[0]),
    ];
    return items.length
      ? table([["Player", who], risk, [damage[0], damage[1], "figure extra"]], items)
      : empty("No guild member has a score.");
  });
}

/** @param {View} view */
function guildsCard(view) {
  const action = h("a", { href: view.link(["guilds"]) }, "All guilds");
  return card(
    { title: "Guilds in trouble", about: "The risk of losing half the active members in four weeks.", span: 5, action },
    async () => {
      /** @type {Paged<Guild>} */
      const { items } = await view.ask(["guilds"], { min_active_members: 5, limit: 9 });
      const { guild, active, quits, collapse } = guildColumns(view);
      return items.length ? table([guild, active, quits, collapse], items) : empty("No scored guild has five active members.");
    },
  );
}
