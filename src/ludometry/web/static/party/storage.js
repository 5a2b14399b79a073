// What this browser keeps. Cards and messages are kept as links, so those are the only format.
//
//   players    [{ card, inbox }], with the one last opened first
//   deals      [{ cards, given }], with the latest first
//   unclaimed  messages that came before any card of their game
import { recall, remember } from "../shared/memory.js";
import { cardLink, readLink } from "./links.js";

const KEY = "party";
const VERSION = 1;
/** This tab's copy, which serves alone where the browser keeps nothing. */
let latest = { version: VERSION, players: [], deals: [], unclaimed: [] };
let isKept = true;

export const isSaved = () => isKept;

const mapAll = (list, change) => Promise.all(list.map(change));

async function converted({ players, deals, unclaimed }, ofCard, ofMessage) {
  return {
    version: VERSION,
    players: await mapAll(players, async ({ card, inbox }) => ({
      card: await ofCard(card),
      inbox: await mapAll(inbox, ofMessage),
    })),
    deals: await mapAll(deals, async (deal) => ({
      ...deal,
      cards: await mapAll(deal.cards, ofCard),
    })),
    unclaimed: await mapAll(unclaimed, ofMessage),
  };
}

let queue = Promise.resolve();

/**
 * Read what is kept, let `work` change it, and keep it. A phone's camera opens each link in a new
 * tab, so another tab may have changed it since this one looked.
 */
export function update(work) {
  const run = async () => {
    if (isKept) latest = (await recall(KEY)) ?? latest;
    const kept = await converted(latest, readLink, readLink);
    await work(kept);
    latest = await converted(kept, cardLink, (message) => message.fragment);
    isKept = (await remember(KEY, latest)) !== undefined;
    return kept;
  };
  // Where storage is forbidden, so are locks between tabs.
  const locked = () => (isKept ? navigator.locks.request(KEY, run) : run());
  queue = queue.then(locked, locked).catch((error) => {
    if (error.name !== "SecurityError") throw error;
    return run();
  });
  return queue;
}
