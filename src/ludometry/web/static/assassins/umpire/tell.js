// Telling the players: cards, mail and announcements.
import { clear, fill, onSubmit, question } from "../../shared/action.js";
import { $, el, notices, save } from "../../shared/dom.js";
import { counted, named } from "../words.js";
import { tell } from "./dialog.js";
import { call, changes, game, lastEventOf, record, refresh } from "./game.js";
import { redraw } from "./parts.js";

const MOST_NAMED = 20;

/** The last event as of which the letters were counted. */
let countedAt = null;

const askForCount = question({
  ask: () => call("/letters"),
  show({ waiting, is_automatic, trouble, subscribed, has_channel, other_trouble }) {
    const phones = `${counted(subscribed, "player")} ${subscribed === 1 ? "gets" : "get"} notifications.`;
    $("#senders").replaceChildren(
      el("p", {}, phones, has_channel ? " The public news goes to a channel." : ""),
      ...notices(other_trouble.map((why) => `Some news waits, since ${why}`)),
    );
    const count = waiting ? `${counted(waiting, "letter")} to send.` : "No mail is waiting.";
    const usual = is_automatic ? " This server mails the news by itself." : "";
    const words = count + (trouble ? ` The server tried, but ${trouble}` : usual);
    $("#letters-waiting").textContent = words;
    $("#post span").textContent = words;
    $("#post").hidden = !waiting || (is_automatic && !trouble);
  },
});

/** Counting reads the whole game, so it follows the umpire's own steps, and never the poll. */
function countLetters() {
  const isOnShow = $("[data-view=today]:not([hidden]), [data-view=tell]:not([hidden])");
  if (!isOnShow || countedAt === game.agenda.seen) return;
  countedAt = game.agenda.seen;
  askForCount().catch(() => {
    countedAt = null;
  });
}

export function showTell() {
  redraw($("#reach"), game.state.notices, () => notices(game.state.notices));
  fill($("#address input"), game.state.address);
}

changes.addEventListener("moved", countLetters);
changes.addEventListener("acted", countLetters);
function refusalList(refusals) {
  if (!refusals.length) return [];
  const items = refusals.map(({ name, to, reason }) =>
    el("li", {}, el("strong", {}, name), ` (${to}): ${reason}`),
  );
  return [
    el("p", { class: "problem" }, "Not sent to these players. Send tries them again."),
    el("ul", { class: "tall", tabindex: 0 }, items),
  ];
}

function offerToGoOn(left) {
  if (!left.length) return [];
  const names = named(
    left.map(({ name, to }) => name || to),
    MOST_NAMED,
  );
  const reason = left.find((each) => each.reason)?.reason;
  const why = reason ? ` The server's last word: ${reason}` : "";
  return [
    ...notices([`Time ran out. Still to send: ${names}.${why}`]),
    el("p", {}, el("button", { value: "send", class: "primary" }, "Send the rest")),
  ];
}

function report(mailing) {
  const count = `Messages ${mailing.dry_run ? "to send" : "sent"}: ${mailing.messages.length}.`;
  const missing = mailing.without_address.join(", ");
  return [
    el("p", {}, count),
    ...notices(mailing.notices),
    ...offerToGoOn(mailing.left),
    ...refusalList(mailing.refusals),
    ...notices(missing ? [`No usable address for ${missing}. Tell them another way.`] : []),
  ];
}

function letter({ name, to, subject, body }) {
  return el(
    "details",
    {},
    el("summary", {}, `${name} (${to})`),
    el("strong", {}, subject),
    el("p", { style: "white-space: pre-wrap" }, body),
  );
}

async function sendMail(values, how) {
  if (how === "send" && !values.host) {
    throw Object.assign(new Error("Name the mail server."), { field: "host" });
  }
  const [outcome, letters] = [$("#mailed"), $("#letters")];
  outcome.replaceChildren();
  letters.replaceChildren();
  const server = { ...values, sender: values.sender || values.user, port: values.port || 587 };
  const mailing = await call("/mail", { server: how === "send" ? server : null });
  outcome.replaceChildren(...report(mailing));
  letters.replaceChildren(...mailing.messages.filter((each) => each.body).map(letter));
  countedAt = null;
  countLetters();
}

onSubmit($("#mail"), sendMail, $("#mailed"));

onSubmit($("#tell"), async ({ changed, letter }, format) => {
  const sheets = { format, changed: Boolean(changed), paper: letter ? "letter" : "a4" };
  save(await call("/cards", sheets), `cards.${format}`);
});
onSubmit($("#address"), async (values) => {
  const { address } = await call("/address", values);
  await refresh({ anyway: true });
  tell(`The players' links now start with ${address}.`);
});
onSubmit($("#announce"), async ({ text }) => {
  const restsOn = () => lastEventOf(["announce"]);
  if (await record({ kind: "announce", text }, { restsOn })) clear($("#announce"));
});
