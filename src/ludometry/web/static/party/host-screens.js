// The host's two screens: the list of names, and handing out the cards. Neither shows a target.
import { onSubmit } from "../shared/action.js";
import { $, button, el, save, setOptions } from "../shared/dom.js";
import { recall, remember } from "../shared/memory.js";
import { chatText } from "./card-screen.js";
import { advisedTargets, checkNames, deal, namesIn, targetChoices } from "./dealing.js";
import { dealOf, openCard } from "./inbox.js";
import { cardLink } from "./links.js";
import { addressOf, folded, named, qrCode, receiver, rules, section, sender } from "./parts.js";

const DRAFT = "party draft";
const LOCAL = /^(localhost|127\.|\[::1\])/;

const tick = (label, isChecked, onchange) => {
  const box = Object.assign(el("input", { type: "checkbox", onchange }), { checked: isChecked });
  return el("label", { class: "check" }, box, " ", label);
};

/** Give a row of names to tick for each group that is to be kept apart. */
function groupPickers(draft, names, onChange) {
  return draft.groups.map((group, at) => {
    const toggle = (name) => (event) => {
      if (event.target.checked) group.push(name);
      else group.splice(group.indexOf(name), 1);
      onChange();
    };
    const ticks = names.map((name) => tick(named(name), group.includes(name), toggle(name)));
    const legend = el("legend", {}, `Group ${at + 1}: tick two or more`);
    return el("fieldset", {}, legend, el("div", { class: "chips" }, ticks));
  });
}

/** Give the places in the list of each group's members, none of whom may have gone missing. */
function groupsOf(draft, names) {
  const lost = draft.groups.flat().find((name) => !names.includes(name));
  if (!lost) return draft.groups.map((group) => group.map((name) => names.indexOf(name)));
  draft.groups = draft.groups.map((group) => group.filter((name) => names.includes(name)));
  throw new Error(
    `“${lost}” was to be kept apart, but is not in the list. Check the groups, and deal again.`,
  );
}

export async function namesScreen(page) {
  const draft = (await recall(DRAFT)) ?? { names: "", groups: [], targets: null };
  const form = $("#names-form").content.firstElementChild.cloneNode(true);
  const keep = () => remember(DRAFT, draft);
  function refresh() {
    const names = namesIn(draft.names);
    const choices = targetChoices(names.length);
    const advised = choices.length ? advisedTargets(names.length) : null;
    const label = (count) => (count === advised ? `${count} (advised)` : count);
    const options = choices.map((count) => [count, label(count)]);
    const chosen = choices.includes(draft.targets) ? draft.targets : advised;
    setOptions(form.targets, options, String(chosen));
    form.targets.disabled = !choices.length;
    $("#groups", form).replaceChildren(...groupPickers(draft, names, keep));
    $("#add-group", form).textContent = draft.groups.length
      ? "Add another group"
      : "Keep some people apart";
    $("#deal", form).textContent = choices.length ? `Deal ${names.length} cards` : "Deal";
    keep();
  }
  const editing = (change) => () => {
    change();
    refresh();
  };
  form.names.value = draft.names;
  form.names.oninput = editing(() => Object.assign(draft, { names: form.names.value }));
  form.targets.onchange = editing(() => Object.assign(draft, { targets: +form.targets.value }));
  $("#add-group", form).onclick = editing(() => draft.groups.push([]));
  onSubmit(form, async () => {
    const names = namesIn(draft.names);
    checkNames(names);
    const cards = await deal(names, Number(form.targets.value), groupsOf(draft, names));
    await page.change((kept) => {
      kept.deals.unshift({ cards, given: [] });
      return { screen: "deal", game: cards[0].game };
    });
  });
  refresh();
  return [
    el("h1", {}, "Deal a game of Assassins"),
    el(
      "p",
      {},
      "Everyone gets a private card of targets. You see only your own, so you can play too.",
    ),

    form,
    section("Already have a link?", receiver(page.take)),
    section("The rules", rules()),
  ];
}

