/** @import { Query } from "../api.js" */
/** @import { Child } from "../dom.js" */
/** @import { View } from "../view.js" */
import { h, select } from "../dom.js";
import { count } from "../format.js";
import { card, grid, heading, load } from "../parts/card.js";
import { guildColumns, pickColumns, playerColumns } from "../parts/columns.js";
import { pagedTable } from "../parts/table.js";

/**
 * @param {View} view
 * @param {string[]} columns
 * @param {Query & {sort: string}} query
 */
const players = (view, columns, query) =>
  pagedTable(
    view,
    "players",
    pickColumns(playerColumns(view), columns, query.sort),
    (cursor) => view.ask(["players"], { limit: 25, ...query, cursor }),
    "No player found.",
  );

/** @type {typeof players} */
const guilds = (view, columns, query) =>
  pagedTable(
    view,
    "guilds",
    pickColumns(guildColumns(view), columns, query.sort),
    (cursor) => view.ask(["guilds"], { limit: 25, ...query, cursor }),
    "No guild found.",
  );

/**
 * A list under some choices, which are kept in the address.
 * @param {View} view
 * @param {string} title
 * @param {string} about
 * @param {Record<string, [label: string, options: [value: string, text: string][]]>} choices The first option is the default.
 * @param {(chosen: Record<string, string>) => Promise<Child | Child[]>} rows
 */
function list(view, title, about, choices, rows) {
  const chosen = Object.fromEntries(
    Object.entries(choices).map(([name, [, options]]) => [
      name,
      (options.find(([value]) => value === view.query.get(name)) ?? options[0])[0],
    ]),
  );
  const box = h("div", { class: "card" });
  const show = () => load(box, () => rows(chosen), 600);
  const controls = Object.entries(choices).map(([name, [label, options]]) => {
    const choice = select(label, options, chosen[name], (value) => {
      chosen[name] = value;
      view.remember(name, [value]);
      view.place.rows.clear();
      show();
    });
    return h("label", { class: "inline" }, label, choice);
  });
  return [heading(title, [about], h("div", { class: "choices" }, controls)), show()];
}

/** @type {Record<string, [text: string, query: Query]>} */
const playerFilters = {
  all: ["Everyone", {}],
  open: ["Not marked or held out", { mark: "none", held_out: "false" }],
  contacted: ["Contacted", { mark: "contacted" }],
  snoozed: ["Snoozed", { mark: "snoozed" }],
  held_out: ["Held out", { held_out: "true" }],
};

/** @type {[value: string, text: string][]} */
const stages = [
  ["playing", "Playing"],
  ["occasional", "Occasional"],
  ["away", "Away"],
  ["gone", "Gone"],
  ["all", "Any stage"],
];

/** @type {Record<string, string[]>} The columns that go with an order. */
const figuresBySort = {
  lapse_value_at_risk: ["lapse_risk", "lapse_value_at_risk", "whyLapse"],
  lapse_risk: ["lapse_risk", "lapse_value_at_risk", "whyLapse"],
  return_chance: ["return_chance", "last_played", "best_contact"],
  last_played: ["stage", "quit_risk", "lapseAside", "last_played"],
};

/** @param {View} view */
export function playersPage(view) {
  const columns = playerColumns(view);
  const sorts = ["value_at_risk", "quit_risk", "damage_if_quit", "lapse_value_at_risk", "lapse_risk", "return_chance", "last_played"];
  const staged = view.server.stages !== null;
  return list(
    view,
    "Players",
    `To quit is to leave a guild, and to lapse is to leave the game. Damage is how many would follow them out.${staged || !view.server.run ? "" : " The run cannot tell who is playing, so this lists every player."}`,
    {
      ...(staged && { stage: ["Stage", stages] }),
      show: ["Show", Object.entries(playerFilters).map(([name, [text]]) => [name, text])],
      sort: ["Sort by", sorts.map((name) => [name, columns[name][0]])],
    },
    ({ sort, show, stage = "all" }) => {
      const figures = figuresBySort[sort] ?? ["quit_risk", "damage_if_quit", "value_at_risk", "lapseAside", "why"];
      // Only those who are away have a return chance.
      const query = { sort, stage: sort === "return_chance" ? "away" : stage, ...playerFilters[show][1] };
      return players(view, ["player", "guild", ...figures], query);
    },
  );
}

/** @param {View} view */
export function guildsPage(view) {
  const columns = guildColumns(view);
  const sorts = ["expected_loss", "expected_quits", "collapse_risk", "newcomer_retention", "active_members", "size"];
  return list(
    view,
    "Guilds",
    `${count(view.server.guilds, "guild")} with members. Expected loss is the value of the members that each is expected to lose.`,
    { sort: ["Sort by", sorts.map((name) => [name, columns[name][0]])] },
    ({ sort }) => {
      const figures = sort === "newcomer_retention" ? [sort] : ["expected_loss", "expected_quits", "collapse_risk", "why"];
      return guilds(view, ["tagged", "size", "active_members", ...figures], { sort });
    },
  );
}

/** @param {View} view */
export function searchPage(view) {
  const query = { q: view.query.get("q") ?? "", sort: "relevance" };
  return [
    heading("Search", [`Ids and names that hold “${query.q}”, the closest first`]),
    grid(
      card({ title: "Guilds", height: 80 }, () =>
        guilds(view, ["guild", "id", "size", "expected_loss", "collapse_risk"], { ...query, limit: 5 }),
      ),
      card({ title: "Players" }, () => players(view, ["player", "id", "guild", "quit_risk", "lapseAside", "last_played"], query)),
    ),
  ];
}
