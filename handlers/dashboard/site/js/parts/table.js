/** @import { Child } from "../dom.js" */
import { button, fill, h } from "../dom.js";
import { number } from "../format.js";
import { empty, load, note } from "./card.js";

/**
 * A kind of "figure" is set to the right, and "extra" is left out on a phone.
 * @template T
 * @typedef {[title: string, cell: (row: T) => Child | Child[], kind?: string]} Column
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 */
export function table(columns, rows) {
  const head = h(
    "tr",
    {},
    columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row))),
    ),
  );
  return h("div", { class: "scroll" }, h("table", { class: "rows" }, h("thead", {}, head), h("tbody", {}, body)));
}

/**
 * A table that grows by a page at a time.
 * @template T
 * @param {Column<T>[]} columns
 * @param {(cursor: string | null) => Promise<Paged<T>>} fetchPage
 * @param {string} none What to say if there are no rows.
 */
export async function pagedTable(columns, fetchPage, none) {
  const first = await fetchPage(null);
  if (!first.total) return empty(none);
  const shown = table(columns, first.items);
  const [body] = shown.getElementsByTagName("tbody");
  const foot = h("div", { class: "more" });
  /** @param {Paged<T>} page */
  const footer = (page) => [
    note(`${number(body.rows.length)} of ${number(page.total)}`),
    page.next_cursor && button("Show more", () => foot.ariaBusy !== "true" && load(foot, () => grow(page.next_cursor))),
  ];
  /** @param {string | null} cursor */
  async function grow(cursor) {
    const page = await fetchPage(cursor);
    const rows = [...table(columns, page.items).querySelectorAll("tbody tr")];
    body.append(...rows);
    rows[0]?.querySelector("a")?.focus();
    return footer(page);
  }
  if (first.next_cursor) fill(foot, footer(first));
  return [shown, foot];
}
