/** @import { View } from "../view.js" */
import { colour, form, h, select } from "../dom.js";
import { count, number, percent } from "../format.js";
import { card, empty, grid, heading, load, note, notice } from "../parts/card.js";
import { chart } from "../parts/chart.js";
import { guildLink, playerLink } from "../parts/elements.js";
import { inPages, pagedTable } from "../parts/table.js";
import { campaignsCard } from "./campaigns.js";

/** @type {Record<string, [goal: string, chance: string]>} */
const goals = {
  quit: ["Keep them in their guild", "Quit risk"],
  lapse: ["Keep them in the game", "Lapse risk"],
  return: ["Win them back", "Return chance"],
};

/** @param {View} view */
export async function planPage(view) {
  const by = Object.keys(goals).find((name) => name === view.query.get("by")) ?? "quit";
  const size = Number(view.query.get("size")) || 50;
  const pooled = view.servers.length > 1 && view.query.get("among") === "game";
  const head = heading("Plan", ["Whom to contact, chosen together", "Those held out, snoozed or lately contacted are left out"]);
  if (!view.server.run && !pooled) return [head, grid(campaignsCard(view))];
  /** @type {Plan} */
  const plan = await (pooled ? view.askAll(["plan"], { by, size }) : view.ask(["plan"], { by, size }));
  const canTest = plan.items.length > 0 && by !== "return" && !pooled;
  return [
    head,
    choices(view, by, size, pooled),
    ...plan.notes.map((text) => notice(text)),
    grid(
      card({ title: "Gain", about: "The value at stake among the first so many. Where it flattens, more contacts add little." }, () =>
        plan.items.length ? gainChart(view, plan.items) : empty("There is nobody to pick."),
      ),
      card({ title: "Picks", about: "Each adds the most to those above." }, () => picks(view, plan.items, goals[by][1], pooled)),
      canTest &&
        card({ title: "Make a campaign", about: "It holds some of these players out, to show whether contact works.", span: 6 }, () =>
          campaignForm(view, by, size),
        ),
      campaignsCard(view),
    ),
  ];
}

/**
 * @param {View} view
 * @param {string} by
 * @param {number} size
 * @param {boolean} pooled
 */
function choices(view, by, size, pooled) {
  /** @type {(changed: Record<string, string>) => void} */
  const go = (changed) => view.go(["plan"], { by, size, among: pooled ? "game" : "", ...changed });
  /** @type {[string, string][]} */
  const named = Object.entries(goals).map(([name, [goal]]) => [name, goal]);
  /** @type {[string, string][]} */
  const reaches = [
    ["", `Server ${view.server.server}`],
    ["game", "The whole game"],
  ];
  return form(
    { class: "parameters" },
    go,
    h(
      "label",
      {},
      "Goal",
      select("Goal", named, by, (value) => go({ by: value })),
    ),
    view.servers.length > 1 &&
      h(
        "label",
        {},
        "Among",
        select("Among", reaches, pooled ? "game" : "", (among) => go({ among })),
      ),
    h("label", {}, "Players", h("input", { type: "number", name: "size", min: 1, max: 10000, required: true, value: size })),
    h("button", {}, "Show"),
  );
}

/**
 * @param {View} view
 * @param {PlanPick[]} items
 */
function gainChart(view, items) {
  const data = [{ x: 0, y: 0 }, ...items.map((pick, i) => ({ x: i + 1, y: pick.total }))];
  const label = `${count(items.length, "player")} hold ${number(items[items.length - 1].total, 1)} of value at stake`;
  return [
    chart(view.signal, label, {
      type: "line",
      data: { datasets: [{ label: "Value at stake", data, borderColor: colour("accent"), borderWidth: 2, pointRadius: 0 }] },
      options: {
        interaction: { mode: "index", intersect: false },
        scales: {
          x: { type: "linear", min: 0, max: items.length, title: { display: true, text: "Players contacted" }, ticks: { precision: 0 } },
          y: { min: 0, ticks: { maxTicksLimit: 6 } },
        },
      },
    }),
    note(`${label}. That is what could be lost, and not what contact will save.`),
  ];
}

/**
 * @param {View} view
 * @param {PlanPick[]} items
 * @param {string} chance
 * @param {boolean} pooled
 */
function picks(view, items, chance, pooled) {
  /** @param {PlanPick} p */
  const who = (p) => [playerLink(view.on(p.server), { id: p.player, name: p.name }), note(pooled && `On ${p.server}. `, p.reasons[0])];
  return pagedTable(
    view,
    "picks",
    [
      ["Player", who],
      ["Guild", (p) => guildLink(view.on(p.server), p.guild, p.guild_name), "quiet extra"],
      [chance, (p) => percent(p.chance), "figure"],
      ["Adds", (p) => number(p.gain, 2), "figure"],
      ["Total", (p) => number(p.total, 2), "figure extra"],
    ],
    inPages(items, 25),
    "There is nobody to pick.",
  );
}

/**
 * @param {View} view
 * @param {string} by
 * @param {number} size
 */
function campaignForm(view, by, size) {
  const outcome = h("div");
  /** @param {Record<string, string>} fields */
  const create = ({ name, holdout, days }) =>
    load(
      outcome,
      async () => {
        await view.request(["campaigns"], {}, { name, by, size, holdout: Number(holdout) / 100, days: Number(days) });
        view.go(["campaigns", name]);
        return null;
      },
      0,
    );
  const entry = form(
    { class: "parameters" },
    create,
    h("label", {}, "Name", h("input", { name: "name", required: true, maxlength: 64 })),
    h("label", {}, "Percent held out", h("input", { type: "number", name: "holdout", min: 1, max: 99, required: true, value: 30 })),
    h("label", {}, "Days", h("input", { type: "number", name: "days", min: 14, max: 366, required: true, value: 28 })),
    h("button", { class: "primary" }, "Create"),
  );
  return [entry, outcome];
}
