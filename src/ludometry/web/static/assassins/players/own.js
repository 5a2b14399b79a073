// A player's own page. The server draws it; this sends its forms, and keeps it up to date.
import { attempt, onSubmit } from "../../shared/action.js";
import { api, formData } from "../../shared/api.js";
import { $ } from "../../shared/dom.js";
import { offerNotifications } from "../notifications.js";
import { keepUpToDate } from "./live.js";
import { checkDraw } from "./proof.js";

const [, , game, , key] = location.pathname.split("/");
const own = `games/${game}/players/${key}`;
const MOST_PHOTO_BYTES = 19_900_000;
const SAID_FOR = 20_000;
const ANSWERED = {
  confirm: "You confirmed the hit.",
  dispute: "Your dispute has gone to the umpire.",
  withdraw: "Your report is withdrawn.",
};
let stage = $("#top").dataset.stage;
let unsay;

function say(text) {
  Object.assign($("#news"), { hidden: !text, textContent: text });
  clearTimeout(unsay);
  if (text) unsay = setTimeout(say, SAID_FOR, "");
}

async function reportCode({ code }) {
  const { victim, outcome, repeated } = await api(`${own}/kills`, { code });
  if (outcome === "claimed") return `Sent: your hit on ${victim} waits for the umpire.`;
  const fate = outcome === "stunned" ? "stunned" : "out";
  return `${repeated ? "Recorded already" : "Confirmed"}: ${victim} is ${fate}.`;
}

async function claim({ photo, ...values }) {
  if (photo.size > MOST_PHOTO_BYTES) {
    const error = new Error("A photo may have 20 MB. Choose a smaller one, or give a link.");
    throw Object.assign(error, { field: "photo" });
  }
  const filed = await api(`${own}/claims`, formData({ ...values, photo: photo.size ? photo : "" }));
  return `Sent: your ${filed.attempt ? "attempt" : "hit"} on ${filed.other} waits for a decision.`;
}

async function answer({ text }, action, form) {
  if (action === "confirm" && !confirm("Confirm that you were hit? That may put you out.")) {
    return "";
  }
  await api(`${own}/claims/${form.dataset.claim}`, { action, text });
  return ANSWERED[action];
}

async function contest({ text }) {
  await api(`${own}/disputes`, { text });
  return ANSWERED.dispute;
}

async function forget(_, asks) {
  await api(`${own}/forget-me`, { asks: Boolean(asks) });
  return asks ? "The umpire has been asked." : "You have taken that back.";
}

async function leave() {
  if (!confirm("Sign out? You then need this page's address, or the umpire, to get back in."))
    return;
  await switchOffNotifications();
  location.replace(`/games/${game}/join?another`);
}

/** `send` gives what to tell the player, or nothing if they thought better of it. */
function handle(form, send) {
  onSubmit(form, async (values, action) => {
    say("");
    const { news, error } = await send(values, action, form).then(
      (news) => ({ news }),
      (error) => ({ error }),
    );
    await renew(); // After a refusal too, since the page then shows what has changed.
    if (error && form.isConnected) throw error;
    if (error) await attempt($("#top"), () => Promise.reject(error)); // Its form has just gone.
    if (!news) return;
    form.reset();
    $("details", form)?.removeAttribute("open");
    say(news);
  });
}

function afterRenewal() {
  const senders = { report: reportCode, claim, contest, forget };
  for (const form of document.forms) {
    if (form.id === "check") onSubmit(form, checkDraw);
    else if (form.id === "this-phone") onSubmit(form, leave);
    else handle(form, senders[form.dataset.sender ?? form.id] ?? answer);
  }
  if (stage !== $("#top").dataset.stage) {
    stage = $("#top").dataset.stage;
    say("");
    window.scrollTo(0, 0);
  }
}

async function copy(link) {
  getSelection().selectAllChildren(link); // Without HTTPS, this is all that a page may do.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(link.href);
  say("Copied. Paste it in a message to your teammate.");
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copies) copy($(`#${target.dataset.copies}`));
  if (target.dataset.suspect) $("[name=victim]").value = target.dataset.suspect;
});
const renew = keepUpToDate(20, afterRenewal);
const switchOffNotifications = offerNotifications((body) => api(`${own}/push`, body));
