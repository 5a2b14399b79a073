// A player's card. `page` holds the view, and `page.change(work)` changes what is kept.
import { button, el } from "../shared/dom.js";
import { playerOf } from "./inbox.js";
import { cardLink } from "./links.js";
import { addressOf, folded, named, qrCode, receiver, rules, section, sender } from "./parts.js";
import * as play from "./play.js";

const OUTLAW = "is an outlaw, who may kill anyone, and whom anyone may kill.";

/** Make a button that changes the player, and then sets these parts of the view. */
const changing = (page, text, work, view = {}, attributes = {}) =>
  page.button(
    text,
    async (kept) => {
      await work(playerOf(kept, page.view.secret));
      return { screen: "card", secret: page.view.secret, ...view };
    },
    attributes,
  );

function offer(page, victim) {
  const answer = (text, isKiller, attributes) => {
    const work = (player) => play.answerOffer(player, victim, isKiller);
    return changing(page, text, work, { isShown: isKiller }, attributes);
  };
  return section(
    ["Did you kill ", named(victim.name), "?"],
    el("p", {}, "This is their hand-over. Only their killer may take their targets."),
    el(
      "div",
      { class: "keys stacked" },
      answer("Yes, take their targets", true, { class: "primary" }),
      answer("No, cross them off", false),
    ),
  );
}

function targetList(page, targets, text, work, attributes) {
  const row = ({ name, number }) => {
    const label = { "aria-label": `${text}: ${name}` };
    const change = ({ card }) => work(card, number);
    return el("li", {}, named(name), changing(page, text, change, { isShown: true }, label));
  };
  return el("ul", attributes, targets.map(row));
}

function targets(page, card) {
  const live = play.liveTargets(card);
  const out = card.targets.filter((each) => !live.includes(each));
  const toggle = (text, isShown, attributes) =>
    button(text, () => page.show({ ...page.view, isShown }), { id: "toggle", ...attributes });
  if (!page.view.isShown && !play.hasWon(card)) {
    return section("Your targets", toggle("Show my targets", true, { class: "primary wide" }));
  }
  const crossedOff =
    out.length > 0 &&
    folded(
      `Crossed off (${out.length})`,
      targetList(page, out, "Put back", play.putBack, { class: "plain people" }),
    );
  if (play.hasWon(card)) {
    return section(
      "You have won!",
      el("p", {}, "Everyone else is out. Tell the group."),
      crossedOff,
    );
  }
  const list = { id: "targets", class: "plain people targets" };
  return section(
    live.length ? "Your targets" : "You have no targets left",
    live.length
      ? targetList(page, live, "Cross off", play.crossOff, list)
      : [
          el(
            "p",
            {},
            "First tap any messages that you have missed. If others are still in, post this to " +
              "the group. You are then an outlaw: you may kill anyone, and anyone may kill you.",
          ),
          sender(`${card.name} ${OUTLAW}`, "Your message as an outlaw"),
        ],
    crossedOff,
    toggle("Hide", false, { class: "wide" }),
  );
}

function goingOut(page) {
  const choice = (text, state) => changing(page, text, ({ card }) => play.setState(card, state));
  return section(
    "Are you out?",
    el(
      "div",
      { class: "keys stacked" },
      choice("My hunter killed me", "killed"),
      choice("An outlaw killed me", "left"),
      choice("I am leaving the game", "left"),
    ),
  );
}

/** The message for the group. The host can also post it for a player who has vanished. */
export async function chatText(card) {
  const more = card.state === "killed" ? "cross them off" : "take over their targets";
  const address = addressOf(await play.chatLink(card));
  return `${card.name} is out. Everyone tap this, so that their hunters ${more}: ${address}`;
}

async function beingOut(page, card) {
  const isKilled = card.state === "killed";
  const handOver = isKilled && addressOf(await play.handOverLink(card));
  return [
    isKilled &&
      section(
        "1. Hand over to your killer",
        el("p", {}, "Let them scan this, or send the link to them alone."),
        qrCode(handOver, "Your hand-over"),
        sender(handOver, "Your hand-over's link"),
      ),
    section(
      isKilled ? "2. Tell the group" : "Tell the group",
      el(
        "p",
        {},
        "Post this to the group chat. ",
        isKilled ? "It gives no target away." : "Only your hunters can read your targets in it.",
      ),
      sender(await chatText(card), "Your message for the group"),
    ),
    section(
      "Not out after all?",
      el("p", {}, "You can go back until you have told the group."),
      changing(page, "I am still in", (player) => play.setState(player.card, "in")),
    ),
  ];
}

async function backup(page, card) {
  const remove = page.button("Remove this card from this browser", (kept) => {
    if (!confirm(`Remove the card of ${card.name}? Its link brings it back.`)) return page.view;
    kept.players = kept.players.filter((player) => player.card.secret !== card.secret);
    return { screen: "home" };
  });
  return folded(
    "Save or move this card",
    el("p", {}, "This link brings back your card as it is now, in any browser. Keep it private."),
    sender(addressOf(await cardLink(card)), "Your card's link"),
    el("p", {}, remove),
  );
}

function standingOf(card) {
  if (card.state !== "in") return "you are out";
  if (play.hasWon(card)) return "winner";
  return card.out.size ? `at most ${play.stillIn(card)} left` : `${card.players} players`;
}

export async function cardScreen(page, player) {
  const { card } = player;
  const victim = play.offerOf(player);
  const isPlaying = card.state === "in" && !play.hasWon(card);
  const isUntouched = !card.changes && !page.view.isShown;
  const heading = [
    el("p", { class: "eyebrow" }, `Assassins · ${standingOf(card)}`),
    el("h1", {}, named(card.name)),
  ];
  if (victim) return [heading, page.news(), offer(page, victim)];
  return [
    heading,
    isUntouched && el("p", { class: "quiet" }, "If this is not you, close it and tell the host."),
    page.news(),

    card.state === "in" ? targets(page, card) : await beingOut(page, card),
    isPlaying &&
      section(
        "Made a kill?",
        el("p", {}, "Take your victim's hand-over. Messages from the group go here too."),
        receiver((text) => page.take(text, card.secret)),
      ),
    isPlaying && goingOut(page),
    section("The rules", rules()),
    await backup(page, card),
    play.hasWon(card) && folded("Not over after all?", goingOut(page)),
    card.state !== "in" &&
      folded(
        "Add a late hand-over",
        el("p", {}, "Add it here, and then give your killer your own hand-over again."),
        receiver((text) => page.take(text, card.secret)),
      ),
  ];
}

export const unclaimedScreen = (page, { kind, fragment }) => [
  el("h1", {}, kind === "handOver" ? "A hand-over" : "A player is out"),
  el("p", { class: "notice" }, "This browser has no card of this game, so nothing has changed."),
  section(
    "Is your card in another browser?",
    el("p", {}, "Copy this link, open your card there, and paste it under “Made a kill?”"),
    sender(addressOf(fragment), "This link"),
  ),
  section(
    "Or open your card here",
    el("p", {}, "Scan or paste your own link. This message will be waiting on it."),
    receiver(page.take),
  ),
];
