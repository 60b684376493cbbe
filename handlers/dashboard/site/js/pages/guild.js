/** @import { View } from "../view.js" */
/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";
import { count, date, guildName, number, percent, points, portrait, words } from "../format.js";
import { card, empty, grid, heading, note, notice, stats } from "../parts/card.js";
import { cascadeTimeline } from "../parts/cascades.js";
import { pickColumns, playerColumns, whyUnscored } from "../parts/columns.js";
import { bars, guildLink, legend, playerLink, quitBands, riskColour, tags } from "../parts/elements.js";
import { habitCards } from "../parts/habits.js";
import { scoresOverTime } from "../parts/history.js";
import { heldOutNotice } from "../parts/marks.js";
import { NetworkMap } from "../parts/network.js";
import { reasonList } from "../parts/reasons.js";
import { pagedTable, table } from "../parts/table.js";
import { membersChart, turnoverChart } from "../parts/timeline.js";
import { orUnknown, unknownNotices, whyUnknown } from "../parts/unknown.js";
import { WhatIf } from "../parts/whatif.js";

/** @param {View} view */
export async function guildPage(view) {
  /** @type {[Guild, Incident | undefined]} */
  const [guild, incident] = await Promise.all([view.ask(["guilds", view.id]), findIncident(view)]);
  view.id = guild.id; // The address may hold a former one.
  const whatIf = new WhatIf(view);
  const gone = guild.size === 0;
  /** @type {(route: string, query?: Record<string, number | string>) => ReturnType<View["ask"]>} */
  const ask = (route, query) => view.ask(["guilds", view.id, route], query);
  const kind = guild.type && words(guild.type);
  return [
    heading(guildName(guild), [guild.name && `Guild ${guild.id}`, kind, count(guild.size, "member")], tags(guild.tags)),
    gone && notice(...(guild.merged_into ? ["It has merged into ", guildLink(view, guild.merged_into), "."] : ["It has no members left."])),
    incident &&
      h("p", { class: "advice" }, h("a", { href: view.link([]) }, "In the brief"), `: ${incident.summary} `, incident.evidence[0]),
    guild.held_out && heldOutNotice("this guild’s members"),
    ...unknownNotices(guild, ["expected_loss", "expected_quits", "collapse_risk", "clustering"]),
    (!gone || guild.status === "scored") &&
      stats(
        ["Active members", number(guild.active_members), "at the cutoff"],
        ["Expected loss", orUnknown(guild, "expected_loss", number(guild.expected_loss, 1)), "in its members’ value"],
        ["Expected quits", orUnknown(guild, "expected_quits", number(guild.expected_quits, 1)), "in the 7 days after the cutoff"],
        ["Collapse risk", orUnknown(guild, "collapse_risk", percent(guild.collapse_risk)), "of losing half in four weeks"],
        ["Clustering", orUnknown(guild, "clustering", percent(guild.clustering)), "of friends’ friends are friends"],
      ),
    grid(
      ...riskCards(view, guild),
      !gone &&
        card(
          {
            title: "Ties",
            about: "Who plays with whom, in the last 28 days. Colour is quit risk, and size is how many would follow.",
            span: 8,
            height: 450,
          },
          async () => ties(view, await ask("network", { edges_per_node: 3 }), whatIf),
        ),
      !gone && card({ title: "What if they left?", span: 4 }, () => whatIf.element),
      !gone && card({ title: "Members", about: "Those to look after first are at the top." }, () => members(view, whatIf)),
      card({ title: "Membership", about: "It also grows as members are first seen.", span: 6 }, async () =>
        membersChart(view.signal, (await ask("timeline")).days),
      ),
      card({ title: "Joins and quits", about: "By day.", span: 6 }, async () => turnoverChart(view.signal, (await ask("timeline")).days)),
      card(
        {
          title: "Cascades",
          about: "Friends who left one after another: who left first, not who caused it. Open one to see where each went.",
          span: 7,
        },
        () => leavers(view, (quits) => cascadeTimeline(view, quits)),
      ),
      card({ title: "Where leavers went", about: "Their next guild, by the cutoff.", span: 5 }, () =>
        leavers(view, (quits) => destinations(view, quits)),
      ),
      guild.status === "scored" &&
        card({ title: "Newcomers", about: "An association: a guild may draw players who would have stayed anywhere.", height: 40 }, () =>
          newcomers(guild),
        ),
      ...habitCards(view),
      !gone &&
        card({ title: "Recruits", about: "Active players in no guild who would fit." }, async () =>
          recruits(view, await ask("recruits", { limit: 6, audience: "team" })),
        ),
    ),
  ];
}

/**
 * The brief needs Neo4j, and the rest of the page can do without it.
 * @param {View} view
 */
async function findIncident(view) {
  /** @type {Brief | undefined} */
  const brief = await view.ask(["brief"]).catch(() => undefined);
  return brief?.servers[0].run === view.server.run ? brief.incidents.find((incident) => incident.guild === view.id) : undefined;
}

/**
 * @param {View} view
 * @param {Guild} guild
 */
