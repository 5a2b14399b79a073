// The bracket pairs in a terminal's characters.

import { WIDTH } from "./words.js";

const CLOSERS = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Find each opener whose closer follows on the same row, with no letter between. */
export function bracketPairs(buffer, width = WIDTH) {
  return [...buffer].flatMap((opener, start) => {
    const restOfRow = buffer.slice(start, start - (start % width) + width);
    const text = CLOSERS[opener] && restOfRow.slice(0, restOfRow.indexOf(CLOSERS[opener]) + 1);
    return text && !/\p{L}/u.test(text) ? [{ start, text }] : [];
  });
}