/** Note whether a card has been given. With `next`, go on to the next that has not. */
function marking(page, { game, number }, isGiven, { next = false } = {}) {
  return (kept) => {
    const held = dealOf(kept, game);
    held.given = [...held.given.filter((each) => each !== number), ...(isGiven ? [number] : [])];
    if (!next) return page.view;
    const waiting = held.cards.filter((card) => !held.given.includes(card.number));
    const following = waiting.find((card) => card.number > number) ?? waiting[0];
    return { screen: "deal", game, number: following?.number };
  };
}

const invitation = async (card) =>
  `${card.name}, this is your private card for Assassins: ${addressOf(await cardLink(card))}`;

async function oneCard(page, kept, { cards, given }, card) {
  const own = kept.players.find((player) => player.card.game === card.game)?.card;
  const openOwn = async (now) => {
    marking(page, card, true)(now);
    return openCard(now, card);
  };
  const back = () => page.show({ screen: "deal", game: card.game });
  return [
    el("p", { class: "eyebrow" }, `${given.length} of ${cards.length} given`),
    el("h1", {}, named(card.name)),
    el("p", {}, "Let only them scan this with their camera, or send it to them alone."),
    qrCode(addressOf(await cardLink(card)), `The card of ${card.name}`),
    sender(await invitation(card), "Their link", () => page.keep(marking(page, card, true))),
    el(
      "div",
      { class: "keys" },
      page.button("Given, next", marking(page, card, true, { next: true }), { class: "primary" }),
      (own?.number ?? card.number) === card.number ? page.button("This is me", openOwn) : [],
      button("List", back),
    ),
    folded(
      "If they have vanished",
      el("p", {}, "Post this to the group. It puts them out, and their hunters take over."),
      sender(await chatText({ ...card, state: "left" }), "The message that puts them out"),
    ),
  ];
}

async function print(cards) {
  const printed = async (card) =>
    el(
      "section",
      {},
      el("div", {}, el("h2", {}, named(card.name)), rules()),
      el(
        "div",
        {},
        qrCode(addressOf(await cardLink(card)), card.name),
        "Your targets. Keep it hidden.",
      ),
    );
  $("#printed").replaceChildren(...(await Promise.all(cards.map(printed))));
  window.print();
}

async function saveLinks(cards) {
  const lines = await Promise.all(cards.map(invitation));
  save(new Blob([lines.join("\n\n")], { type: "text/plain" }), "assassins-cards.txt");
}

export async function dealScreen(page, kept, held) {
  const { cards, given } = held;
  const { game } = cards[0];
  if (cards[page.view.number]) return oneCard(page, kept, held, cards[page.view.number]);
  const open = (card) => () => page.show({ screen: "deal", game, number: card.number });
  const row = (card) => {
    const isGiven = given.includes(card.number);
    const box = tick(named(card.name), isGiven, () => page.change(marking(page, card, !isGiven)));
    $("input", box).id = `given-${card.number}`;
    return el("li", {}, box, button("Card", open(card), { "aria-label": `Card: ${card.name}` }));
  };
  const next = cards.find((card) => !given.includes(card.number));
  const remove = page.button("Delete this deal", (now) => {
    if (!confirm("Delete this deal? You could not give anyone their link again.")) return page.view;
    now.deals = now.deals.filter((each) => each !== dealOf(now, game));
    return { screen: "names" };
  });
  const local = "This address works only on this device. Deal from a public copy of this page.";
  return [
    el("p", { class: "eyebrow" }, `${given.length} of ${cards.length} given`),
    el("h1", {}, next ? "Hand out the cards" : "Everyone has a card"),
    LOCAL.test(location.host) && el("p", { class: "notice" }, local),
    el("p", {}, "Tell the group what counts as a kill, where it is safe, and when play begins."),
    el(
      "div",
      { class: "keys" },
      next ? button("Hand out one by one", open(next), { class: "primary" }) : [],
      button("Print them", () => print(cards)),
    ),
    section("Who has their card", el("ul", { class: "plain people" }, cards.map(row))),
    folded(
      "Save or delete this deal",
      el("p", {}, "The file holds everyone's link. Paste all its text here to get the deal back."),
      el(
        "div",
        { class: "keys" },
        button("Save the links", () => saveLinks(cards)),
        remove,
      ),
    ),
  ];
}
