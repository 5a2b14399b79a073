// The words in a grid of chances. All have one length and one alphabet.
// A span is the list of a word's cells.

import { chanceOf, DIGITS, model, SMALL_LETTERS } from "./network.js";
import { argmax, bestOf, clip, most, normalised, range, sum, times } from "./pixels.js";

const PROBES = 12;
const LENGTHS = range(4, 16);
const WORD_COST = 2;
const TOUCHING_COST = 3;
const ENGLISH_BONUS = 0.7; // For each letter.
const COMMON_ODDS = 400;
const RARE_ODDS = 40; // How much likelier than any other an English spelling is.
const CLEAR = 0.97;
const BEAM = 200;
const paired = (keys, values) => new Map([...keys].map((key, at) => [key, values[at]]));
const LOOKALIKES = paired("0158$", "OISBS");
const AS_CYRILLIC = paired("ABCEHKMOPTXYIËÏ3", "АВСЕНКМОРТХУІЁЇЗ");
const ONLY_LATIN = "DFGJLNQRSUVWZ";
const ACCENTS = {
  German: "ÄÖÜ",
  Czech: "ÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ",
  French: "ÀÂÇÉÈÊËÎÏÔÙÛ",
  Hungarian: "ÁÉÍÓÖŐÚÜŰ",
  Italian: "ÀÈÉÌÒÙ",
  Nordic: "ÅÄÆÖØ",
  Polish: "ĄĆĘŁŃÓŚŹŻ",
  Portuguese: "ÁÀÂÃÇÉÊÍÓÔÕÚ",
  Spanish: "ÁÉÍÑÓÚÜ",
  Turkish: "ÇĞİÖŞÜ",
};

const isAscii = (glyph) => glyph <= "~";
const isCyrillic = (glyph) => /\p{Script=Cyrillic}/u.test(glyph);
const isCapital = (glyph) => glyph !== glyph.toLowerCase();
let letterGlyphs;

/** Give a cell's chance to hold a letter. A digit or a $ may be a misread letter. */
export function letterness(chances) {
  letterGlyphs ??= [...model.glyphs].filter(isCapital).join("") + SMALL_LETTERS;
  return (
    chanceOf(chances, letterGlyphs) + chanceOf(chances, DIGITS) / 2 + chanceOf(chances, "$") / 4
  );
}

/** The alphabet "english", "latin" or "cyrillic". Other `accents` than its own are rare. */
class Alphabet {
  constructor(kind, accents = "") {
    const shares = [...model.glyphs].flatMap((glyph, at) => {
      const latin = LOOKALIKES.get(glyph) ?? (isAscii(glyph) ? glyph.toUpperCase() : glyph);
      const letter = kind === "cyrillic" ? (AS_CYRILLIC.get(latin) ?? latin) : latin;
      if (!isCapital(letter) || isCyrillic(letter) !== (kind === "cyrillic")) return [];
      if (kind === "latin" && !isAscii(letter) && !accents.includes(letter))
        return [[at, letter, 0.03]];
      if (kind !== "english" || isAscii(letter))
        return [[at, letter, LOOKALIKES.has(glyph) || glyph === "3" ? 0.3 : 1]];
      return [
        [at, letter, 0.02],
        [at, letter.normalize("NFD")[0], 0.1],
      ];
    });
    this.letters = [...new Set(shares.map(([, letter]) => letter))];
    this.folding = shares.map(([at, letter, share]) => [at, this.letters.indexOf(letter), share]);
    this.isEnglish = kind === "english";
  }

  /** Turn cells' chances of glyphs into their chances of letters. */
  chances(cells) {
    return cells.map((cell) => {
      const folded = this.letters.map(() => 1e-5);
      for (const [glyph, letter, share] of this.folding) folded[letter] += share * cell[glyph];
      return normalised(folded);
    });
  }

  likeliest(cells) {
    return cells.map((cell) => this.letters[argmax(cell)]).join("");
  }
}

/** Choose the alphabet from the words' chances of glyphs. */
export function alphabetOf(words) {
  const total = (glyphs) => sum(words.flat().map((cell) => chanceOf(cell, glyphs)));
  const cyrillic = [...model.glyphs].filter(isCyrillic).join("");
  if (total(cyrillic) > total(ONLY_LATIN)) return new Alphabet("cyrillic");
  const english = new Alphabet("english");
  const known = words.filter((word) => isEnglish(spell(word, english).text));
  return known.length >= 0.5 * words.length
    ? english
    : new Alphabet("latin", accentsOf(words.flat()));
}

