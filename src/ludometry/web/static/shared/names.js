// The twin of `name_key` in core/words.py: when two typed names are the same name.

const STROKED = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i" };
const INVISIBLE = /[\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]/gu;
const WORD_BREAKS = /([\p{L}\p{Nl}\p{No}])[-‐–—_.,]|[-‐–—_.,!?](?!-?\p{Nd})/gu;

const spaced = (text) => text.replace(/[\p{Cc}\s]+/gu, " ").trim();
// By way of capitals, which spell out letters such as ß, as Python's `casefold` does.
const caseless = (text) => text.toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");

export function nameKey(name) {
  const folded = caseless(spaced(name.replace(INVISIBLE, "").normalize()));
  const plain = caseless(folded.replace(/['`´‘’ʼ]/gu, "").normalize("NFKD"))
    .replace(/[\u0300-\u036f]/gu, "")
    .normalize()
    .replace(/[øłđħı]/gu, (letter) => STROKED[letter]);
  return spaced(plain.replace(WORD_BREAKS, "$1 ")) || folded;
}
