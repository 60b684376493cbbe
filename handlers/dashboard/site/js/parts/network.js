/** @import { Spot } from "./layout.js" */
/** @import { Scene } from "./paint.js" */
import { button, colour, fill, h } from "../dom.js";
import { count, playerName } from "../format.js";
import { layOut } from "./layout.js";
import { paint } from "./paint.js";

/**
 * @typedef {object} Look
 * @property {(person: Person) => string} colour A name in the theme.
 * @property {(person: Person) => number} radius
 * @property {(person: Person) => string} describe
 * @property {(person: Person) => void} pick
 * @property {Set<string>} marked
 */

/** A network on a canvas, which can be zoomed, and walked by pointer or keyboard. */
export class NetworkMap {
  /**
   * @param {Network} network Its nodes come most important first.
   * @param {Look} look
   * @param {AbortSignal} signal
   */
  constructor({ nodes, edges }, look, signal) {
    const label = `A network of ${count(nodes.length, "player")}. The arrow keys step through them, and Enter picks one.`;
    this.look = look;
    this.canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.tip = h("div", { class: "tip", "aria-live": "polite" });
    this.element = h("div", { class: "network", "aria-busy": "true" }, this.canvas, this.tip, this.zoomButtons());
    const spots = nodes.map((person) => ({ person, x: NaN, y: NaN, radius: look.radius(person), colour: colour(look.colour(person)) }));
    const ties = layOut(spots, edges, signal, (settled) => {
      this.element.ariaBusy = String(!settled);
      this.draw();
    });
    /** @type {Scene} */
    this.scene = { spots, ties, marked: look.marked, place: () => [0, 0, 0] };
    this.listen();
    const watcher = new ResizeObserver(() => this.draw());
    watcher.observe(this.canvas);
    signal.addEventListener("abort", () => watcher.disconnect());
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width) return;
    const [left = 0, right = 0] = d3.extent(this.scene.spots, (spot) => spot.x);
    const [top = 0, bottom = 0] = d3.extent(this.scene.spots, (spot) => spot.y);
    const fit = Math.min(1.8, (width - 50) / (right - left), (height - 70) / (bottom - top));
    const zoom = d3.zoomTransform(this.canvas);
    const size = Math.min(1.25, (fit * zoom.k) ** 0.7);
    this.scene.place = (spot) => [
      zoom.applyX(width / 2 + fit * (spot.x - (left + right) / 2)),
      zoom.applyY(height / 2 + fit * (spot.y - (top + bottom) / 2)),
      spot.radius * size,
    ];
    paint(this.canvas, this.scene);
  }

  zoomButtons() {
    const canvas = d3.select(/** @type {Element} */ (this.canvas));
    const zoom = d3
      .zoom()
      .scaleExtent([1, 16])
      .on("zoom", () => this.draw());
    // A plain wheel, or one finger on the whole network, still scrolls the page.
    zoom.filter((event) => {
      if (event.type === "wheel") return event.ctrlKey || event.metaKey;
      return event.touches ? event.touches.length > 1 || d3.zoomTransform(this.canvas).k > 1 : !event.button;
    });
    canvas.call(zoom).on("dblclick.zoom", null);
    return h(
      "div",
      { class: "zoom" },
      button("+", () => zoom.scaleBy(canvas, 1.6), { "aria-label": "Zoom in" }),
      button("−", () => zoom.scaleBy(canvas, 1 / 1.6), { "aria-label": "Zoom out" }),
      button("Fit", () => zoom.transform(canvas, d3.zoomIdentity)),
    );
  }

  listen() {
    this.canvas.addEventListener("pointermove", (event) => this.point(this.under(event)));
    this.canvas.addEventListener("pointerleave", () => this.point());
    this.canvas.addEventListener("blur", () => this.point());
    this.canvas.addEventListener("click", (event) => {
      const spot = this.under(event);
      if (spot) this.look.pick(spot.person);
    });
    this.canvas.addEventListener("keydown", (event) => {
      const { spots, current } = this.scene;
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) this.point(spots.at(current ? (spots.indexOf(current) + step) % spots.length : 0));
      else if (current && [" ", "Enter"].includes(event.key)) this.look.pick(current.person);
      else return;
      event.preventDefault();
    });
  }

  /** @param {MouseEvent} event */
  under(event) {
    /** @param {Spot} spot */
    const distance = (spot) => {
      const [x, y, radius] = this.scene.place(spot);
      return Math.hypot(x - event.offsetX, y - event.offsetY) - radius;
    };
    const nearest = d3.least(this.scene.spots, distance);
    return nearest && distance(nearest) < 8 ? nearest : undefined;
  }

  /** @param {Spot} [spot] */
  point(spot) {
    if (spot === this.scene.current) return;
    this.scene.current = spot;
    this.canvas.style.cursor = spot ? "pointer" : "";
    fill(this.tip, spot && [h("strong", {}, playerName(spot.person)), this.look.describe(spot.person)]);
    this.draw();
  }
}
