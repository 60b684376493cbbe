/** @import { ChartConfiguration } from "chart.js" */
import { colour, h } from "../dom.js";

/**
 * Draws a chart in the theme's colours, for as long as the visit lasts.
 * @param {AbortSignal} signal
 * @param {string} label What it shows, for a screen reader.
 * @param {ChartConfiguration<"bar" | "line">} config
 */
export function chart(signal, label, config) {
  signal.throwIfAborted();
  const { defaults } = Chart;
  Object.assign(defaults, {
    color: colour("muted"),
    borderColor: colour("grid"),
    animation: false,
    maintainAspectRatio: false,
    locale: "en",
  });
  Object.assign(defaults.plugins.tooltip, {
    backgroundColor: colour("text"),
    titleColor: colour("surface"),
    bodyColor: colour("surface"),
    footerColor: colour("surface"),
  });
  Object.assign(defaults.plugins.tooltip, { padding: 10, boxPadding: 4 });
  defaults.font.family = getComputedStyle(document.body).fontFamily;
  defaults.plugins.legend.display = false;
  const canvas = h("canvas", { role: "img", "aria-label": label });
  const box = h("div", { class: "chart" }, canvas);
  const drawn = new Chart(canvas, config);
  signal.addEventListener("abort", () => drawn.destroy());
  return box;
}
