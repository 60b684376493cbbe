/** @import { View } from "./view.js" */
import { key, path } from "./api.js";
import { button, form, h, select } from "./dom.js";
import { reload } from "./view.js";

const sections = {
  "": "Brief",
  overview: "Overview",
  guilds: "Guilds",
  players: "Players",
  plan: "Plan",
  models: "Models",
  checks: "Logs",
  queries: "Queries",
};

/**
 * @param {HTMLElement} main
 * @param {View} [view] Absent until the servers are known.
 */
export function header(main, view) {
  return h(
    "div",
    { class: "bar" },
    button("Skip to content", () => main.focus(), { class: "skip" }),
    h("a", { class: "brand", href: "#/" }, h("img", { src: "dashboard/icon.svg", alt: "" }), "guildgraph"),
    view && [navigation(view), search(view), view.servers.length > 1 && serverChoice(view)],
    key.get() && button("Sign out", signOut, { class: "sign-out" }),
  );
}

/** @param {View} view */
function navigation(view) {
  const current = { experiments: "models", campaigns: "plan" }[view.section] ?? view.section;
  const links = Object.entries(sections).map(([section, label]) =>
    h("a", { href: view.link(section ? [section] : []), "aria-current": section === current && "page" }, label),
  );
  return h("nav", { "aria-label": "Sections" }, links);
}

/** @param {View} view */
function search(view) {
  const label = "Find a player or guild";
  const value = (view.section === "search" && view.query.get("q")) || "";
  const field = h("input", { type: "search", name: "q", placeholder: label, "aria-label": label, required: true, maxlength: 200, value });
  return form({ role: "search" }, ({ q }) => view.go(["search"], { q: q.trim() }), field);
}

/** @param {View} view */
function serverChoice(view) {
  /** @type {[string, string][]} */
  const options = view.servers.map((s) => [s.server, s.server]);
  return select("Server", [["", "All servers"], ...options], view.wholeGame ? "" : view.server.server, (name) => {
    location.hash = name ? `#/${path(["servers", name])}` : "#/";
  });
}

function signOut() {
  key.forget();
  reload();
}
