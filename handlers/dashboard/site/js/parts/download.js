/** @import { View } from "../view.js" */
import { h } from "../dom.js";

/**
 * Saves an answer as a file. A plain link would not carry the key.
 * @param {View} view
 * @param {Response} response
 * @param {string} name
 */
export async function download(view, response, name) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  view.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  return null;
}
