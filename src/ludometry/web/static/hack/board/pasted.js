// A whole terminal as text, as a phone's own text recognition gives it.
// hacking/pasted.py explains the method, and tests hold the two to the same answers.
import { commonest, distinct, lengthOf, WIDTH } from "./words.js";

const ADDRESS = /[0OoØ@][xX×] ?([0-9A-Fa-fOoIlSZ]{4})/g;
const AS_DIGITS = { O: "0", o: "0", I: "1", l: "1", S: "5", Z: "2" };
const JUNK = /[!#$%*+/<=>?@\\^_{|}]/g;
const HEADING = /^(?=.* )[\p{L}\p{N}_ ():.■]+$/u;
const FEWEST_ROWS = 8;
const SHORTEST_WORD = 4;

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
function inOrder(rows) {
  const steps = (stride) =>
    rows.filter((row, at) => rows[at + stride]?.address === row.address + WIDTH).length;
  const stride = steps(2) > steps(1) ? 2 : 1;
  const read = new Set(rows.map((row) => row.address));
  rows.forEach((row, at) => {
    if (read.has(row.address - WIDTH) || read.has(row.address + WIDTH)) return;
    if (at >= stride) row.address = rows[at - stride].address + WIDTH;
    else if (rows[at + stride]) row.address = rows[at + stride].address - WIDTH;
  });
  return rows.sort((one, other) => one.address - other.address).map((row) => row.text);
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
  return { rows: inOrder(rows), others };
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
  return { rows: hasJunk ? rows : [], others };
}

/** A guess is a word after the prompt. Its likeness is the first number that follows. */
function readLog(lines, length) {
  const log = [];
  let [guess, refilledAfter] = [null, null];
  for (const entry of lines.join("\n").replaceAll(">", "\n>").split("\n")) {
    const text = entry.replace(/^>/, "").trim();
    const number = text.match(/(\d+)\s*\/\s*\d|=\s*(\d+|O\b)/);
    const isWord = lengthOf(text) === length && /^[\p{Lu}\d]+$/u.test(text);
    if (entry.startsWith(">") && isWord) {
      guess = text;
    } else if (guess && number) {
      log.push([guess, Number((number[1] ?? number[2]).replace("O", "0"))]);
      guess = null;
    } else if (/tries reset|replenished/i.test(text)) {
      refilledAfter = log.length;
    }
  }
  return { log, refilledAfter };
}

/** Give {words, log, refilledAfter, strays}, or null for other text, such as a list of words. */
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
  const runs = found.rows.join("").match(/[\p{Lu}\p{Nd}]+/gu) ?? [];
  const length = commonest(runs.map(lengthOf).filter((each) => each >= SHORTEST_WORD));
  if (!length) return null;
  return {
    words: distinct(runs.filter((run) => lengthOf(run) === length)),
    strays: runs.filter((run) => lengthOf(run) !== length && lengthOf(run) > 2),
    ...readLog(found.others, length),
  };
}
