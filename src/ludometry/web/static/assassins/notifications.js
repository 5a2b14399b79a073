// The card on which a player or an umpire switches this browser's notifications on and off.
import { onClick } from "../shared/action.js";
import { $ } from "../shared/dom.js";

const WANTED = `notifications of ${location.pathname}`;
const WORKER = `/games/${location.pathname.split("/")[2]}/notifications.js`;

function state() {
  // Safari on an iPhone or iPad has this property, and push only where it is true.
  if (navigator.standalone === false) return "home-screen";
  if (!isSecureContext) return "plain-http";
  if (!("PushManager" in window && "serviceWorker" in navigator)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.getItem(WANTED) ? "on" : "off";
}

function show(card) {
  for (const part of card.querySelectorAll("[data-state]")) {
    part.hidden = part.dataset.state !== state();
  }
  card.hidden = false;
}

async function pushManager() {
  await navigator.serviceWorker.register(WORKER);
  return (await navigator.serviceWorker.ready).pushManager;
}

/** A subscription that was made for an earlier game of this name has another key. */
async function subscription(key) {
  const manager = await pushManager();
  const subscribe = () => manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  return subscribe().catch(async (error) => {
    const earlier = await manager.getSubscription();
    if (!earlier) throw new Error(`This browser gives no notifications: ${error.message}`);
    await earlier.unsubscribe();
    return subscribe();
  });
}

/** `call` sends a body, or none, to this reader's route. Gives a function that switches off. */
export function offerNotifications(call) {
  const card = $("#notifications");
  const subscribe = async () => call({ subscription: await subscription((await call()).key) });

  async function switchOn() {
    if ((await Notification.requestPermission()) === "granted") {
      await subscribe();
      localStorage.setItem(WANTED, "yes");
    }
    show(card);
  }

  async function switchOff() {
    if (state() !== "on") return;
    // The browser stays subscribed, since an umpire who plays has one subscription for both.
    const current = await (await pushManager()).getSubscription();
    if (current) await call({ subscription: current, on: false });
    localStorage.removeItem(WANTED);
    show(card);
  }

  onClick($("[data-state=off] button", card), switchOn, card);
  onClick($("[data-state=on] button", card), switchOff, card);
  show(card);
  // Browsers renew subscriptions as they please, so each visit gives the server the present one.
  if (state() === "on") subscribe().catch(() => {});
  return switchOff;
}
