/** @import { View } from "../view.js" */
import { button, fill, h } from "../dom.js";
import { count, date, number } from "../format.js";
import { card, empty, grid, heading, note, notice, stats } from "../parts/card.js";
import { bars } from "../parts/elements.js";
import { briefColumns, incidentCard, trendBadge } from "../parts/incident.js";
import { inPages, pagedTable, table } from "../parts/table.js";
import { checkServers } from "../watch.js";

/** As many as the brief's text shows. */
const firstIncidents = 5;
const firstNotes = 3;

/** @param {View} view */
export async function briefPage(view) {
  /** @type {Brief} */
  const brief = await (view.wholeGame ? view.askAll(["brief"]) : view.ask(["brief"]));
  const opening = view.wholeGame ? gameOpening(view, brief) : serverOpening(view, brief.servers[0]);
  const servers = view.wholeGame && grid(card({ title: "Servers", about: "Each has its own run." }, () => serverTable(view, brief)));
  if (!brief.servers.some((s) => s.run)) return [...opening, servers];
  return [
    ...opening,
    figures(brief),
    incidents(view, brief),
    grid(
      card({ title: "Worth contacting", about: "Those who are playing and have the most at stake, incident or not.", span: 7 }, () =>
        pagedTable(view, "contact", briefColumns(view, brief.contact, "Player"), inPages(brief.contact, 5), "There is nobody to name."),
      ),
      card({ title: "Guilds to watch", about: "Their playing members are the likeliest to quit.", span: 5 }, () =>
        guildLines(view, "watch", brief.watch, "No guild stands out."),
      ),
      h(
        "div",
        { class: "stack top", "data-span": 5 },
        card({ title: "Scorecard", about: "Whether last week’s call was right." }, () => scorecard(brief.scorecard)),
        card({ title: "Since the last run" }, () => changes(view, brief)),
        brief.idle.length > 0 &&
          card({ title: "Idle members", about: "Their guilds will soon have places to fill." }, () =>
            guildLines(view, "idle", brief.idle, "No guild has any."),
          ),
      ),
      card({ title: "Members at risk", about: "By expected loss, the largest first.", span: 7 }, () =>
        pagedTable(view, "at risk", briefColumns(view, brief.at_risk, "Player"), inPages(brief.at_risk, 8), "No member is at risk."),
      ),
    ),
    servers,
  ];
}

/**
 * @param {View} view
 * @param {Brief["servers"][0]} server
 */
function serverOpening(view, { server, run, cutoff, notes, status_notes = [] }) {
  // The brief is read from the graph, which has a new run a moment before the service has loaded it.
  const ahead = run && run !== view.server.run;
  if (ahead) checkServers();
  return [
    heading("Brief", [`Server ${server}`, "What is happening, and whom to talk to"]),
    ahead && notice(`This brief is of run ${run}, cutoff ${date(cutoff)}, which the other pages do not show yet.`),
    // The status line on every page says those too, and keeps them up to date.
    ...notes.filter((text) => !status_notes.includes(text)).map((text) => notice(text)),
  ];
}

/**
 * @param {View} view
 * @param {Brief} brief
 */
function gameOpening(view, { servers }) {
  const [from, to] = d3.extent(servers, (s) => s.cutoff).map(date);
  const notes = h("div", { class: "status" }, gameNotes(servers));
  // A run that is held changes nothing in the list of servers, so the brief is asked for again: less often, the larger the game.
  let asked = Date.now();
  async function renew() {
    if (Date.now() - asked < 500 * servers.length) return;
    asked = Date.now();
    /** @type {Brief | undefined} */
    const now = await view.askAll(["brief"]).catch(() => undefined);
    if (now) fill(notes, gameNotes(now.servers));
  }
  addEventListener("servers-heard", renew, { signal: view.signal });
  return [
    heading("Brief", ["The whole game", servers.some((s) => s.run) && (from === to ? `Cutoff ${from}` : `Cutoffs from ${from} to ${to}`)]),
    notes,
  ];
}

/**
 * Held and stale runs come before routine notes.
 * @param {Brief["servers"]} servers
 */
function gameNotes(servers) {
  const all = servers.flatMap((s) => s.notes.map((text) => ({ text: `On ${s.server}: ${text}`, urgent: s.status_notes?.includes(text) })));
  const rest = all.length - firstNotes;
  return [
    ...d3
      .sort(all, ({ urgent }) => (urgent ? 0 : 1))
      .slice(0, firstNotes)
      .map(({ text }) => notice(text)),
    rest > 0 && notice(`The list of servers, at the end of this page, has ${count(rest, "more note")}.`),
  ];
}

