/** @import { Child } from "./dom.js" */
/** @import { Place } from "./place.js" */
import { Problem, signInFromAddress } from "./api.js";
import { fill, h } from "./dom.js";
import { header } from "./header.js";
import { briefPage } from "./pages/brief.js";
import { campaignPage } from "./pages/campaigns.js";
import { checksPage } from "./pages/checks.js";
import { experimentPage } from "./pages/experiments.js";
import { guildPage } from "./pages/guild.js";
import { guildsPage, playersPage, searchPage } from "./pages/lists.js";
import { modelsPage } from "./pages/models.js";
import { overviewPage } from "./pages/overview.js";
import { planPage } from "./pages/plan.js";
import { playerPage } from "./pages/player.js";
import { queriesPage } from "./pages/queries.js";
import { signInPage, welcomePage } from "./pages/start.js";
import { allLoaded, failure, loading, notice } from "./parts/card.js";
import { currentPlace, enter, leave } from "./place.js";
import { showStatus } from "./status.js";
import { readAddress, reload, View } from "./view.js";
import { listServers, watchServers } from "./watch.js";

/** @type {Map<string, (view: View) => Child[] | Promise<Child[]>>} */
const pages = new Map(
  Object.entries({
    "": briefPage,
    overview: overviewPage,
    guilds: /** @param {View} view */ (view) => (view.id ? guildPage(view) : guildsPage(view)),
    players: /** @param {View} view */ (view) => (view.id ? playerPage(view) : playersPage(view)),
    search: searchPage,
    plan: planPage,
    models: modelsPage,
    experiments: experimentPage,
    campaigns: campaignPage,
    queries: queriesPage,
    checks: checksPage,
  }),
);

const [top] = document.getElementsByTagName("header");
const [main] = document.getElementsByTagName("main");
let visit = new AbortController();
/** @type {Place | undefined} */
let place;

/** Whether a redraw would lose what the user is typing. */
function isTyping() {
  const field = document.activeElement;
  return main.querySelector("dialog[open]") !== null || (field instanceof HTMLInputElement && field.value !== field.defaultValue);
}

/**
 * Redraws the page when one of its servers has another run, mark or campaign, and keeps its status up to date.
 * @param {View} view
 */
function follow(view) {
  /** @param {Server[]} servers */
  const shown = (servers) => servers.filter((s) => view.wholeGame || s.server === view.server.server);
  /** @param {Server[]} servers */
  const runs = (servers) => JSON.stringify(shown(servers).map((s) => [s.server, s.run, s.run_created_at, s.outreach_revision]));
  const [status, offline] = [h("div"), h("div")];
  /** @param {Server | undefined} server The whole game's brief has a line for each server instead. */
  const update = (server) => server && !view.wholeGame && showStatus(status, view, server);
  update(view.server);
  watchServers(
    view.signal,
    (servers) => {
      fill(offline);
      if (runs(servers) !== runs(view.servers) && !isTyping()) show(false);
      else update(shown(servers)[0]);
    },
    (problem) => (problem.status === 401 ? show(false) : fill(offline, notice(`This page may be out of date. ${problem.message}`))),
  );
  return h("div", { class: "status" }, status, offline);
}

/**
 * @param {AbortSignal} signal
 * @param {Place} at
 */
async function build(signal, at) {
  const address = readAddress(location.hash);
  const servers = await listServers(signal);
  if (!servers.length) {
    fill(top, header(main));
    watchServers(
      signal,
      (found) => found.length > 0 && show(false),
      () => {},
    );
    return welcomePage();
  }
  const named = servers.find((s) => s.server === (address.server || "default"));
  const view = new View(named ?? servers[0], servers, address, signal, at);
  fill(top, header(main, view));
  if (address.server && !named) throw new Problem(404, `There is no server “${address.server}”, or your key is not for it.`);
  const page = pages.get(address.section);
  if (!page) throw new Problem(404, "There is no such page.");
  return [follow(view), ...(await page(view))];
}

/** @param {unknown} error */
function errorPage(error) {
  const status = error instanceof Problem ? error.status : 0;
  if (status !== 401)
    return [h("div", { class: "alone" }, h("h1", {}, status === 404 ? "Not found" : "This page cannot be shown"), failure(error, reload))];
  const page = signInPage();
  fill(top, header(main));
  return page;
}

/** @param {boolean} moved Whether the user has just gone here, and the focus should follow. */
async function show(moved) {
  signInFromAddress();
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  if (place) leave(place, main);
  place = currentPlace();
  const arrive = enter(place, main);
  main.ariaBusy = "true";
  fill(main, loading(320));
  const content = await build(signal, place).catch((error) => (signal.aborted ? [] : errorPage(error)));
  if (signal.aborted) return;
  fill(main, content);
  document.title = `${main.querySelector("h1")?.textContent} · guildgraph`;
  const field = main.querySelector("[autofocus]");
  if (field instanceof HTMLElement) field.focus();
  else if (moved) main.focus({ preventScroll: true });
  main.ariaBusy = "false";
  await allLoaded();
  if (!signal.aborted) arrive();
}

history.scrollRestoration = "manual";
fill(top, header(main));
addEventListener("hashchange", () => show(true));
// A canvas does not follow the style sheet by itself.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => show(false));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || main.querySelector("dialog[open]")) return;
  event.preventDefault();
  top.querySelector("input")?.focus();
});
show(false);
