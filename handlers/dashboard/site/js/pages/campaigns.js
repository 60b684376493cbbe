/** @import { View } from "../view.js" */
import { button, h } from "../dom.js";
import { count, date, number, precisePercent } from "../format.js";
import { card, empty, grid, heading, load, note, notice } from "../parts/card.js";
import { download } from "../parts/download.js";
import { interval, rangesAre } from "../parts/interval.js";
import { table } from "../parts/table.js";

/** @param {Campaign} campaign */
const periods = (campaign) => campaign.periods.map((p) => `${p.server}: ${date(p.start)} to ${date(p.end)}`);

/** @param {View} view */
export function campaignsCard(view) {
  return card({ title: "Campaigns", about: "Whether looking after players kept them.", span: 6, height: 100 }, async () => {
    /** @type {List<Campaign>} */
    const { items } = await view.askAll(["campaigns"]);
    if (!items.length) return empty("None yet. Make one from a ", h("a", { href: view.link(["plan"]) }, "plan"), ".");
    /** @param {Campaign} c */
    const name = (c) => [
      h("a", { href: view.link(["campaigns", c.name], { server: c.servers[0] }) }, c.name),
      ...periods(c).map((text) => note(text)),
    ];
    return table(
      [
        ["Name", name],
        ["Treated", (c) => number(c.treated), "figure"],
        ["Held out", (c) => number(c.held_out), "figure"],
      ],
      items,
    );
  });
}

/** @param {View} view */
export async function campaignPage(view) {
  /** @type {Campaign} */
  const c = await view.askAll(["campaigns", view.id], { server: view.query.get("server") ?? view.server.server });
  return [
    heading(c.name, [
      `Campaign made on ${date(c.created_at)}`,
      `${count(c.treated + c.held_out, "player")} at risk of leaving ${c.by === "lapse" ? "the game" : "their guild"}`,
      c.complete ? "Complete" : c.ended ? "Ended, with too few days of logs" : "Under way",
      rangesAre,
    ]),
    ...c.warnings.map((text) => notice(text)),
    grid(
      contrastCard("Quits", c.quits),
      contrastCard("Lapses", c.lapses),
      card({ title: "Servers and dates", about: "Outcomes count between these dates of each server’s logs." }, () =>
        table(
          [
            ["Server", (p) => h("a", { href: view.on(p.server).link([]) }, p.server)],
            ["From", (p) => date(p.start)],
            ["To", (p) => date(p.end)],
            ["", (p) => exportButton(view.on(p.server), c.name), "figure"],
          ],
          c.periods,
        ),
      ),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Contrast} contrast
 */
function contrastCard(title, { treated, held_out: heldOut, difference, conclusion }) {
  if (!treated.players && !heldOut.players) return card({ title, span: 6 }, () => empty(conclusion));
  /** @type {(Estimate & Partial<Side> & {side: string})[]} */
  const rows = [
    { ...treated, side: "Treated" },
    { ...heldOut, side: "Held out" },
    { ...difference, side: "Difference" },
  ];
  return card({ title, about: conclusion, span: 6 }, () =>
    table(
      [
        ["Side", (row) => row.side],
        ["Players", (row) => row.players != null && number(row.players), "figure"],
        [title, (row) => row.events != null && number(row.events), "figure"],
        ["Rate", (row) => interval(row, precisePercent), "figure"],
      ],
      rows,
    ),
  );
}

/**
 * @param {View} view
 * @param {string} name
 */
function exportButton(view, name) {
  const status = h("div");
  const save = async () => download(view, await view.request(["campaigns", name, "players"]), `${name}.csv`);
  return [button("CSV", () => load(status, save, 0), { class: "small", "aria-label": "Download the players to look after" }), status];
}