function riskCards(view, guild) {
  if (guild.status === "no_run") return [];
  const scored = guild.status === "scored";
  const past = { about: "As each run scored it.", span: scored ? 3 : 6, height: 80 };
  return [
    scored &&
      card({ title: "Why", about: "What sets its members’ quit risk apart from the server’s.", span: 6 }, () => [
        guild.loss_reason && h("p", { class: "advice" }, guild.loss_reason),
        reasonList(guild.reasons, guild.reason_effects),
      ]),
    card({ title: "Expected quits over time", ...past }, () =>
      scoresOverTime(view, [["expected_quits", "Expected quits", "quits"]], (x) => number(x, 1), 1),
    ),
    card({ title: "Collapse risk over time", ...past }, () =>
      scoresOverTime(view, [["collapse_risk", "Collapse risk", "accent"]], percent, 0.1),
    ),
  ];
}

/** @param {Guild} guild */
function newcomers(guild) {
  const { newcomer_retention: kept, newcomer_retention_low: low, newcomer_retention_high: high } = guild;
  if (kept == null) return empty(`This cannot be known: ${whyUnknown(guild, "newcomer_retention") ?? "the run did not work it out"}.`);
  return h(
    "p",
    {},
    `${points(kept)} in 100 of its joiners still play two weeks on, against what their own earlier play predicted. `,
    `The 95% interval is ${points(low)} to ${points(high)}.`,
  );
}

/**
 * Shows the quits that the run knows of. The charts follow the logs, so it also counts those that only they have.
 * @param {View} view
 * @param {(quits: Quits) => Child[]} show
 */
async function leavers(view, show) {
  if (!view.server.run) return empty("This needs a run.");
  /** @type {[Quits, {days: Day[]}]} */
  const [quits, { days }] = await Promise.all([
    view.ask(["guilds", view.id, "quits"], { limit: 1000 }),
    view.ask(["guilds", view.id, "timeline"]).catch(() => ({ days: [] })),
  ]);
  // The timeline counts only those who left by choice.
  const known = quits.next_cursor ? Infinity : quits.items.filter((quit) => quit.reason === "left").length;
  const later = d3.sum(days, (day) => day.quits) - known;
  const since = later > 0 && ` The logs have shown ${count(later, "quit")} since, which the next run will add.`;
  if (quits.total) return [...show(quits), since && note(since)];
  return empty(`No quit was known by the cutoff, ${date(view.server.cutoff)}.`, since);
}

/**
 * @param {View} view
 * @param {Network} network
 * @param {WhatIf} whatIf
 */
function ties(view, { nodes, edges, ties_logged: tiesLogged }, whatIf) {
  const tied = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  const shown = d3.sort(
    nodes.filter((p) => p.status !== "inactive" || tied.has(p.id)),
    (p) => -(p.value_at_risk ?? -1),
  );
  if (!shown.length) return empty("No member has played lately.");
  const size = d3.scalePow([0, Math.max(0.3, d3.max(shown, (p) => p.damage_if_quit) ?? 0)], [4, 13]).exponent(1.2);
  const map = new NetworkMap(
    { nodes: shown, edges },
    {
      colour: (p) => riskColour(p.quit_risk),
      radius: (p) => size(p.damage_if_quit ?? 0),
      describe: (p) =>
        whyUnscored(p) ??
        `Quit risk ${percent(p.quit_risk)}${p.damage_if_quit == null ? "" : ` · ${number(p.damage_if_quit, 2)} would follow`}`,
      pick: (p) => whatIf.toggle(p.id),
      marked: whatIf.leaving,
    },
    view.signal,
  );
  whatIf.addEventListener("change", () => map.draw());
  /** @type {[string, string][]} */
  const bands = quitBands.map((from, i) => [`risk-${i}`, i ? `${100 * from}% or more` : `Under ${100 * quitBands[1]}%`]);
  if (shown.some((p) => p.quit_risk == null)) bands.push(["unscored", "No score"]);
  const hidden = nodes.length - shown.length;
  return [
    map.element,
    legend(bands),
    !tiesLogged && !edges.length && note("The ties are unknown: the logs do not show who plays with whom."),
    hidden > 0 && note(`Not drawn: ${count(hidden, "inactive member")} without ties.`),
  ];
}

/**
 * @param {View} view
 * @param {WhatIf} whatIf
 */
function members(view, whatIf) {
  const names = ["player", "quit_risk", "damage_if_quit", "value_at_risk", "lapseAside", "why"];
  return pagedTable(
    view,
    "members",
    [["What if", (p) => whatIf.checkbox(p), "pick"], ...pickColumns(playerColumns(view), names, "value_at_risk")],
    (cursor) => view.ask(["guilds", view.id, "members"], { cursor, limit: cursor ? 100 : 8 }),
    "This guild has no members now.",
  );
}

/**
 * @param {View} view
 * @param {Quits} quits
 */
function destinations(view, { destinations: all }) {
  const rest = all.slice(8);
  return [
    bars(
      all.slice(0, 8).map((to) => [to.guild === view.id ? "Came back" : guildLink(view, to.guild, to.name), to.quits, number(to.quits)]),
    ),
    rest.length > 0 && note(`Another ${number(d3.sum(rest, (to) => to.quits))} went elsewhere.`),
  ];
}

/**
 * @param {View} view
 * @param {List<Recruit>} answer
 */
function recruits(view, { items }) {
  if (!view.server.run) return empty("This needs a run.");
  if (!items.length) return empty("Nobody to suggest. A guild that is inactive, full or closed gets no recruits.");
  return table(
    [
      ["Player", (p) => h("div", { class: "chips" }, playerLink(view, p), note(portrait(p)))],
      ["Would stay", (p) => percent(p.stay_chance), "figure"],
      ["Why", (p) => h("span", { class: "note" }, p.reasons.slice(0, 2).join(" · ")), "extra"],
    ],
    items,
  );
}
