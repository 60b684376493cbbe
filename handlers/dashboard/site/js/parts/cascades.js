/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { count, date, guildName, number, playerName, shortDate, words } from "../format.js";
import { note } from "./card.js";
import { guildLink, playerLink } from "./elements.js";
import { table } from "./table.js";

const mostLanes = 6;

/**
 * Puts each quit with that of the friend who has the most blame for it.
 * @param {Quit[]} quits Oldest first.
 * @returns {Quit[][]} Each starts with the first to leave.
 */
function group(quits) {
  /** @type {Map<string, Quit[]>} The cascade of each player's latest quit. */
  const latest = new Map();
  const cascades = [];
  for (const quit of quits) {
    const leader = d3.greatest(quit.followed, (friend) => friend.blame);
    const cascade = (leader && latest.get(leader.player)) ?? [];
    if (cascade.push(quit) === 1) cascades.push(cascade);
    latest.set(quit.player, cascade);
  }
  return cascades;
}

/** @param {Quit} quit */
const leaver = (quit) => ({ id: quit.player, name: quit.name });

/**
 * Says where most of some leavers went.
 * @param {View} view
 * @param {Quit[]} quits
 */
function mainDestination(view, quits) {
  const [most = []] = d3.sort(d3.group(quits, (quit) => quit.to).values(), (same) => -same.length);
  if (most.length === 1 && quits.length > 1) return "They went separate ways";
  const { to, to_name: name } = most[0];
  const many = most.length > 1 && most.length === quits.length ? "All" : number(most.length);
  return to === view.id ? `${many} came back` : `${many} went to ${to === null ? "no guild" : guildName({ id: to, name })}`;
}

/**
 * A row of the timeline, which opens to list its quits.
 * @param {View} view
 * @param {Quit[]} quits
 * @param {(quit: Quit) => number} at A percentage of the way along.
 * @param {boolean} linked
 */
function lane(view, quits, at, linked) {
  const [first, last] = [quits[0], quits[quits.length - 1]];
  const label = linked ? [playerName(leaver(first)), `${number(quits.length - 1)} followed`] : ["Other quits", count(quits.length, "quit")];
  const marks = quits.map((quit) => {
    const style = `left: ${at(quit)}%; --size: ${Math.min(22, 8 + 6 * Math.sqrt(quit.damage_caused))}px`;
    return h("i", { style, class: linked && quit === first && "first", title: `${playerName(leaver(quit))}, ${date(quit.until)}` });
  });
  const thread = linked && h("b", { style: `left: ${at(first)}%; right: ${100 - at(last)}%` });
  const rows = table(
    [
      ["Player", (quit) => playerLink(view, leaver(quit))],
      ["When", (quit) => shortDate(quit.until), "figure"],
      ["Went to", (quit) => (quit.to === view.id ? "Came back" : guildLink(view, quit.to, quit.to_name))],
      ["How", (quit) => words(quit.reason), "extra"],
      ["Damage", (quit) => number(quit.damage_caused, 2), "figure extra"],
    ],
    quits,
  );
  const title = h("span", { class: "label" }, h("strong", {}, label[0]), label[1], h("br"), mainDestination(view, quits));
  return h(
    "details",
    { class: linked ? "lane" : "lane others" },
    h("summary", {}, title, h("span", { class: "track" }, thread, marks)),
    rows,
  );
}

/**
 * @param {View} view
 * @param {Quits} answer With at least one quit.
 */
export function cascadeTimeline(view, { items, total }) {
  const quits = items.toReversed();
  const longest = d3
    .sort(
      group(quits).filter((cascade) => cascade.length > 1),
      (cascade) => -cascade.length,
    )
    .slice(0, mostLanes);
  const shown = new Set(longest.flat());
  const others = quits.filter((quit) => !shown.has(quit));
  const scale = d3.scaleLinear([Date.parse(quits[0].until), Date.parse(view.server.cutoff ?? items[0].until)], [0, 100]);
  /** @param {Quit} quit */
  const at = (quit) => scale(Date.parse(quit.until));
  return [
    ...d3.sort(longest, ([first]) => at(first)).map((cascade) => lane(view, cascade, at, true)),
    others.length > 0 && lane(view, others, at, false),
    h(
      "div",
      { class: "lane-axis" },
      [0, 50, 100].map((x) => h("span", {}, shortDate(scale.invert(x)))),
    ),
    items.some((quit) => quit.followed.some((friend) => friend.inferred)) &&
      note("Some of these friends are inferred from shared guilds and moves. They were not seen playing together."),
    total > items.length && note(`The latest ${number(items.length)} of ${count(total, "quit")}.`),
  ];
}