/** Accents are tiny and much alike, but those of one board come from one language. */
function accentsOf(cells) {
  const plain = (cell) => chanceOf(cell, SMALL_LETTERS.toUpperCase()) + 0.001;
  const fit = (accents) =>
    sum(
      cells.map((cell) => Math.log(plain(cell) + chanceOf(cell, accents) / accents.length ** 0.5)),
    );
  return bestOf(Object.values(ACCENTS), fit);
}

/** Pick the length, and the runs of it, that best separate letters from junk: {score, spans}. */
export function findSpans(cells, lengths = LENGTHS) {
  const english = new Alphabet("english");
  const plain = english.likeliest(english.chances(cells));
  const totals = [0];
  for (const cell of cells) {
    const letter = clip(letterness(cell), 0.03, 0.99);
    totals.push(totals.at(-1) + Math.log(letter / (1 - letter)));
  }
  const options = lengths.map((length) => {
    const best = times(cells.length + length + 2, () => ({ score: 0, spans: [] }));
    for (let start = cells.length - length; start >= 0; start--) {
      const end = start + length;
      let gain = totals[end] - totals[start] - WORD_COST;
      const bonus = ENGLISH_BONUS * length;
      if (gain > -bonus && isEnglish(plain.slice(start, end))) gain += bonus;
      best[start] = best[start + 1];
      for (const [cost, later] of [
        [0, best[end + 1]],
        [TOUCHING_COST, best[end]],
      ]) {
        const score = gain + later.score - cost;
        if (score > best[start].score)
          best[start] = { score, spans: [range(start, end), ...later.spans] };
      }
    }
    return best[0];
  });
  return bestOf(options, (option) => option.score);
}

/** Spell a word as {text, isSure}. It is not sure if any cell looks like junk. */
export function spell(cells, alphabet) {
  const { text, isSure } = likeliestSpelling(alphabet.chances(cells), alphabet);
  return { text, isSure: isSure && cells.every((cell) => letterness(cell) > 0.3) };
}

function oddsOf(text) {
  if (!isEnglish(text)) return 1;
  return isCommon(text) ? COMMON_ODDS : RARE_ODDS;
}

/**
 * A word that was read clearly stays as it is, since the game has names and misspellings.
 * Otherwise the spellings that the picture allows are weighed, and English ones count for more.
 */
function likeliestSpelling(cells, alphabet) {
  const plain = alphabet.likeliest(cells);
  const weakest = Math.min(...cells.map(most));
  if (!alphabet.isEnglish) return { text: plain, isSure: weakest >= 0.85 };
  if (weakest >= CLEAR) return { text: plain, isSure: weakest >= 0.9995 || isEnglish(plain) };
  let spellings = [{ chance: 1, text: "" }];
  for (const cell of cells) {
    const likely = range(0, cell.length).filter((at) => cell[at] > 0.002);
    const longer = spellings.flatMap(({ chance, text }) =>
      likely.map((at) => ({ chance: chance * cell[at], text: text + alphabet.letters[at] })),
    );
    spellings = longer.sort((one, other) => other.chance - one.chance).slice(0, BEAM);
  }
  const weights = spellings.map(({ chance, text }) => chance * oddsOf(text));
  const { chance, text } = spellings[argmax(weights)];
  return { text, isSure: isEnglish(text) && chance > 0.1 && most(weights) > 0.9 * sum(weights) };
}

/** Look a spelling up in a Bloom filter that is small enough to send to a phone. */
function isEnglish(word) {
  let first = 0x811c9dc5;
  let second = 0x9747b28c;
  for (const letter of word) {
    first = Math.imul(first ^ letter.codePointAt(0), 0x01000193) >>> 0;
    second = Math.imul(second ^ letter.codePointAt(0), 0x5bd1e995) >>> 0;
  }
  const bits = model.wordFilter;
  for (let probe = 0; probe < PROBES; probe++) {
    const at = (first + probe * second) % (8 * bits.length);
    if (!((bits[at >> 3] >> (at & 7)) & 1)) return false;
  }
  return true;
}

/** A common word is in the filter a second time, with a plus after it. */
const isCommon = (word) => isEnglish(`${word}+`);
