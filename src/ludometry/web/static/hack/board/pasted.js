// A whole terminal as text, as a phone's own text recognition gives it.
// hacking/pasted.py explains the method, and tests hold the two to the same answers.
import { commonest, distinct, lengthOf, WIDTH } from "./words.js";

const ADDRESS = /[0OoØ@][xX×] ?([0-9A-Fa-fOoIlSZ]{4})/g;
const AS_DIGITS = { O: "0", o: "0", I: "1", l: "1", S: "5", Z: "2" };
const JUNK = /[!#$%*+/<=>?@\\^_{|}]/g;
const RUN = /[\p{Lu}\p{Nd}]+/gu;
const HEADING = /^(?=.* )[\p{L}\p{N}_ ():.■]+$/u;
const ATTEMPTS = /^(\d) attempt|^attempts?\b[^:\d\n]*:? *(\d|[■█▮#][■█▮# ]*)/im;
const FEWEST_ROWS = 8;
const ROWS_OF_THE_GAMES = [32, 34];
const SHORTEST_WORD = 4;
export const USUAL_ATTEMPTS = 4;
export const MOST_ATTEMPTS = 5;
export const WIN = /^(?!.*\bnot?\b).*(exact m|act match|accepted|granted)/i;

/** Whether attempts were used, and no guess was found to account for them. */
export const lacksALog = (guesses, left) => !guesses && left !== null && left < USUAL_ATTEMPTS;

/** Give the terminal's full allowance, by the `log` and what else was read with it. */
export function allowanceOf({ log, password, attempts_left: left, refilled_after: after }) {
  const [used, won] = [log.length - (after ?? 0), password ? 1 : 0];
  const all = left === null ? Math.max(USUAL_ATTEMPTS, used + won) : Math.max(left, won) + used;
  return Math.min(all, MOST_ATTEMPTS);
}

/** Split off a row's characters, whatever spaces lie among them, from what follows. */
function takeRow(text) {
  const pieces = text.split(/\s+/).filter(Boolean);
  let row = "";
  while (pieces.length && row.length < WIDTH) {
    const wouldOverflow = row.length + pieces[0].length > WIDTH + 1;
    if (row.length >= WIDTH - 3 && wouldOverflow) break;
    row += pieces.shift();
  }
  return [row, pieces.join(" ")];
}

/** Sort by address. One that has no neighbour was misread, and follows the row above it. */
function inOrder(rows, stride) {
  const read = new Set(rows.map((row) => row.address));
  rows.forEach((row, at) => {
    if (read.has(row.address - WIDTH) || read.has(row.address + WIDTH)) return;
    if (at >= stride) row.address = rows[at - stride].address + WIDTH;
    else if (rows[at + stride]) row.address = rows[at + stride].address - WIDTH;
  });
  return rows.sort((one, other) => one.address - other.address);
}

function rowsByAddress(lines) {
  const [rows, others] = [[], []];
  for (const line of lines) {
    const [before, ...parts] = line.split(ADDRESS);
    others.push(before);
    for (let at = 0; at < parts.length; at += 2) {
      const [text, rest] = takeRow(parts[at + 1]);
      const digits = [...parts[at]].map((digit) => AS_DIGITS[digit] ?? digit).join("");
      others.push(rest);
      if (text) rows.push({ address: Number.parseInt(digits, 16), text });
    }
  }
  const steps = (stride) =>
    rows.filter((row, at) => rows[at + stride]?.address === row.address + WIDTH).length;
  const stride = steps(2) > steps(1) ? 2 : 1;
  const texts = inOrder(rows, stride).map((row) => row.text);
  const hasBothColumns =
    ROWS_OF_THE_GAMES.includes(rows.length) || (stride === 2 && rows.length % 2 === 0);
  return { rows: texts, others, isWhole: hasBothColumns && steps(1) === rows.length - 1 };
}

function rowsByLook(lines) {
  const looksLikeARow = (text) => Math.abs(text.length - WIDTH) <= 2 && !/[a-z]{3}/.test(text);
  const [left, right, others] = [[], [], []];
  for (let line of lines) {
    for (const column of [left, right]) {
      const [row, rest] = takeRow(line);
      if (!looksLikeARow(row) || HEADING.test(line)) continue;
      column.push(row);
      line = rest;
    }
    others.push(line);
  }
  const rows = [...left, ...right];
  const hasJunk = new Set(rows.join("").match(JUNK)).size > 4;
  return { rows: hasJunk ? rows : [], others, isWhole: ROWS_OF_THE_GAMES.includes(rows.length) };
}

/** A guess is a word after the prompt. Its likeness is the first number that follows. */
function readLog(lines, length) {
  const log = [];
  let [guess, password, refilledAfter] = [null, null, null];
  let [isClear, isAnswered, expectsWord] = [true, false, false];
  for (const entry of lines.join("\n").replaceAll(">", "\n>").split("\n")) {
    const [text, isLogged] = [entry.replace(/^>/, "").trim(), entry.startsWith(">")];
    const number = text.match(/(\d+)\s*\/\s*\d|=\s*(\d+|O\b)/);
    if (isLogged && lengthOf(text) === length && /^[\p{Lu}\d]+$/u.test(text)) {
      isClear &&= !guess;
      [guess, isAnswered] = [text, false];
    } else if (number) {
      // A likeness has no word if that scrolled away, or if junk was clicked.
      isClear &&= Boolean(guess) || !expectsWord;
      if (guess) log.push([guess, Number((number[1] ?? number[2]).replace("O", "0"))]);
      [guess, expectsWord] = [null, log.length > 0];
    } else if (guess && WIN.test(text)) {
      [guess, password] = [null, guess];
    } else if (/tries reset|replenished/i.test(text)) {
      refilledAfter = log.length;
    } else if (isLogged && text) {
      isAnswered = true;
      expectsWord &&= /\p{L}/u.test(text);
    }
  }
  const found = ATTEMPTS.exec(lines.map((line) => line.trim()).join("\n"));
  const shown = found && (found[1] ?? found[2]).replaceAll(" ", "");
  const left = shown && Math.min(/\d/.test(shown) ? Number(shown) : shown.length, MOST_ATTEMPTS);
  isClear &&= !((guess && isAnswered) || lacksALog(log.length, left));
  const doubts = isClear || password ? [] : ["log"];
  return { log, password, attempts_left: left, refilled_after: refilledAfter, doubts };
}

/** Give the fields of Python's Reading, or null for other text, such as a list of words. */
export function readPasted(text) {
  const trimmed = (line) => line.trim();
  const lines = text
    .normalize("NFC")
    .split(/[\r\n]+/)
    .map(trimmed)
    .filter(Boolean);
  let found = rowsByAddress(lines);
  if (found.rows.length < FEWEST_ROWS) {
    found = rowsByLook(lines.map((line) => line.replace(ADDRESS, "").trim()));
  }
  if (found.rows.length < FEWEST_ROWS) return null;
  const buffer = found.rows.join("");
  const runs = buffer.match(RUN) ?? [];
  const length = commonest(runs.map(lengthOf).filter((each) => each >= SHORTEST_WORD));
  if (!length) return null;
  const words = distinct(runs.filter((run) => lengthOf(run) === length));
  const rest = buffer.replace(RUN, (run) => (words.includes(run) ? "  " : run));
  const pieces = rest.match(/[\p{L}\p{N}]+(?:.[\p{L}\p{N}]+)*/gu) ?? [];
  const strays = pieces.filter((piece) => piece.match(/[\p{L}\p{N}]/gu).length > 2);
  const told = readLog(found.others, length);
  const dotted = rest.split(".".repeat(length)).length - 1;
  const guessed = distinct(told.log.map(([word]) => word));
  const duds = guessed.filter((word) => !words.includes(word)).slice(0, dotted);
  return {
    ...told,
    words: [...words, ...duds],
    uncertain: [],
    duds,
    duds_removed: dotted,
    doubts: [...(strays.length || !found.isWhole ? ["partial"] : []), ...told.doubts],
    strays,
  };
}
