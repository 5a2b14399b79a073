// The queue of claims, each with its proof and the rules' verdict.
import { onSubmit } from "../../shared/action.js";
import { $, el } from "../../shared/dom.js";
import { counted } from "../words.js";
import { call, game, record, recordHit } from "./game.js";
import { linkTo, moment, redraw, tag } from "./parts.js";

const STATES = { confirmed: ["the victim agrees", "green"], disputed: ["disputed", "red"] };
/** A claim keeps its form while it waits, so that a ruling that is half typed stays. */
const forms = new Map();

/** An image cannot ask with the umpire's secret, so it is fetched for it. */
function photoOf(claim, index) {
  const frame = el("p", { class: "quiet" }, "The photo is on its way.");
  call(`/claims/${claim.number}/photo?index=${index}`).then(
    (blob) => {
      const src = URL.createObjectURL(blob);
      const image = el("img", { src, alt: `A photo that ${claim.killer} sent` });
      frame.replaceChildren(el("a", { href: src, target: "_blank" }, image));
    },
    (error) => frame.replaceChildren(`The photo did not load. ${error.message}`),
  );
  return frame;
}

const said = (who, words) => el("blockquote", {}, el("small", {}, `${who} says`), words);

function sentWith(claim, { note, link, photo }) {
  return [
    note && said(claim.killer, note),
    link && el("p", {}, el("a", { href: link, target: "_blank", rel: "noreferrer" }, link)),
    photo && photoOf(claim, photo),
  ];
}

/** Show a claim with all its evidence, whether it waits or is decided. */
export function account(claim) {
  const { killer, victim, answer, ruling } = claim;
  const deed = claim.is_attempt ? " made an attempt on " : " hit ";
  const state = STATES[claim.state] ?? (claim.state !== "open" && [claim.state, "grey"]);
  return [
    el("h3", {}, linkTo(killer), deed, linkTo(victim)),
    el("p", { class: "quiet" }, `${moment(claim.happened)} `, state ? tag(...state) : ""),
    claim.by_code && el("p", {}, `${killer} has the victim's code.`),
    ...claim.evidence.flatMap((sent) => sentWith(claim, sent)),
    answer && said(victim, answer),
    ruling && said("The umpire", ruling),
    el("p", { class: claim.is_lawful ? "lawful" : "error" }, claim.verdict),
  ].filter(Boolean);
}

function rejection({ killer, victim, event, by_code }) {
  if (event !== null) {
    const text = `${victim} comes back, ${killer} loses the kill, and targets change.`;
    return { title: `Annul the kill of ${victim}?`, text, yes: "Annul" };
  }
  const text = [`It will not count against ${victim}.`, by_code && `${victim} gets a new code.`];
  return { title: `Reject ${killer}'s claim?`, text, yes: "Reject" };
}

function decide(number, { ruling }, choice) {
  const restsOn = () => game.agenda.claims.find((each) => each.number === number);
  const claim = restsOn();
  const body = { kind: choice, claim: number, ruling, state: claim.state };
  const options = { restsOn };
  if (choice === "approve") return recordHit(body, { ...options, otherwise: "The kill stands." });
  return record(body, {
    ...options,
    asking: rejection(claim),
    otherwise: "The claim is rejected.",
  });
}

function newForm(number) {
  const form = el(
    "form",
    { class: "claim" },
    el("div", { class: "account" }),
    el("label", {}, "A word to both, if you like", el("textarea", { name: "ruling", rows: 1 })),
    el(
      "p",
      { class: "keys" },
      el("button", { value: "approve", class: "primary" }),
      el("button", { value: "reject" }),
    ),
  );
  onSubmit(form, (values, choice) => decide(number, values, choice));
  return form;
}

function formFor(claim) {
  if (!forms.has(claim.number)) forms.set(claim.number, newForm(claim.number));
  const form = forms.get(claim.number);
  const isContested = claim.event !== null;
  $("[value=approve]", form).textContent = isContested ? "Let the kill stand" : "Approve";
  $("[value=reject]", form).textContent = isContested ? "Annul the kill" : "Reject";
  redraw($(".account", form), claim, () => account(claim));
  return form;
}

export function showClaims() {
  const { claims, waiting } = game.agenda;
  const [queue, wanted] = [$("#claims"), claims.map(formFor)];
  for (const [number, form] of forms) {
    if (wanted.includes(form)) continue;
    form.remove();
    forms.delete(number);
  }
  for (const [at, form] of wanted.entries()) {
    if (queue.children[at] !== form) queue.insertBefore(form, queue.children[at] ?? null);
  }
  const more = waiting - claims.length;
  $("#more-claims").textContent = more ? `After these: ${counted(more, "later claim")}.` : "";
}
