// Before the game begins: the sign-up, the roster and the draw.
import { onClick, onSubmit } from "../../shared/action.js";
import { $, el, notices } from "../../shared/dom.js";
import { counted } from "../words.js";
import { game, record, slug } from "./game.js";
import { action, copyable, linkTo, redraw } from "./parts.js";
import { removePerson } from "./person.js";

const card = $("#opening");
const entered = () => counted(game.state.players.length, "player");

function lookAlikes(names) {
  const lines = names.map((name) => {
    const { members } = game.roster.people.find((person) => person.name === name);
    const emails = el("small", {}, members.map((member) => member.email).join(", "));
    const drop = action("Drop", () => removePerson(name), card, { "aria-label": `Drop ${name}` });
    return el("li", { class: "timed" }, el("div", {}, linkTo(name), emails), drop);
  });
  const list = el("ul", { class: "plain" }, lines);
  return el("div", { class: "notice" }, el("p", {}, "Is this one person?"), list);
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
  redraw($("#look-alikes"), game.roster, () => game.roster.look_alikes.map(lookAlikes));
}

onClick($("#open-sign-up"), () => record({ kind: "open_sign_up" }));
onClick($("#close-sign-up"), () => record({ kind: "close_sign_up" }));

onSubmit($("#commit"), ({ source }) => {
  const text = [
    `The sign-up closes with ${entered()}, and the draw will wait for: ${source}`,
    "This cannot be undone.",
  ];
  const asking = { title: "Commit to this draw?", text, yes: "Commit" };
  return record({ kind: "commit", source }, { asking });
});

onSubmit($("#draw"), (values) => {
  const text = [
    game.state.commitment && `The public value is: ${values.public}`,
    game.state.takes_sign_ups && "The sign-up closes.",
    "The game begins at once. A draw cannot be undone, but players can still join late.",
  ];
  const asking = { title: `Draw targets for ${entered()}?`, text, yes: "Draw" };
  return record({ kind: "draw", ...values }, { asking });
});
