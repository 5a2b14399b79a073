// The party game's page: which screen shows, and what the address says.
//
// A view names its `screen`: "names", "deal" with a `game` and perhaps one card's `number`, "card"
// with a `secret`, "unclaimed" with a `message`, "problem", or "home" for whatever was last in use.
// On a card, the address is always the link that restores it, so the tab and the browser's history
// outlast its storage.
import { onClick } from "../shared/action.js";
import { $, button, el } from "../shared/dom.js";
import { keepOffline } from "../shared/offline.js";
import { present } from "../shared/patch.js";
import { cardScreen, unclaimedScreen } from "./card-screen.js";
import { dealScreen, namesScreen } from "./host-screens.js";
import { dealOf, playerOf, takeLinks } from "./inbox.js";
import { cardLink } from "./links.js";
import { folded, named, receiver, section } from "./parts.js";
import { isSaved, update } from "./storage.js";

const cardView = ({ card }) => ({ screen: "card", secret: card.secret });
const dealView = ({ cards }) => ({ screen: "deal", game: cards[0].game });
const placeOf = ({ screen, secret, game, number }) => [screen, secret, game, number].join();

const page = {
  view: { screen: "home" },
  /** Change what is kept, and leave the screen as it is. */
  keep: update,
  /** Change what is kept, and show the view that `work` gives. */
  async change(work, { isNewEntry = true } = {}) {
    let view;
    const kept = await update(async (now) => {
      view = await work(now);
    });
    await draw(kept, existing(kept, view), isNewEntry);
  },
  show: (view) => page.change(() => view),
  take: (text, secret) => page.change((kept) => takeLinks(kept, text, playerOf(kept, secret))),
  button: (text, work, attributes) =>
    onClick(button(text, null, attributes), () => page.change(work), $("#screen")),
  news: () =>
    (page.view.news ?? []).map(([outcome, isGood, text]) =>
      el("p", { class: isGood ? "news" : "notice", role: "status", "data-outcome": outcome }, text),
    ),
};

/** Another tab may have removed what a view shows. */
function existing(kept, view) {
  const isGone = { card: !playerOf(kept, view.secret), deal: !dealOf(kept, view.game), home: true };
  if (!isGone[view.screen]) return view;
  const [latest] = kept.deals; // An earlier one may have been given up for a slip.
  const views = [...kept.players.map(cardView), ...kept.deals.map(dealView), { screen: "names" }];
  return latest && latest.given.length < latest.cards.length ? dealView(latest) : views[0];
}

const SCREENS = {
  names: () => namesScreen(page),
  deal: (kept, { game }) => dealScreen(page, kept, dealOf(kept, game)),
  card: (kept, { secret }) => cardScreen(page, playerOf(kept, secret)),
  unclaimed: (_, { message }) => unclaimedScreen(page, message),
  problem: (_, { error }) => [
    el("h1", {}, "This link does not open"),
    el("p", { class: "problem", role: "alert", "data-outcome": error.code }, error.message),
    section("Try another", receiver(page.take)),
  ],
};

function elsewhere(kept, view) {
  const isHere = (other) => placeOf(other) === placeOf({ ...view, number: undefined });
  const way = (other, text) => (isHere(other) ? [] : button(text, () => page.show(other)));
  const cards = kept.players.flatMap((each) =>
    way(cardView(each), ["Card of ", named(each.card.name)]),
  );
  return present([
    cards.length > 1 ? folded("Cards in this browser", el("div", { class: "keys" }, cards)) : cards,
    kept.deals.map((each, at) =>
      way(dealView(each), `${at ? "Earlier" : "Your"} deal for ${each.cards.length} players`),
    ),
    way({ screen: "names" }, "Deal a new game"),
  ]);
}

async function fragmentOf(kept, view) {
  if (view.screen === "card") return cardLink(playerOf(kept, view.secret).card);
  return { unclaimed: view.message?.fragment, problem: location.hash }[view.screen] ?? "";
}

async function draw(kept, view, isNewEntry) {
  const hasMoved = placeOf(view) !== placeOf(page.view);
  page.view = view;
  const parts = present(await SCREENS[view.screen](kept, view));
  const address = location.pathname + (await fragmentOf(kept, view));
  if (page.view !== view) return;
  // The entry remembers the host's screens, whose addresses are all alike.
  const state = ["names", "deal"].includes(view.screen) ? view : null;
  history[hasMoved && isNewEntry ? "pushState" : "replaceState"](state, "", address);
  const focused = document.activeElement.id;
  $("#screen").replaceChildren(...parts);
  $("#elsewhere").replaceChildren(...elsewhere(kept, view));
  $("#unsaved").hidden = isSaved();
  const same = !hasMoved && focused && document.getElementById(focused);
  if (same) return same.focus({ preventScroll: true });
  Object.assign($("#screen h1"), { tabIndex: -1 }).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function openAddress() {
  const { hash } = location;
  const viewOf = (kept) =>
    ["", "#main"].includes(hash)
      ? (history.state ?? (hash ? page.view : { screen: "home" }))
      : takeLinks(kept, hash).catch((error) => ({ screen: "problem", error }));
  return page.change(viewOf, { isNewEntry: false });
}

/** Targets hide when the page does, and what another tab did shows when it comes back. */
function onVisibility() {
  const { screen, secret, isShown } = page.view;
  if (screen !== "card") return;
  page.keep(async (kept) => {
    const card = playerOf(kept, secret)?.card;
    if (isShown || !card || (await cardLink(card)) !== location.hash) page.show({ screen, secret });
  });
}

if (isSecureContext) {
  window.onpopstate = openAddress;
  document.onvisibilitychange = onVisibility;
  keepOffline();
  await openAddress();
} else {
  $("#insecure").hidden = false;
}
