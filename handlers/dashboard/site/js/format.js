const missing = "–";

/**
 * With decimals, a small number shows as "<0.1" and never as "0.0".
 * @param {Score | undefined} x
 * @param {number} digits
 */
export function number(x, digits = 0) {
  if (x == null) return missing;
  const unit = 10 ** -digits;
  const tiny = digits > 0 && x > 0 && x < unit / 2;
  return (tiny ? "<" : "") + (tiny ? unit : x).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/**
 * Keeps one decimal, or as many more as it takes to show two figures. It is for results that are compared.
 * @param {Score | undefined} x
 */
export const precise = (x) =>
  x && Math.abs(x) < 1 ? x.toLocaleString("en", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 }) : number(x, 1);

/** @param {Score | undefined} share */
export const precisePercent = (share) => (share == null ? missing : `${precise(100 * share)}%`);

/** @param {Score | undefined} share */
export const percent = (share) => (share == null ? missing : `${number(100 * share, share !== 0 && Math.abs(share) < 0.0995 ? 1 : 0)}%`);

/** @param {Score | undefined} difference Between two shares. */
export const points = (difference) =>
  difference == null ? missing : (100 * difference).toLocaleString("en", { maximumFractionDigits: 0, signDisplay: "exceptZero" });

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} minutes */
export const duration = (minutes) => (minutes < 90 ? `${number(minutes)} min` : `${number(minutes / 60, minutes < 600 ? 1 : 0)} h`);

const dayAndMonth = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const fullDate = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** @param {string | number} time */
export const shortDate = (time) => dayAndMonth.format(new Date(time));

/** @param {string | null | undefined} time */
export const date = (time) => (time ? fullDate.format(new Date(time)) : missing);

/** @param {string} time */
export const moment = (time) => `${date(time)}, ${new Date(time).toISOString().slice(11, 16)} UTC`;

/** @param {string} time */
export const hoursSince = (time) => (Date.now() - Date.parse(time)) / 3_600_000;

/** @param {string} time */
export function ago(time) {
  const hours = hoursSince(time);
  if (hours < 1) return "up to date";
  if (hours < 48) return `${count(Math.floor(hours), "hour")} ago`;
  return hours < 24 * 730 ? `${count(Math.floor(hours / 24), "day")} ago` : `${count(Math.floor(hours / 8766), "year")} ago`;
}

/**
 * Turns a name such as quit_risk into "Quit risk".
 * @param {string} name
 */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ").replace(":", ": ");

/**
 * A bare number would read as a figure, so an id of digits says what it is.
 * @param {Named} who
 * @param {string} kind
 */
const nameOf = (who, kind) => who.name || (/^\d+$/.test(who.id) ? `${kind} ${who.id}` : who.id);

/** @param {Named} who */
export const playerName = (who) => nameOf(who, "Player");

/** @param {Named} who */
export const guildName = (who) => nameOf(who, "Guild");

/** @param {{level?: number | string, race?: string, class?: string}} p */
export const portrait = (p) => [p.level != null && `Level ${p.level}`, p.race, p.class].filter(Boolean).join(" ");

/**
 * Quotes a text, if it needs it, for a POSIX shell.
 * @param {string} text
 */
export const shellWord = (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
