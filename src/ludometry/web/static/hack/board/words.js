// Words as people type them, and their likeness. The page keeps every word in capitals.
import { counted, listed, mistake, quoted } from "./wording.js";

export const WIDTH = 12;
const MOST_WORDS = 500;
const MOST_LETTERS = 64;
const ALPHABETS = {
  Latin: /\p{Script=Latin}/u,
  Cyrillic: /\p{Script=Cyrillic}/u,
  Greek: /\p{Script=Greek}/u,
};

export const lengthOf = (word) => [...word].length;
export const distinct = (items) => [...new Set(items)];

/** Put a word in capitals, but for letters such as ß that would change its length. */
export function inCapitals(word) {
  const capital = (letter) => (lengthOf(letter.toUpperCase()) > 1 ? letter : letter.toUpperCase());
  return [...word.normalize("NFC").replace(/\p{Cf}/gu, "")].map(capital).join("");
}

/** Give the positions, from 0, where both words hold the same letter. */
export function sharedPlaces(word, other) {
  const letters = [...other];
  return [...word].flatMap((letter, at) => (letter === letters[at] ? [at] : []));
}

export const likeness = (guess, password) => sharedPlaces(guess, password).length;

/** Give the item that occurs most, the first on a tie. */
export function commonest(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1])[0]?.[0];
}

/** Drop bare numbers if the first comes first and they count the words. Others may be clues. */
function withoutCounting(pieces) {
  const isNumber = (piece) => /^#?\d{1,3}:?$/.test(piece);
  const words = pieces.filter((piece) => !isNumber(piece));
  const numbers = pieces.filter(isNumber).map((piece) => Number(piece.replace(/[#:]/g, "")));
  numbers.sort((one, other) => one - other);
  const counts = numbers.every((number, at) => number === numbers[0] + at);
  return words.length && isNumber(pieces[0]) && counts ? words : pieces;
}

/** Split at spaces, commas, semicolons and line ends, dropping quotes and list markers. */
export function splitWords(text) {
  const pieces = text
    .replace(/(^|[\s,;|])[#(]?\d{1,3}[.):]+([ \t]+|(?=\p{L}))/gu, "$1")
    .split(/[\s,;|]+/)
    .map((piece) => inCapitals(piece).replace(/^["'“”‘’[\]()*•–—.-]+|["'“”‘’[\]()*•–—.-]+$/g, ""));
  return distinct(withoutCounting(pieces.filter(Boolean)));
}

/** Throw unless these can be the words of one terminal. */
export function checkWords(words) {
  const refuse = (message) => {
    throw mistake(message, "words");
  };
  if (!words.length) refuse("There are no words. Give those on the screen, as: HARD HERD HERO");
  if (words.length > MOST_WORDS) refuse(`Too many words: the limit is ${MOST_WORDS}.`);
  for (const word of words) {
    if (lengthOf(word) > MOST_LETTERS) {
      refuse(`Too many letters in ${quoted(word)}: the limit is ${MOST_LETTERS}.`);
    }
    if (word.includes("=")) refuse(`${quoted(word)} looks like a clue. Give only the words here.`);
  }
  const length = commonest(words.map(lengthOf));
  const odd = words.filter((word) => lengthOf(word) !== length);
  if (odd.length) {
    const lengths = odd.map((word) => `${quoted(word)} has ${counted(lengthOf(word), "letter")}`);
    refuse(`${listed(lengths)}; the other words have ${length}. Check the spelling.`);
  }
}

function kindOf(character) {
  if (/\p{Nd}/u.test(character)) return "digit";
  return Object.keys(ALPHABETS).find((name) => ALPHABETS[name].test(character)) ?? "character";
}

/** Map each word that has a character of another kind than most to a sentence about it. */
export function confusables(words) {
  const usual = commonest([...words.join("")].map(kindOf));
  const found = new Map();
  for (const word of usual in ALPHABETS ? words : []) {
    const odd = [...word].find((character) => kindOf(character) !== usual);
    if (!odd) continue;
    const name = kindOf(odd) in ALPHABETS ? `${kindOf(odd)} letter` : kindOf(odd);
    found.set(word, `${quoted(word)} has the ${name} ${odd} among ${usual} letters.`);
  }
  return found;
}
