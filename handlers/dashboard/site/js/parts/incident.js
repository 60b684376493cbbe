/** @import { View } from "../view.js" */
/** @import { Column } from "./table.js" */
import { h } from "../dom.js";
import { date, number, playerName } from "../format.js";
import { note } from "./card.js";
import { playerLink, risk, wideBands } from "./elements.js";
import { badges, heldOutNotice, markButton, markText } from "./marks.js";
import { table } from "./table.js";

const kinds = { drain: "Drain", cascade: "Cascade", fading: "Fading guild", quiet_leader: "Quiet leader", newcomers: "Newcomers" };

/** @param {Trend} trend */
export const trendBadge = (trend) =>
  trend !== "ongoing" && h("span", { class: `badge ${trend}` }, { new: "New", worse: "Worse", over: "Over" }[trend]);

/** @param {BriefPlayer} p */
function why(p) {
  if (p.moved) return p.guild ? "They have left since this run." : "They have joined a guild since this run.";
  return p.reason;
}

/**
 * The columns for players whom a brief names. A risk that none of them has is left out.
 * @param {View} view
 * @param {BriefPlayer[]} players
 * @param {string} title
 * @returns {Column<BriefPlayer>[]}
 */
export function briefColumns(view, players, title) {
  const anyQuitRisk = players.some((p) => p.quit_risk != null);
  /** @type {(Column<BriefPlayer> | false)[]} */
  const columns = [
    [
      title,
      (p) => [
        h("div", { class: "chips" }, playerLink(view.on(p.server), p), ...badges(p)),
        note(why(p)),
        p.mark?.note && note(markText(p.mark)),
      ],
    ],
    anyQuitRisk && ["Quit risk", (p) => risk(p.quit_risk), "figure"],
    players.some((p) => p.lapse_risk != null) && [
      "Lapse risk",
      (p) => risk(p.lapse_risk, wideBands),
      anyQuitRisk ? "figure extra" : "figure",
    ],
    ["", (p) => markButton(view.on(p.server), "players", p, playerName(p)), "figure"],
  ];
  return columns.filter((column) => column !== false);
}

/**
 * @param {View} view
 * @param {Incident} incident
 * @param {string | undefined} unit What its server counts losses in.
 */
export function incidentCard(view, incident, unit) {
  const { summary, guild, other_guild: otherGuild, players, mark } = incident;
  const server = view.on(incident.server);
  const facts = [
    view.wholeGame && `Server ${incident.server}`,
    kinds[incident.kind],
    `Open since ${date(incident.since)}`,
    `Incident ${incident.id}`,
  ];
  const head = h(
    "div",
    { class: "card-head" },
    h(
      "div",
      {},
      h("div", { class: "chips" }, h("h2", {}, summary), trendBadge(incident.status), ...badges(incident)),
      h(
        "p",
        { class: "facts note" },
        facts.filter(Boolean).map((fact) => h("span", {}, fact)),
      ),
    ),
    h(
      "p",
      { class: "loss" },
      h(
        "strong",
        {},
        number(incident.expected_loss, incident.expected_loss < 100 ? 1 : 0),
        h("small", {}, unit === "players" ? " players" : " in value"),
      ),
      h("span", { class: "note" }, "expected loss"),
    ),
  );
  const actions = h(
    "div",
    { class: "chips actions" },
    markButton(server, "incidents", incident, summary),
    guild !== null && h("a", { href: server.link(["guilds", guild]) }, "The guild"),
    otherGuild !== null && h("a", { href: server.link(["guilds", otherGuild]) }, "The guild that gains"),
  );
  const marked = mark && note(markText(mark));
  if (mark?.state === "snoozed") return h("article", { class: "card incident snoozed" }, head, marked, actions);
  const story = h(
    "div",
    { class: "story" },
    h(
      "ul",
      { class: "evidence" },
      incident.evidence.map((line) => h("li", {}, line)),
    ),
    incident.held_out
      ? heldOutNotice("this guild’s members")
      : h("p", { class: "advice" }, h("strong", {}, "What to do: "), incident.action),
    marked,
    actions,
  );
  const people = players.length > 0 && table(briefColumns(view, players, "Talk to"), players);
  return h("article", { class: "card incident" }, head, h("div", { class: "halves" }, story, people));
}
