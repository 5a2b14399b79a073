// The practice page. The address holds the level and the seed, and the browser's history the moves.
import { attempt, onClick, onSubmit, question } from "../../shared/action.js";
import { $, el, percent, table } from "../../shared/dom.js";
import { keepOffline } from "../../shared/offline.js";
import { mistake, quoted } from "../board/wording.js";
import { advise } from "../solver/client.js";
import { attemptsLeft, isWon, positionOf } from "../terminal/game.js";
import { key, keys, meanGuesses, redraw } from "../views/parts.js";
import { adviceInWords } from "../views/verdict.js";
import { LEVELS } from "./material.js";
import { screenOf } from "./screen.js";
import { Practice } from "./terminal.js";

const form = $("#new");
const LINES_OF_LOG = 15;
const anySeed = () => String(Math.floor(Math.random() * 1e6)); // Short enough to tell a friend.
let practice;

const aboutNow = () => practice.game;
const hint = question({
  ask: () => advise(positionOf(practice.game)),
  show: (advice) => $("#hint").replaceChildren(adviceInWords(practice.game, advice)),
  about: aboutNow,
});

async function reviewRows() {
  const cell = (option) => {
    const guesses = meanGuesses(option) && `, ${meanGuesses(option)} guesses`;
    const figures = el("small", {}, `${percent(option.winChance)}${guesses}`);
    return el("div", {}, el("code", {}, option.word), figures);
  };
  const rows = [];
  for (const { word, before } of practice.guesses) {
    const { options } = await advise(positionOf(before));
    rows.push([cell(options.find((option) => option.word === word)), cell(options[0])]);
  }
  return rows;
}

const review = question({
  ask: reviewRows,
  show(rows) {
    $("#costs").replaceChildren(table(["Your guess", "Best guess"], rows));
    $("#review").hidden = false;
    $("#review").scrollIntoView({ block: "nearest" });
  },
  about: aboutNow,
});

function actions(lighting) {
  if (practice.isOver) {
    const again = () => start(practice.level, anySeed());
    return keys("answers", key("Next terminal", again, { class: "primary" }));
  }
  const pairs = practice.pairs.map((pair) =>
    key(pair.text, () => play(pair.move), { ...lighting(pair), "data-key": pair.move }),
  );
  const askForHint = key("Hint", () => attempt($("#hint"), hint));
  return el("div", { class: "tray" }, askForHint, keys("pairs-tray", pairs));
}

function show() {
  const { level, seed, moves, game, log, password } = practice;
  history.replaceState(moves, "", `?level=${level}&seed=${seed}`);
  $("#link input").value = location.href;
  const { columns, lighting } = screenOf(practice, play);
  const left = isWon(game) ? attemptsLeft(game) + 1 : attemptsLeft(game);
  const latest = log.at(-1)?.filter((line) => line !== "Entry denied.");
  const lines = [...log.flat().slice(-LINES_OF_LOG), "_"];
  $("#attempts").textContent = `Attempts left: ${"■ ".repeat(left) || "none"}`;
  $("#board-name").textContent = `${level} ${seed}`;
  redraw($("#columns"), columns);
  $("#log").replaceChildren(...lines.map((line) => el("div", {}, `>${line}`)));
  $("#latest").textContent = `>${latest?.join(" ") ?? "Pick a word, or a pair below."}`;
  $("#hint").replaceChildren();
  redraw($("#actions"), actions(lighting));
  $("#review").hidden = true;
  $("#review h2").textContent = isWon(game) ? "You are in" : `Locked out: it was ${password}`;
  if (practice.isOver) attempt($("#hint"), review);
}

function play(move) {
  practice.play(move);
  show();
}

function start(level, seed, moves = []) {
  if (!Object.hasOwn(LEVELS, level)) throw mistake(`There is no level ${quoted(level)}.`, "level");
  if (!/^\d{1,16}$/.test(seed))
    throw mistake("A seed is a whole number of up to 16 digits.", "seed");
  practice = new Practice(level, BigInt(seed));
  for (const move of moves) practice.play(move);
  form.elements.level.value = level;
  form.elements.seed.value = "";
  show();
  scrollTo(0, 0);
}

/** An installed page has no address bar, so the link is shown as well. */
async function share() {
  const link = $("#link input");
  $("#link").hidden = false;
  link.select();
  await navigator.share?.({ title: document.title, url: link.value }).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}

onClick($("#share"), share);
onSubmit(form, ({ level, seed }) => start(level, seed.trim() || anySeed()));
keepOffline();
const asked = new URLSearchParams(location.search);
const resume = () =>
  start(asked.get("level") ?? "novice", asked.get("seed") ?? anySeed(), history.state ?? []);
if (!(await attempt(form, resume))) start("novice", anySeed());
