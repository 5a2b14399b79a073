// The rules of play: what messages and taps do to one player's card.
//
//   card.targets  everyone whom the player hunts or has hunted, each with a number, a name and a key
//   card.out      the numbers of all players who are known to be out
//   card.state    "in", "killed" by a hunter, or "left" in any other way
//   card.changes  a count, which tells the later of two copies
//   inbox         messages that wait for their sender's key, or for an answer
//
// A player is { card, inbox }. The functions here change it in place.
import { keyOf, messageLink, unseal } from "./links.js";

export const liveTargets = (card) => card.targets.filter((each) => !card.out.has(each.number));
/** Count those who are not known to be out. A missed message makes it too high. */
export const stillIn = (card) => card.players - card.out.size - (card.state === "in" ? 0 : 1);
export const hasWon = (card) => card.state === "in" && stillIn(card) <= 1;
const targetOf = (card, number) => card.targets.find((each) => each.number === number);

export const handOverLink = (card) => messageLink(card, "handOver", liveTargets(card));
/** Only the message of a player who has no killer to hand over to holds any targets. */
export const chatLink = (card) =>
  messageLink(card, card.state === "killed" ? "out" : "leaving", liveTargets(card));

export function setState(card, state) {
  card.state = state;
  card.changes += 1;
}

export function crossOff(card, number) {
  if (card.out.has(number) || number >= card.players) return;
  card.out.add(number);
  card.changes += 1;
}

export function putBack(card, number) {
  card.out.delete(number);
  card.changes += 1;
}

const newTo = (card, targets) =>
  targets.filter(
    ({ number }) => number !== card.number && number < card.players && !targetOf(card, number),
  );

/** Learn who is out. Another's word never crosses off a target, since it may be a slip. */
function hear(card, out) {
  for (const number of out) {
    if (number !== card.number && !targetOf(card, number)) crossOff(card, number);
  }
}

function inherit(card, { out, targets }) {
  const gained = newTo(card, targets);
  card.targets.push(...gained);
  card.changes += gained.length;
  hear(card, out);
}

/** Join two copies of a card. No target is lost, and where they disagree the later one holds. */
export function merged(one, other) {
  const [later, earlier] = one.changes >= other.changes ? [one, other] : [other, one];
  const card = structuredClone(later);
  inherit(card, earlier);
  return card;
}

async function receiveOwn(card, message) {
  if (!(await unseal(message, await keyOf(card.secret)))) return "forged";
  if (message.kind !== "handOver" && card.state === "in") {
    setState(card, message.kind === "out" ? "killed" : "left");
  }
  return "own";
}

async function apply(card, message) {
  if (message.game !== card.game) return "other_game";
  if (message.number === card.number) return receiveOwn(card, message);
  const sender = targetOf(card, message.number);
  if (!sender) {
    if (message.kind === "handOver") return "not_your_target";
    crossOff(card, message.number);
    return "noted";
  }
  const contents = await unseal(message, sender.key);
  if (!contents) return "forged";
  const isNews = !card.out.has(sender.number) || newTo(card, contents.targets).length > 0;
  if (isNews && message.kind === "handOver") return "offered";
  crossOff(card, sender.number);
  inherit(card, contents);
  if (!isNews) return "repeated";
  return message.kind === "out" ? "crossed_off" : "inherited";
}

const mustWait = (message, outcome) =>
  message.kind !== "out" && ["not_your_target", "noted", "offered"].includes(outcome);

/** Try the inbox again until it brings no new key, so that the order of messages is no matter. */
export async function retryInbox(player) {
  let keys;
  do {
    keys = player.card.targets.length;
    const waiting = [];
    for (const message of player.inbox) {
      if (mustWait(message, await apply(player.card, message))) waiting.push(message);
    }
    player.inbox = waiting;
  } while (player.card.targets.length > keys);
}

/** Take a message. Give its `outcome`, and its sender's `name` if the card has that. */
export async function receive(player, message) {
  const outcome = await apply(player.card, message);
  const isKept = player.inbox.some((each) => each.fragment === message.fragment);
  if (mustWait(message, outcome) && !isKept) player.inbox.push(message);
  if (outcome === "inherited") await retryInbox(player);
  return { outcome, name: targetOf(player.card, message.number)?.name };
}

/**
 * Give the target whose hand-over awaits an answer, if there is one. Every hunter can open a
 * hand-over, so it counts only once the player says that the kill was theirs.
 */
export const offerOf = ({ card, inbox }) =>
  inbox.map((message) => targetOf(card, message.number)).find(Boolean);

export async function answerOffer(player, sender, isKiller) {
  const { card, inbox } = player;
  const offered = inbox.filter((message) => message.number === sender.number);
  player.inbox = inbox.filter((message) => !offered.includes(message));
  crossOff(card, sender.number);
  for (const message of isKiller ? offered : []) inherit(card, await unseal(message, sender.key));
  await retryInbox(player);
}
