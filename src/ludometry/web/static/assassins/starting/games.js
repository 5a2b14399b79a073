// The list of this server's games, and its archive.
import { onClick } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { asUmpire } from "../secret.js";
import { named, number } from "../words.js";

function stateOf({ state, alive, winners }) {
  const count = number(alive);
  const words = {
    sign_up: `Sign-up open, ${count} so far`,
    not_drawn: "Waiting for the draw",
    running: `Under way, ${count} still in`,
    paused: `Paused, ${count} still in`,
    over: `Won by ${named(winners, 2)}`,
    unreadable: "Its file cannot be read",
  };
  return words[state];
}

function lineFor(listed) {
  const { game, title, archived } = listed;
  const link = el("a", { href: `/games/${game}/umpire` }, title);
  const line = el("li", {}, el("span", {}, link, el("small", {}, stateOf(listed))));
  if (listed.state === "unreadable") return line;
  const verb = archived ? "Bring back" : "Archive";
  const mover = el("button", { type: "button", "aria-label": `${verb} ${title}` }, verb);
  line.append(mover);
  onClick(mover, async () => {
    await asUmpire(`games/${game}/archive`, { archived: !archived });
    await showGames();
  });
  return line;
}

export async function showGames() {
  const { listed } = await asUmpire("games");
  const archived = listed.filter((each) => each.archived);
  $("#current").replaceChildren(...listed.filter((each) => !each.archived).map(lineFor));
  $("#archive ul").replaceChildren(...archived.map(lineFor));
  $("#archive summary").textContent = `Archived games (${archived.length})`;
  $("#archive").hidden = !archived.length;
  $("#games").hidden = !listed.length;
}