/** @param {Score} share Rounded as the scorecard's sentence rounds it. */
const tenths = (share) => `${(100 * (share ?? 0)).toFixed(1)}%`;

/** @param {Brief} brief */
const isCompared = (brief) => brief.servers.some((s) => s.previous_cutoff);

/** @param {Brief} brief */
function figures(brief) {
  /** @type {(subject: "incident" | "player", trend: Trend) => string} */
  const changed = (subject, trend) => number(brief.changes.filter((c) => c[subject] && c.change === trend).length);
  const { named, left, rate, base_rate: base } = brief.scorecard;
  const firstRun = !isCompared(brief) && "no earlier run to compare with";
  return stats(
    [
      "Incidents",
      number(brief.incidents.length),
      firstRun || `${changed("incident", "new")} new, ${changed("incident", "worse")} worse, ${changed("incident", "over")} over`,
    ],
    [
      "Members at risk",
      number(brief.at_risk.length),
      firstRun || `${changed("player", "new")} added, ${changed("player", "over")} taken off`,
    ],
    rate === null
      ? ["Last week’s call", number(null), "nothing to score yet"]
      : ["Last week’s call", `${number(left)} of ${number(named)}`, `named have left, against ${tenths(base)} of all members`],
  );
}

/**
 * @param {View} view
 * @param {Brief} brief
 */
function serverTable(view, { servers, incidents: all }) {
  return table(
    [
      ["Server", (s) => [h("a", { href: view.on(s.server).link([]) }, s.server), ...s.notes.map((text) => note(text))]],
      ["Run", (s) => s.run ?? number(null), "figure extra"],
      ["Cutoff", (s) => date(s.cutoff), "figure"],
      ["Incidents", (s) => number(s.run ? all.filter((incident) => incident.server === s.server).length : null), "figure"],
    ],
    servers,
  );
}

/**
 * @param {View} view
 * @param {Brief} brief
 */
function incidents(view, brief) {
  const box = h("section", { class: "stack", "aria-label": "Incidents" });
  if (!brief.incidents.length) box.append(h("div", { class: "card" }, empty("No incidents.")));
  const units = new Map(brief.servers.map((s) => [s.server, s.unit]));
  /** @param {Incident[]} some */
  const cards = (some) => some.map((incident) => incidentCard(view, incident, units.get(incident.server)));
  const awake = brief.incidents.filter((incident) => incident.mark?.state !== "snoozed");
  const snoozed = brief.incidents.filter((incident) => !awake.includes(incident));
  const shown = view.place.rows.get("incidents") ?? firstIncidents;
  const rest = awake.slice(shown);
  const more = button(`Show ${count(rest.length, "smaller incident")}`, () => {
    view.place.rows.set("incidents", Infinity);
    const added = cards(rest);
    more.replaceWith(...added);
    added[0].querySelector("button")?.focus({ preventScroll: true });
  });
  box.append(...cards(awake.slice(0, shown)), ...(rest.length ? [more] : []), ...cards(snoozed));
  return box;
}

/** @param {Brief["scorecard"]} scores */
function scorecard({ summary, rate, base_rate: base }) {
  if (rate === null || base === null) return h("p", { class: "muted" }, summary);
  return h(
    "div",
    { class: "story" },
    h("p", {}, summary),
    bars([
      ["Those named", rate, tenths(rate)],
      ["All members", base, tenths(base)],
    ]),
  );
}

/**
 * @param {View} view
 * @param {Brief} brief
 */
function changes(view, brief) {
  if (!isCompared(brief)) return empty("There is no earlier run to compare with.");
  /** @param {Change} c */
  function text(c) {
    const target = c.player ? ["players", c.player] : c.guild ? ["guilds", c.guild] : [];
    return h("a", { class: "sentence", href: view.on(c.server).link(target) }, view.wholeGame && `On ${c.server}: `, c.summary);
  }
  return pagedTable(
    view,
    "changes",
    [
      ["Change", (c) => trendBadge(c.change)],
      ["What", text],
    ],
    inPages(brief.changes, 6),
    "Nothing is new, worse or over.",
  );
}

/**
 * @param {View} view
 * @param {string} name
 * @param {GuildLine[]} lines
 * @param {string} none
 */
function guildLines(view, name, lines, none) {
  /** @param {GuildLine} line */
  const text = ({ server, guild, summary }) =>
    h("a", { class: "sentence", href: view.on(server).link(["guilds", guild]) }, view.wholeGame && `On ${server}: `, summary);
  return pagedTable(view, name, [["Guild", text]], inPages(lines, 5), none);
}
