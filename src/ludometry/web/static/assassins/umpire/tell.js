// Telling the players: cards, mail and announcements.
import { clear, fill, onSubmit, question } from "../../shared/action.js";
import { $, notices, save } from "../../shared/dom.js";
import { counted } from "../words.js";
import { tell } from "./dialog.js";
import { call, changes, game, lastEventOf, record, refresh } from "./game.js";
import { offerMail } from "./mail.js";
import { redraw } from "./parts.js";

/** The last event as of which the letters were counted. */
let countedAt = null;

const askForCount = question({
  ask: () => call("/letters"),
  show({ waiting, is_automatic, trouble }) {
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
offerMail(() => {
  countedAt = null;
  countLetters();
});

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
