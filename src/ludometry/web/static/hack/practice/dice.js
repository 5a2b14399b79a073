// Randomness from a seed, roll for roll as in core/dice.py, so that a seed gives one board
// everywhere. SHA-256 is written out because browsers offer theirs only under HTTPS.

const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}
const fractionBits = (root) => ((root % 1) * 2 ** 32) >>> 0;
const START = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));
const turned = (bits, ...turns) =>
  turns.reduce((mixed, by) => mixed ^ ((bits >>> by) | (bits << (32 - by))), 0);

/** Hash ASCII text of under 56 characters, which is one block. The letters are FIPS 180-4's. */
function sha256(text) {
  const w = new Uint32Array(64);
  [...`${text}\x80`].forEach((character, at) => {
    w[at >> 2] |= character.charCodeAt(0) << (24 - 8 * (at % 4));
  });
  w[15] = 8 * text.length;
  for (let t = 16; t < 64; t++) {
    const early = turned(w[t - 15], 7, 18) ^ (w[t - 15] >>> 3);
    const late = turned(w[t - 2], 17, 19) ^ (w[t - 2] >>> 10);
    w[t] = w[t - 16] + early + w[t - 7] + late;
  }
  let state = START;
  for (let t = 0; t < 64; t++) {
    const [a, b, c, d, e, f, g, h] = state;
    const t1 = h + turned(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ROUNDS[t] + w[t];
    const t2 = turned(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
    state = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }
  return state.reduce((hash, bits, at) => (hash << 32n) | BigInt((bits + START[at]) >>> 0), 0n);
}

export class Dice {
  #rolls = 0;

  constructor(...seed) {
    this.seed = seed.join("/");
  }

  below(bound) {
    return Number(sha256(`${this.seed}:${this.#rolls++}`) % BigInt(bound));
  }

  chance(share) {
    return this.below(2 ** 53) < share * 2 ** 53;
  }

  choice(items) {
    return items[this.below(items.length)];
  }

  shuffled(items) {
    const order = [...items];
    for (let last = order.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
    return order;
  }
}
