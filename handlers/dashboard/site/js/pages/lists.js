/** @import { Query } from "../api.js" */
/** @import { View } from "../view.js" */
import { h, select } from "../dom.js";
import { count } from "../format.js";
import { card, grid, heading, load } from "../parts/card.js";
import { guildColumns, playerColumns } from "../parts/columns.js";
import { pagedTable } from "../parts/table.js";

/**
 * @param {View} view
 * @param {Query} query
 */
const players = (view, query) =>
  pagedTable(Object.values(playerColumns(view)), (cursor) => view.ask(["players"], { ...query, cursor }), "No player found.");

/**
 * @param {View} view
 * @param {Query} query
 */
function guilds(view, query) {
  const { tagged, size, active, quits, collapse } = guildColumns(view);
  return pagedTable([tagged, size, active, quits, collapse], (cursor) => view.ask(["guilds"], { ...query, cursor }), "No guild found.");
}

/**
 * @param {View} view
 * @param {string} title
 * @param {string} about
 * @param {Record<string, string>} orders The first is the default.
 * @param {typeof players} rows
 */
function ranked(view, title, about, orders, rows) {
  const sort = () => view.query.get("sort") ?? Object.keys(orders)[0];
  const box = h("div", { class: "card" });
  const show = () => load(box, () => rows(view, { sort: sort(), limit: 25 }), 600);
  const choice = select("Sort by", Object.entries(orders), sort(), (order) => {
    view.remember("sort", [order]);
    show();
  });
  return [heading(title, [about], h("label", { class: "inline" }, "Sort by", choice)), show()];
}

/** @param {View} view */
export function playersPage(view) {
  const orders = {
    value_at_risk: "Value at risk",
    quit_risk: "Quit risk",
    damage_if_quit: "Damage",
    lapse_risk: "Lapse risk",
    last_seen: "Last seen",
  };
  return ranked(view, "Players", "Damage is how many are expected to follow a player out.", orders, players);
}

/** @param {View} view */
export function guildsPage(view) {
  const orders = { expected_quits: "Expected quits", collapse_risk: "Collapse risk", active_members: "Active members", size: "Members" };
  return ranked(
    view,
    "Guilds",
    `${count(view.server.guilds, "guild")} with members. Quits are those expected in the 7 days after the cutoff.`,
    orders,
    guilds,
  );
}

/** @param {View} view */
export function searchPage(view) {
  const q = view.query.get("q") ?? "";
  return [
    heading("Search", [`Ids and names that hold “${q}”`]),
    grid(
      card({ title: "Guilds", height: 80 }, () => guilds(view, { q, sort: "size", limit: 10 })),
      card({ title: "Players" }, () => players(view, { q, limit: 25 })),
    ),
  ];
}
