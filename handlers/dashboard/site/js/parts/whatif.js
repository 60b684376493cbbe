/** @import { View } from "../view.js" */
import { button, h } from "../dom.js";
import { count, number, percent, playerName } from "../format.js";
import { allLoaded, empty, load, note, stats } from "./card.js";
import { bars, playerLink } from "./elements.js";
import { orUnknown, whyUnknown } from "./unknown.js";

/**
 * @param {View} view
 * @param {Cascade} cascade
 */
export function followers(view, cascade) {
  const unknown = whyUnknown(cascade, "expected_followers");
  if (unknown) return empty(`This cannot be known: ${unknown}.`);
  if (!cascade.followers.length)
    return empty(
      cascade.leaving.some((p) => p.damage_inferred)
        ? "Who would follow is unknown: the logs show nobody playing together, and no companion can be inferred."
        : "Nobody is expected to follow.",
    );
  const [first, ...others] = cascade.leaving;
  const someMoved = !others.length && (first.damage_if_quit ?? 0) - (cascade.expected_followers ?? 0) > 0.005;
  return h(
    "div",
    { class: "story" },
    bars(cascade.followers.map((f) => [h("span", {}, playerLink(view, f), f.inferred && " *"), f.probability, percent(f.probability)])),
    cascade.followers.some((f) => f.inferred) && note("* Inferred from shared guilds and moves. They were not seen playing together."),
    someMoved && note("Those who have moved since the run are left out."),
  );
}

/** The members whom the user has picked, and what their leaving would cost. It fires "change". */
export class WhatIf extends EventTarget {
  /** @param {View} view */
  constructor(view) {
    super();
    this.view = view;
    this.leaving = new Set(view.query.getAll("leaving"));
    this.element = h("div", { class: "what-if", "aria-live": "polite", tabindex: -1 });
    load(this.element, () => this.cost());
  }

  /** @param {string[]} ids */
  toggle(...ids) {
    for (const id of ids) if (!this.leaving.delete(id)) this.leaving.add(id);
    this.view.remember("leaving", [...this.leaving]);
    this.dispatchEvent(new Event("change"));
    // A button in here is about to be replaced, and the focus would go with it.
    if (this.element.contains(document.activeElement)) this.element.focus();
    load(this.element, () => this.cost());
  }

  /** @param {Person} member */
  checkbox(member) {
    const box = h("input", { type: "checkbox", "aria-label": `What if ${playerName(member)} left`, checked: this.leaving.has(member.id) });
    box.addEventListener("change", async () => {
      // The answer above the list changes its height, and the row must stay under the finger.
      const { top } = box.getBoundingClientRect();
      this.toggle(member.id);
      await allLoaded();
      scrollBy(0, box.getBoundingClientRect().top - top);
    });
    this.addEventListener("change", () => {
      box.checked = this.leaving.has(member.id);
    });
    return box;
  }

  async cost() {
    if (!this.view.server.run) return empty("This needs a run.");
    if (!this.leaving.size) return this.invitation();
    /** @type {Cascade} */
    const cascade = await this.view.ask(["what-if"], {}, { players: [...this.leaving], limit: 10 });
    const chips = cascade.leaving.map((p) =>
      button(playerName(p), () => this.toggle(p.id), { class: "chip", "aria-label": `Remove ${playerName(p)}` }),
    );
    const idle = cascade.leaving.filter((p) => p.status !== "scored").length;
    const moved = cascade.leaving.filter((p) => p.status === "scored" && p.moved).length;
    const picked = [
      h(
        "div",
        { class: "chips" },
        chips,
        button("Clear", () => this.toggle(...this.leaving), { class: "plain" }),
      ),
      idle > 0 && note(`Not counted, for lack of a score: ${count(idle, "player")}.`),
      moved > 0 && note(`Not counted, because they moved after the run: ${count(moved, "player")}.`),
    ];
    if (idle + moved === cascade.leaving.length) return [...picked, empty("Unknown: none of them has a score in this guild.")];
    const inferred = cascade.leaving.some((p) => p.damage_inferred);
    if (inferred && !cascade.followers.length) return [...picked, followers(this.view, cascade)];
    const followedBy = inferred ? "more members, inferred" : "more members";
    return [
      ...picked,
      stats(
        ["Would follow", orUnknown(cascade, "expected_followers", number(cascade.expected_followers, 2)), followedBy],
        ["Expected loss", orUnknown(cascade, "expected_loss", number(cascade.expected_loss, 1)), "in value, with followers"],
      ),
      h("h3", {}, "Likeliest to follow"),
      followers(this.view, cascade),
    ];
  }

  async invitation() {
    /** @type {Paged<Player>} */
    const page = await this.view.ask(["guilds", this.view.id, "members"], { status: "scored", limit: 3 });
    const items = page.items.filter((p) => !p.moved);
    if (!items.length) return empty("No member has a score.");
    const pick = button("Try those most at risk", () => this.toggle(...items.map((p) => p.id)));
    return h(
      "div",
      { class: "empty" },
      h("p", {}, "Pick members in the network or in the list below, to see who would follow them out."),
      pick,
    );
  }
}
