// The log of events, and taking them back.
import { attempt, onClick, question } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { account } from "./claims.js";
import { call, game, record } from "./game.js";
import { action, matcher, moment, redraw, searchable, timed } from "./parts.js";

const PAGE = 50;
const ANNULLABLE = ["kill", "stun", "attempt", "remove", "join", "revive"];
let limit = PAGE;

async function annul({ number, text }) {
  const { amendment } = await call(`/events/${number}/amendment`);
  const asking = {
    title: `Annul event ${number}?`,
    text: [
      text,
      "It will be as if this had not happened, and targets may change. What came since stands.",
      amendment && `Its round has ended. ${amendment.text} You will be asked about that next.`,
    ],
    yes: "Annul",
  };
  const restsOn = () => game.state.events.find((event) => event.number === number);
  return record({ kind: "annul", event: number }, { asking, restsOn });
}

/** One event, with a button if it can be annulled. An error goes in `near`. */
export function eventLine(event, near) {
  const { number, time, happened, kind, text, cancelled } = event;
  const late = happened && moment(happened) !== moment(time) ? `, recorded ${moment(time)}` : "";
  const when = `${number} · ${moment(happened ?? time)}${late}`;
  if (cancelled) return timed(`${when} · taken back`, el("s", {}, text));
  if (!ANNULLABLE.includes(kind)) return timed(when, text);
  return timed(
    when,
    text,
    action("Annul", () => annul(event), near),
  );
}

export function showHistory() {
  const matches = matcher($("#search-events").value);
  const found = game.state.events.filter((event) => matches(searchable(event.text)));
  const shown = found.slice(-limit).reverse();
  redraw($("#events"), shown, () => shown.map((event) => eventLine(event, $("#past"))));
  $("#more-events").hidden = found.length <= limit;
  $("#undo").disabled = !game.agenda.to_undo;
  showDecided();
}

function showDecided() {
  if ($("#decided").open) attempt($("#decided"), loadDecided);
}

const loadDecided = question({
  ask: () => call("/claims?decided=true"),
  show({ claims }) {
    const decided = claims.filter((claim) => !claim.verdict).reverse();
    redraw($("#decided-claims"), decided, () =>
      decided.length
        ? decided.map((claim) => el("div", { class: "claim" }, account(claim)))
        : ["None yet."],
    );
  },
});

$("#decided").ontoggle = showDecided;
$("#search-events").oninput = showHistory;
$("#more-events").onclick = () => {
  limit += 4 * PAGE;
  showHistory();
};
onClick($("#undo"), () => {
  const { number, text } = game.agenda.to_undo;
  const consequence = "Everything goes back to how it was just before.";
  const asking = { title: `Undo event ${number}?`, text: [text, consequence], yes: "Undo" };
  return record({ kind: "undo" }, { asking });
});
