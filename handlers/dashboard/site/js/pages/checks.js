/** @import { View } from "../view.js" */
import { h } from "../dom.js";
import { date, moment, number, percent, precise, words } from "../format.js";
import { card, grid, heading, note, notice } from "../parts/card.js";
import { table } from "../parts/table.js";

const states = { ok: "Sound", once: "Sent once", failing: "Failing", ended: "Ended" };

/** @param {View} view */
export async function checksPage(view) {
  /** @type {Checks} */
  const checks = await view.ask(["checks"]);
  return [
    heading("Logs", [`Server ${checks.server}`, checks.until && `As of ${moment(checks.until)}`]),
    ...checks.findings.map((text) => notice(text)),
    grid(
      ...checks.feeds.map(feedCard),
      checks.exports.length > 0 &&
        card({ title: "Exports", about: "Each follows the published run." }, () =>
          table(
            [
              ["Name", (e) => [e.name, e.error && note(e.error)]],
              ["State", (e) => words(e.state)],
              ["Run", (e) => e.run ?? number(null), "figure"],
            ],
            checks.exports,
          ),
        ),
      card({ title: "What these logs support" }, () => [
        table(
          [
            ["Scores", (s) => s.scores.map(words).join(", ")],
            ["Known", (s) => (s.supported ? "Yes" : "No")],
            ["Basis", (s) => words(s.basis)],
          ],
          checks.scores,
        ),
        ...checks.additions.map((a) => note(`Logging ${a.kind} would add ${a.adds}.`)),
      ]),
    ),
  ];
}

/** @param {Feed} feed */
function feedCard(feed) {
  const usual = feed.usual_rows == null ? "" : `, and a usual day ${number(feed.usual_rows)}`;
  const about = feed.last_row ? `${date(feed.last_row)}, its last day, has ${number(feed.rows)} rows${usual}.` : "Its rows have no dates.";
  const action = h("span", { class: feed.state === "failing" ? "badge alert" : "badge" }, states[feed.state]);
  return card({ title: words(feed.kind), about, action, span: 6, height: 80 }, () => [
    feed.problems.length > 0 && notice(`Failing: ${feed.problems.join("; ")}.`),
    feed.effect && notice(`${feed.effect.charAt(0).toUpperCase()}${feed.effect.slice(1)}.`),
    feed.columns.length > 0 &&
      table(
        [
          ["Column", (c) => c.name],
          ["Filled", (c) => percent(c.filled), "figure"],
          ["Usually", (c) => percent(c.usual_filled), "figure extra"],
          ["Median", (c) => precise(c.median), "figure"],
          ["Usual median", (c) => precise(c.usual_median), "figure extra"],
        ],
        feed.columns,
      ),
  ]);
}
