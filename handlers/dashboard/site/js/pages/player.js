/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { count, date, guildName, number, percent, playerName, portrait, words } from "../format.js";
import { card, empty, grid, heading, note, notice, stats } from "../parts/card.js";
import { lapseDays, whyUnscored } from "../parts/columns.js";
import { guildLink, legend, playerLink, tags } from "../parts/elements.js";
import { habitCards } from "../parts/habits.js";
import { scoresOverTime } from "../parts/history.js";
import { heldOutNotice, markButton, markText } from "../parts/marks.js";
import { NetworkMap } from "../parts/network.js";
import { reasonList } from "../parts/reasons.js";
import { table } from "../parts/table.js";
import { orUnknown, unknownNotices } from "../parts/unknown.js";
import { followers } from "../parts/whatif.js";

/** @param {View} view */
export async function playerPage(view) {
  /** @type {Player} */
  const p = await view.ask(["players", view.id]);
  /** @type {(route: string, query?: Record<string, number | string>) => ReturnType<View["ask"]>} */
  const ask = (route, query) => view.ask(["players", view.id, route], query);
  const moved = p.status === "scored" && p.moved;
  const scored = p.status === "scored" && !p.moved;
  /** @type {(name: string, shown: string) => string | Node} A score about their guild. */
  const score = (name, shown) => (moved ? number(null) : orUnknown(p, name, shown));
  const followedBy = p.damage_inferred ? "inferred companions" : "members";
  const facts = [
    guildLink(view, p.guild, p.guild_name),
    p.name && `Player ${p.id}`,
    portrait(p),
    p.stage && words(p.stage),
    p.last_played ? `Last played ${date(p.last_played)}` : p.last_seen && `Last listed ${date(p.last_seen)}`,
  ];
  /** @type {[title: string, texts: string[], effects: number[]][]} */
  const explained = [];
  if (scored) explained.push(["Why this quit risk", p.reasons, p.reason_effects]);
  if (p.lapse_risk != null) explained.push(["Why this lapse risk", p.lapse_reasons, p.lapse_reason_effects]);
  return [
    heading(playerName(p), facts, h("div", { class: "chips" }, tags(p.tags), markButton(view, "players", p, playerName(p)))),
    p.transferred_to && notice(`They have transferred to server ${p.transferred_to}.`),
    p.held_out && heldOutNotice("this player"),
    p.mark && h("p", { class: "advice" }, markText(p.mark)),
    p.status !== "scored" &&
      p.status !== "no_run" &&
      !p.transferred_to &&
      notice(`${whyUnscored({ ...p, moved: false })}, so there is no quit risk.`),
    moved &&
      !p.transferred_to &&
      notice(
        "They have left ",
        guildLink(view, p.guild_at_cutoff),
        `, where the run gave them a quit risk of ${percent(p.quit_risk)}. The next run scores them where they are now.`,
      ),
    p.return_chance != null &&
      notice(
        `They are away, with a ${percent(p.return_chance)} chance of playing within 14 days.`,
        ...(p.best_contact ? [" The closest to them who still plays is ", playerLink(view, { id: p.best_contact }), "."] : []),
      ),
    ...unknownNotices(p, ["stage", "quit_risk", "damage_if_quit", "value_at_risk", "lapse_risk", "lapse_value_at_risk"]),
    (scored || p.lapse_risk != null) &&
      stats(
        ["Quit risk", score("quit_risk", percent(p.quit_risk)), "of leaving the guild in 7 days"],
        ["Damage", score("damage_if_quit", number(p.damage_if_quit, 2)), `${followedBy} would follow them out`],
        ["Value at risk", score("value_at_risk", number(p.value_at_risk, 2)), "theirs and their followers’"],
        ["Lapse risk", orUnknown(p, "lapse_risk", percent(p.lapse_risk)), `of no play ${lapseDays(view)}`],
        ["Lapse value at risk", orUnknown(p, "lapse_value_at_risk", number(p.lapse_value_at_risk, 2)), "their own"],
      ),
    grid(
      ...explained.map(([title, texts, effects]) =>
        card({ title, about: "The strongest reasons first.", span: 12 / explained.length }, () => reasonList(texts, effects)),
      ),
      card({ title: "Risk over time", about: "As each run scored them.", span: scored ? 7 : 12, height: 80 }, () =>
        scoresOverTime(
          view,
          [
            ["quit_risk", "Quit risk", "quits"],
            ["lapse_risk", "Lapse risk", "accent"],
          ],
          percent,
          0.1,
        ),
      ),
      scored &&
        card({ title: "Who would follow", about: "The chance of each, if this player left.", span: 5 }, async () =>
          followers(view, await ask("cascade", { limit: 5 })),
        ),
      card({ title: "Friends", about: "Their strongest ties of the last 28 days, coloured by guild.", span: 8, height: 450 }, async () =>
        friends(view, await ask("network", { limit: 30, edges_per_node: 2 })),
      ),
      h(
        "div",
        { class: "stack", "data-span": 4 },
        card({ title: "Guild history", height: 80 }, async () => stints(view, await ask("stints"))),
        card({ title: "Similar players", about: "The nearest by embedding." }, async () =>
          similar(view, await ask("similar", { limit: 5 })),
        ),
      ),
      card({ title: "Recommended guilds", about: "In the order that this player would get." }, async () =>
        guildCards(view, await ask("recommendations", { audience: "team" })),
      ),
      ...habitCards(view),
    ),
  ];
}

