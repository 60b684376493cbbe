import { Problem, request } from "./api.js";

const pollMillis = 10_000;

/** @param {AbortSignal} signal */
export const listServers = async (signal) => /** @type {List<Server>} */ (await (await request("servers", signal)).json()).items;

/** Asks for the servers at once, and not at the next poll. */
export const checkServers = () => void dispatchEvent(new Event("check-servers"));

/**
 * Lists the servers again and again, for as long as the visit lasts and the tab is in view.
 * @param {AbortSignal} signal
 * @param {(servers: Server[]) => void} heard
 * @param {(problem: Problem) => void} failed
 */
export function watchServers(signal, heard, failed) {
  let asking = false;
  async function check() {
    if (asking || document.hidden) return;
    asking = true;
    const answer = await listServers(signal).catch((error) => (error instanceof Problem ? error : new Problem(0, String(error))));
    asking = false;
    if (signal.aborted) return;
    if (answer instanceof Problem) return failed(answer);
    heard(answer);
    dispatchEvent(new Event("servers-heard"));
  }
  const timer = setInterval(check, pollMillis);
  signal.addEventListener("abort", () => clearInterval(timer));
  addEventListener("check-servers", check, { signal });
  document.addEventListener("visibilitychange", check, { signal });
}
