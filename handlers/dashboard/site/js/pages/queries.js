/** @import { View } from "../view.js" */
import { Problem } from "../api.js";
import { button, form, h, select } from "../dom.js";
import { count, moment, number, shellWord, words } from "../format.js";
import { card, empty, heading, load, note } from "../parts/card.js";
import { download } from "../parts/download.js";
import { inPages, pagedTable } from "../parts/table.js";

const pageSize = 50;

/** @param {View} view */
export async function queriesPage(view) {
  /** @type {List<SavedQuery>} */
  const { items } = await view.ask(["queries"]);
  const saved = items.find((q) => q.name === (view.id || "keep_first"));
  if (!saved) throw new Problem(404, `There is no saved query “${view.id}”.`);
  const links = items.map((q) =>
    h("a", { href: view.link(["queries", q.name]), title: q.summary, "aria-current": q === saved && "page" }, words(q.name)),
  );
  const choice = select(
    "Saved query",
    items.map((q) => [q.name, words(q.name)]),
    saved.name,
    (name) => view.go(["queries", name]),
  );
  const fields = saved.parameters.map((p) => field(p, view.query.get(p.name) ?? ""));
  const entry = form(
    { class: "parameters" },
    (values) => view.go(["queries", saved.name], values),
    fields,
    h("button", { class: "primary" }, "Run"),
  );
  const panels = [
    card({ title: saved.summary.replace(/\.$/, ""), about: saved.details, height: 60 }, () => entry),
    card({ title: "Result", action: downloads(view, saved) }, () => result(view, saved, entry)),
    card(
      { title: "Command and Cypher", about: "With --show, the command prints the query and its parameters, ready to paste." },
      async () => [h("pre", { class: "command" }, await command(view, saved)), listing(saved.cypher)],
    ),
  ];
  return [
    heading("Queries", [`${items.length} saved Cypher queries, run on the live graph`]),
    h("div", { class: "split" }, h("nav", { "aria-label": "Saved queries" }, links), choice, h("div", { class: "grid" }, panels)),
  ];
}

/**
 * The command that gives the page's rows. It names the guild, player and day that the server chose.
 * @param {View} view
 * @param {SavedQuery} saved
 */
async function command(view, saved) {
  const given = Object.fromEntries(view.query);
  /** @type {Rows["parameters"]} */
  const used = await view.ask(["queries", saved.name], given).then(
    (/** @type {Rows} */ rows) => rows.parameters,
    () => given,
  );
  const parameters = saved.parameters.flatMap(({ name }) => (used[name] == null ? [] : ["--param", `${name}=${used[name]}`]));
  return ["guildgraph", "query", saved.name, "--server", view.server.server, ...parameters].map(shellWord).join(" ");
}

/**
 * @param {Parameter} p
 * @param {string} value
 */
function field(p, value) {
  const type = { date: "date", integer: "number", number: "number" }[p.type] ?? "text";
  const limits = type === "number" && { min: 0, step: p.type === "integer" ? 1 : "any" };
  const placeholder = p.default === "null" ? "All" : p.default;
  return h(
    "label",
    { title: p.description },
    words(p.name),
    h("input", { name: p.name, type, value, placeholder, "aria-description": p.description, ...limits }),
  );
}

/**
 * @param {View} view
 * @param {SavedQuery} saved
 * @param {HTMLFormElement} entry
 */
async function result(view, saved, entry) {
  /** @type {Rows} */
  const { columns, items, parameters } = await view.ask(["queries", saved.name], Object.fromEntries(view.query));
  // Show which guild, player and day the server chose.
  for (const input of entry.querySelectorAll("input")) if (!input.placeholder) input.value ||= String(parameters[input.name] ?? "");
  if (!items.length) return empty("No rows.");
  const rows = await pagedTable(
    view,
    "rows",
    columns.filter((name) => items.some((row) => row[name] != null)).map((name) => column(view, name, items)),
    inPages(items, pageSize),
    "No rows.",
  );
  return [h("div", { class: "result" }, rows), items.length <= pageSize && note(count(items.length, "row"))];
}

/**
 * @param {View} view
 * @param {string} name
 * @param {Rows["items"]} rows
 * @returns {import("../parts/table.js").Column<Record<string, unknown>>}
 */
function column(view, name, rows) {
  const numbers = rows.map((row) => row[name]).filter((value) => typeof value === "number");
  const digits = numbers.every(Number.isInteger) ? 0 : 3;
  const section = /^(player|friend|followed)$/.test(name) ? "players" : /(^|_)guild$/.test(name) && "guilds";
  /** @param {unknown} value */
  function cell(value) {
    if (value == null || typeof value === "number") return number(value, digits);
    if (section) return h("a", { href: view.link([section, String(value)]) }, String(value));
    if (Array.isArray(value)) return value.join(" → ");
    return /^(at|since|until|last_seen|last_played)$/.test(name) ? moment(String(value)) : String(value);
  }
  return [name, (row) => cell(row[name]), numbers.length ? "figure" : name === "reason" ? "prose" : undefined];
}

/**
 * A link could not carry the key, so the file is fetched and then handed over.
 * @param {View} view
 * @param {SavedQuery} saved
 */
function downloads(view, saved) {
  const status = h("div");
  /** @param {string} format */
  const save = (format) => async () => {
    const response = await view.request(["queries", saved.name], { ...Object.fromEntries(view.query), format });
    return download(view, response, `${saved.name}.${format}`);
  };
  return h(
    "div",
    { class: "chips" },
    status,
    ["csv", "json"].map((format) =>
      button(`↓ ${format.toUpperCase()}`, () => load(status, save(format), 0), { "aria-label": `Download as ${format.toUpperCase()}` }),
    ),
  );
}

/** @param {string} cypher */
function listing(cypher) {
  const parts = cypher.trim().split(/(\/\/.*|\$\w+|\b[A-Z]{2,}\b)/);
  /** @param {string} part */
  const kind = (part) => (part.startsWith("//") ? "muted" : part.startsWith("$") ? "parameter" : "keyword");
  return h(
    "pre",
    {},
    parts.map((part, i) => (i % 2 ? h("span", { class: kind(part) }, part) : part)),
  );
}