/**
 * @param {View} view
 * @param {Network} network
 */
function friends(view, network) {
  const [self, ...others] = network.nodes;
  if (!others.length)
    return empty(
      network.ties_logged ? "The logs show them with nobody in these 28 days." : "Unknown: the logs do not show who plays with whom.",
    );
  // Their own guild comes first, and then the commonest.
  const guilds = d3.sort(
    d3.groups(
      network.nodes.filter((p) => p.guild),
      (p) => p.guild,
    ),
    ([id, people]) => (id === self.guild ? -Infinity : -people.length),
  );
  const named = guilds.slice(0, 5);
  const colours = new Map(named.map(([id], i) => [id, `series-${i}`]));
  const map = new NetworkMap(
    network,
    {
      colour: (p) => colours.get(p.guild) ?? (p.guild ? "muted" : "unscored"),
      radius: (p) => (p === self ? 13 : 7),
      describe: (p) => (p.guild ? guildName({ id: p.guild, name: p.guild_name }) : "No guild"),
      pick: (p) => view.go(["players", p.id]),
      marked: new Set([self.id]),
    },
    view.signal,
  );
  /** @type {Parameters<typeof legend>[0]} */
  const entries = named.map(([id, [member]], i) => [`series-${i}`, guildLink(view, id, member.guild_name)]);
  if (guilds.length > named.length) entries.push(["muted", "Other guilds"]);
  if (network.nodes.some((p) => !p.guild)) entries.push(["unscored", "No guild"]);
  return [map.element, legend(entries)];
}

/**
 * @param {View} view
 * @param {List<Stint>} answer
 */
function stints(view, { items }) {
  if (!items.length) return empty("Never seen in a guild.");
  const steps = items
    .toReversed()
    .map((stint) =>
      h(
        "li",
        { class: !stint.until && "now" },
        guildLink(view, stint.guild, stint.guild_name),
        note(`${stint.joined ? "Joined" : "First seen"} ${date(stint.since)}`),
        stint.until &&
          note(
            `${words(stint.reason ?? "left")} ${date(stint.until)}`,
            !!stint.damage_caused && `, with damage ${number(stint.damage_caused, 2)}`,
          ),
      ),
    );
  return h("ol", { class: "history" }, steps);
}

/**
 * @param {View} view
 * @param {List<Person>} answer
 */
function similar(view, { items }) {
  if (!items.length) return empty(view.server.run ? "Only an active player has an embedding." : "This needs a run.");
  return table(
    [
      ["Player", (p) => playerLink(view, p)],
      ["Guild", (p) => guildLink(view, p.guild, p.guild_name), "quiet"],
    ],
    items,
  );
}

/**
 * @param {View} view
 * @param {Advice} advice
 */
function guildCards(view, { guilds, fallback }) {
  if (!guilds.length) return empty(view.server.run ? "No guild is open to this player." : "This needs a run.");
  const cards = guilds.slice(0, 6).map((guild) =>
    h(
      "li",
      {},
      h("h3", {}, guildLink(view, guild.id, guild.name)),
      note(`${count(guild.size, "member")} · ${percent(guild.stay_chance)} likely to stay`),
      guild.reasons
        .filter((_, i) => guild.reason_codes[i] !== "size")
        .slice(0, 2)
        .map((reason) => h("p", {}, reason)),
      tags(guild.tags),
    ),
  );
  return [h("ol", { class: "offers" }, cards), fallback && note(`A simple rule chose these: ${fallback}.`)];
}
