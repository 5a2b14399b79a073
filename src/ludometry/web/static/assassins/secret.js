// What lets an umpire in: the server's secret, or the key of one game. The browser keeps them apart.
// Either arrives after a # in the address, which browsers never send to a server.
import { attempt, onSubmit } from "../shared/action.js";
import { api } from "../shared/api.js";
import { $ } from "../shared/dom.js";

const SERVERS = "secret";
const game = location.pathname.match(/^\/games\/([^/]+)/)?.[1];
const OWN = game ? `secret:${game}` : SERVERS;

const secretIn = (address) => new URLSearchParams(address.split("#")[1]).get("secret");
const given = secretIn(location.href);
if (given) history.replaceState(null, "", location.pathname);
// A link that is pasted over this same page loads nothing by itself.
addEventListener("hashchange", () => secretIn(location.href) && location.reload());

const kept = [localStorage.getItem(OWN), localStorage.getItem(SERVERS)];
const candidates = [...new Set([given, ...kept])].filter(Boolean);
let secret = candidates[0] ?? "";

export const asUmpire = (path, body) =>
  api(path, body, { Authorization: `Bearer ${secret.replace(/[^ -~]/g, "")}` });

/** Keep the secret that worked. Only the server's own can list its games. */
async function keepSecret() {
  if (kept.includes(secret)) return;
  localStorage.setItem(OWN, secret);
  if (game && (await asUmpire("games").catch(() => null))) {
    localStorage.setItem(SERVERS, secret);
    localStorage.removeItem(OWN);
  }
}

/** Stay in when the game's link has been replaced by this one. */
export function followLink(link) {
  if (secret === localStorage.getItem(SERVERS)) return;
  secret = secretIn(link);
  localStorage.setItem(OWN, secret);
}

/** Run `open`, asking for the secret until it works. */
export async function unlock(open) {
  const form = $("#unlock");

  async function enter(candidate) {
    secret = candidate;
    await open();
    await keepSecret();
    form.hidden = true;
    $("#private").hidden = false;
  }

  async function tryWhatIsKnown() {
    for (const candidate of candidates) {
      try {
        return await enter(candidate);
      } catch (error) {
        if (error.code !== "needs_secret") throw error;
      }
    }
  }

  const typed = (text) => (text.includes("#secret=") ? secretIn(text) : text);
  onSubmit(form, (values) => enter(typed(values.secret.trim()) || secret));
  await attempt(form, tryWhatIsKnown);
  form.hidden = !$("#private").hidden;
}
