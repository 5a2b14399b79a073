// Where the links that are opened, scanned or pasted go, and what is said of them.
import { fragmentsIn, keyOf, LinkError, readLink } from "./links.js";
import { handOverLink, liveTargets, merged, receive, retryInbox } from "./play.js";

const isolated = (name) => `\u2068${name}\u2069`;

/** For each outcome of `receive`: whether all went well, and what to say. */
const NEWS = {
  crossed_off: (name) => [true, `${name} is out, and is crossed off your card.`],
  inherited: (name) => [true, `${name} is out, and you have taken over their targets.`],
  repeated: (name) => [true, `You had this already: ${name} is out. Your targets are the same.`],
  noted: () => [true, "One more player is out. They were not your target."],
  own: () => [true, "This says that you are out. It is for the other players to open."],
  not_your_target: () => [
    false,
    "This hand-over is not from one of your targets, so your targets are the same. " +
      "If an earlier hand-over has yet to reach you, this one will follow it.",
  ],
  other_game: () => [false, "This link is from another game. Nothing has changed."],
  forged: () => [false, "This link was not made by the player it speaks for. Nothing has changed."],
};

/** Read every link in a text. Damaged ones are counted, unless there is nothing else. */
async function linksIn(text) {
  const results = await Promise.allSettled(fragmentsIn(text).map(readLink));
  const links = results.flatMap((each) => each.value ?? []);
  if (links.length) return { links, damaged: results.length - links.length };
  if (results[0]?.reason instanceof LinkError) throw results[0].reason;
  throw new LinkError(results.length || /#\S*$/.test(text.trim()) ? "damaged" : "no_link");
}

const gameOf = (deal) => deal.cards[0].game;
export const dealOf = (kept, game) => kept.deals.find((deal) => gameOf(deal) === game);
export const playerOf = (kept, secret) => kept.players.find(({ card }) => card.secret === secret);

/** Put a card first among this browser's, joined with any copy and any messages that wait. */
export async function openCard(kept, card) {
  const player = playerOf(kept, card.secret) ?? { card, inbox: [] };
  player.card = merged(player.card, card);
  kept.players = [player, ...kept.players.filter((each) => each !== player)];
  await retryInbox(player);
  for (const message of kept.unclaimed) await receive(player, message);
  kept.unclaimed = kept.unclaimed.filter((message) => message.game !== card.game);
  return { screen: "card", secret: card.secret };
}

/** The links of a whole game, as the host saved them, bring its deal back. */
function restoreDeal(kept, cards) {
  const { game, players } = cards[0];
  const own = cards.filter((card) => card.game === game);
  const inOrder = Array.from({ length: players }, (_, at) => own.find((c) => c.number === at));
  if (!inOrder.every(Boolean)) {
    throw new Error(`Paste one player's link, or the links of all ${players} players.`);
  }
  if (!dealOf(kept, game)) kept.deals.unshift({ cards: inOrder, given: [] });
  return { screen: "deal", game };
}

/** Of several cards in one browser, a message is for the latest that hunts its sender. */
function addresseeOf(kept, message) {
  const inGame = kept.players.filter(({ card }) => card.game === message.game);
  const hunts = ({ card }) => card.targets.some((each) => each.number === message.number);
  return inGame.find((player) => player.card.state === "in" && hunts(player)) ?? inGame[0];
}

async function deliver(player, messages) {
  const reports = [];
  for (const message of messages) reports.push(await receive(player, message));
  const told = reports.filter(({ outcome }) => outcome !== "offered");
  const news = told.map(({ outcome, name }) => [outcome, ...NEWS[outcome](isolated(name))]);
  if (messages.length < 2) return news;
  const changes = news.filter(([outcome]) => ["crossed_off", "inherited"].includes(outcome));
  return [["several", true, `Read ${messages.length} messages.`], ...changes];
}

/** A target's own card, such as a printed one, serves their killer as a hand-over. */
async function asHandOver(link, player) {
  if (link.kind !== "card" || !player) return link;
  const key = await keyOf(link.secret);
  const isTarget = liveTargets(player.card).some((each) => each.key === key);
  return isTarget ? readLink(await handOverLink(link)) : link;
}

/**
 * Take in every link in a text, and give the screen to show. Its `news` lists an outcome, whether
 * that is good, and a sentence. `player` is the one on whose card the text was entered, if any.
 */
export async function takeLinks(kept, text, player) {
  const found = await linksIn(text);
  const links = await Promise.all(found.links.map((link) => asHandOver(link, player)));
  const cards = links.filter((link) => link.kind === "card");
  const messages = links.filter((link) => link.kind !== "card");
  if (cards.some((card) => card.secret !== cards[0].secret)) {
    return restoreDeal(
      kept,
      found.links.filter((link) => link.kind === "card"),
    );
  }
  for (const card of cards) await openCard(kept, card);
  const addressee = cards.length ? kept.players[0] : (player ?? addresseeOf(kept, messages[0]));
  if (!addressee) {
    const isNew = ({ fragment }) => !kept.unclaimed.some((each) => each.fragment === fragment);
    kept.unclaimed.push(...messages.filter(isNew));
    return { screen: "unclaimed", message: messages[0] };
  }
  const news = await deliver(addressee, messages);
  if (found.damaged) news.push(["damaged", false, `Damaged links left out: ${found.damaged}.`]);
  return { ...(await openCard(kept, addressee.card)), news };
}
