// Before the game begins: the sign-up, the roster and the draw.
import { onClick, onSubmit } from "../../shared/action.js";
import { $, el, notices } from "../../shared/dom.js";
import { counted } from "../words.js";
import { game, record, slug } from "./game.js";
import { action, copyable, linkTo, redraw } from "./parts.js";
import { mergeEntries } from "./person.js";

const card = $("#opening");
const entered = () => counted(game.state.players.length, "player");

function lookAlikes(names) {
  const lines = names.map((name) => {
    const members = game.roster.entries.get(name);
    const emails = el("small", {}, members.map((member) => member.email).join(", "));
    const others = names.filter((other) => other !== name);
    const keep = action("Keep this", () => mergeEntries(name, others), card, {
      "aria-label": `Keep ${name}`,
    });
    return el("li", { class: "timed" }, el("div", {}, linkTo(name), emails), keep);
  });
  const list = el("ul", { class: "plain" }, lines);
  return el(
    "div",
    { class: "notice" },
    el("p", {}, "Is this one person? Then keep one entry."),
    list,
  );
}

function request({ name, team }) {
  const admit = () => record({ kind: "edit", player: name, team });
  const words = el("p", {}, linkTo(name), ` asks to play with ${team}, and had no invitation.`);
  return el(
    "div",
    { class: "notice" },
    words,
    el("p", {}, action("Put them together", admit, card)),
  );
}

/** The roster is fixed only once the umpire has seen, and passed, whatever is in doubt. */
async function fixRoster(body, asking) {
  try {
    return await record(body, { asking });
  } catch (error) {
    if (error.code !== "roster_in_doubt") throw error;
    const text = [error.message, "If you go on, each entry plays as it stands."];
    const anyway = { title: "Go on with this roster?", text, yes: "Go on anyway" };
    return record({ ...body, force: true }, { asking: anyway });
  }
}

export function showOpening() {
  const { address, commitment, notices: warnings } = game.state;
  redraw($("#join-address"), address, () => [
    copyable(`${address}/games/${slug}/join`),
    ...notices(warnings),
  ]);
  $("#entered").textContent = `${entered()} so far.`;
  $("#commitment").textContent = commitment;
  $("#draw [name=public]").required = Boolean(commitment);
  redraw($("#look-alikes"), game.roster, () => [
    ...game.roster.look_alikes.map(lookAlikes),
    ...game.roster.requests.map(request),
    ...notices(game.roster.too_large),
  ]);
}

onClick($("#open-sign-up"), () => record({ kind: "sign_up", are_open: true }));
onClick($("#close-sign-up"), () => record({ kind: "sign_up", are_open: false }));

onSubmit($("#commit"), ({ source }) => {
  const text = [
    `The sign-up closes with ${entered()}, and the draw will wait for: ${source}`,
    "This cannot be undone.",
  ];
  const asking = { title: "Commit to this draw?", text, yes: "Commit" };
  return fixRoster({ kind: "commit", source }, asking);
});

onSubmit($("#draw"), (values) => {
  const text = [
    game.state.commitment && `The public value is: ${values.public}`,
    game.state.takes_sign_ups && "The sign-up closes.",
    "The game begins at once. A draw cannot be undone, but players can still join late.",
  ];
  const asking = { title: `Draw targets for ${entered()}?`, text, yes: "Draw" };
  return fixRoster({ kind: "draw", ...values }, asking);
});
