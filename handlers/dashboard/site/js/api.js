/** @typedef {Record<string, string | number | null | undefined>} Query */

const keyItem = "guildgraph-key";

// The key lasts as long as the tab.
export const key = {
  get: () => sessionStorage.getItem(keyItem),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(keyItem, value),
  forget: () => sessionStorage.removeItem(keyItem),
};

/** Takes the key from the address that the service prints, and takes it out of the address bar. */
export function signInFromAddress() {
  const given = /^#key=(.+)$/.exec(location.hash);
  if (!given) return;
  key.set(given[1]);
  history.replaceState(null, "", location.pathname);
}

/** An answer that is not a success. Its status is 0 if none came. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * Joins the parts of a path, which may hold any character, and the parameters that have a value.
 * @param {string[]} parts
 * @param {Query} query
 */
export function path(parts, query = {}) {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value == null || value === "" ? [] : [[name, String(value)]])),
  );
  return parts.map(encodeURIComponent).join("/") + (search.size ? `?${search}` : "");
}

/** How often a request waits out the rate limit. A page sends about ten at once. */
const maxTries = 12;

/**
 * @param {string} route Under /v1.
 * @param {AbortSignal} signal
 * @param {unknown} [body]
 * @param {string} [method]
 */
export async function request(route, signal, body, method = body ? "POST" : "GET") {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (key.get()) headers.set("Authorization", `Bearer ${key.get()}`);
  for (let tries = 1; ; tries++) {
    const response = await fetch(`v1/${route}`, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
      throw new Problem(0, "The service cannot be reached.");
    });
    if (response.ok) return response;
    if (response.status !== 429 || tries === maxTries) {
      const problem = await response.json().catch(() => ({}));
      throw new Problem(response.status, problem.errors?.[0]?.message ?? problem.detail ?? `The service answered ${response.status}.`);
    }
    await new Promise((resume) => setTimeout(resume, 1000 * (Number(response.headers.get("Retry-After")) || 1)));
  }
}
