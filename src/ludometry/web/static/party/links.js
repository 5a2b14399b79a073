// The links of a party game: cards, and the sealed messages of players who are out.
// Links are a stored format, which docs/party-links.md lays out. `party/links.py` writes cards too.

const VERSION = 1;
const KINDS = { c: "card", h: "handOver", o: "out", l: "leaving" };
const STATES = ["in", "killed", "left"];
const LINK = /#v(\d+)([\w-]*)/g;
const [GAME_BYTES, KEY_BYTES, NONCE_BYTES, CHECK_DIGITS] = [6, 16, 12, 6];
const LARGEST_NUMBER = 2 ** 21;

/** A link that cannot be read. Its `code` is "damaged", "newer" or "no_link". */
export class LinkError extends Error {
  constructor(code) {
    super(
      {
        damaged: "This link is damaged or cut short. Ask for it again, and copy all of it.",
        newer: "This link is from a newer version of this page. Go online, and reload.",
        no_link: "There is no link of a game in that. Copy the whole link, with all after its #.",
      }[code],
    );
    this.code = code;
  }
}

// Ids, secrets and keys are held as hexadecimal text, which is easy to compare.
const hexOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const bytesOf = (hex) => Uint8Array.from(hex.match(/../g), (pair) => Number.parseInt(pair, 16));
const random = (count) => crypto.getRandomValues(new Uint8Array(count));
const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
export const utf8 = (text) => new TextEncoder().encode(text);

export const newGame = () => hexOf(random(GAME_BYTES));
export const newSecret = () => hexOf(random(KEY_BYTES));
/** Give the key that a player's hunters hold. It opens what that player seals, and nothing else. */
export const keyOf = async (secret) => hexOf((await sha256(bytesOf(secret))).slice(0, KEY_BYTES));

// Each of these gives one field's bytes, and `Reader` has its opposite.
const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const counted = (bytes) => [...number(bytes.length), ...bytes];
const text = (words) => counted(utf8(words));

function bits(numbers, size) {
  const bytes = new Uint8Array(Math.ceil(size / 8));
  for (const each of numbers) bytes[each >> 3] |= 1 << (each & 7);
  return counted(bytes);
}

const targetList = (targets) => [
  ...number(targets.length),
  ...targets.flatMap((each) => [...number(each.number), ...bytesOf(each.key), ...text(each.name)]),
];

class Reader {
  #at = 0;

  constructor(bytes) {
    this.all = bytes;
  }

  bytes(count = this.all.length - this.#at) {
    this.#at += count;
    if (this.#at > this.all.length) throw new LinkError("damaged");
    return this.all.slice(this.#at - count, this.#at);
  }

  number() {
    const [byte] = this.bytes(1);
    const value = byte < 128 ? byte : byte - 128 + 128 * this.number();
    if (value > LARGEST_NUMBER) throw new LinkError("damaged");
    return value;
  }

  hex(count) {
    return hexOf(this.bytes(count));
  }

  text() {
    return new TextDecoder().decode(this.bytes(this.number()));
  }

  bits() {
    const bytes = this.bytes(this.number());
    const places = Array.from({ length: 8 * bytes.length }, (_, at) => at);
    return new Set(places.filter((at) => bytes[at >> 3] & (1 << (at & 7))));
  }

  targets() {
    const targets = [];
    for (let left = this.number(); left > 0; left -= 1) {
      targets.push({ number: this.number(), key: this.hex(KEY_BYTES), name: this.text() });
    }
    return targets;
  }
}

const checkOf = async (body) => hexOf(await sha256(utf8(body))).slice(0, CHECK_DIGITS);
const headOf = (card) => [...bytesOf(card.game), ...number(card.number)];

/** The check digits come last, since chat apps cut a "-" or "_" from the end of a link. */
async function fragmentOf(kind, bytes) {
  const letter = Object.keys(KINDS).find((each) => KINDS[each] === kind);
  const base64 = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  const body = letter + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#v${VERSION}${body}${await checkOf(body)}`;
}

/** Write a card as it stands. A card as it was dealt is only the shortest case. */
export const cardLink = (card) =>
  fragmentOf("card", [
    ...headOf(card),
    ...bytesOf(card.secret),
    ...text(card.name),
    ...[card.players, card.longestName, card.changes, STATES.indexOf(card.state)].flatMap(number),
    ...bits(card.out, Math.max(-1, ...card.out) + 1),
    ...targetList(card.targets),
  ]);

const readCard = (reader) => ({
  secret: reader.hex(KEY_BYTES),
  name: reader.text(),
  players: reader.number(),
  longestName: reader.number(),
  changes: reader.number(),
  state: STATES[reader.number()] ?? "in",
  out: reader.bits(),
  targets: reader.targets(),
});

/** The cipher also vouches for the kind and the sender, so that neither can be swapped. */
async function cipher(action, key, message, iv, bytes) {
  const additionalData = Uint8Array.from([...utf8(message.kind), ...headOf(message)]);
  const usable = await crypto.subtle.importKey("raw", bytesOf(key), "AES-GCM", false, [action]);
  const settings = { name: "AES-GCM", iv, additionalData };
  return new Uint8Array(await crypto.subtle[action](settings, usable, Uint8Array.from(bytes)));
}

/**
 * Seal a message for a player's hunters. It holds the player's secret, which shows who made it.
 * Unless it only says "out", it also holds `targets`, and who is known to be out. Padding makes
 * every target as long as the longest could be, so that the length gives no name away.
 */
export async function messageLink(card, kind, targets) {
  const plain = [...bytesOf(card.secret)];
  if (kind !== "out") {
    const longest = { number: card.players, key: card.secret, name: " ".repeat(card.longestName) };
    const padded = targetList(targets.map(() => longest)).fill(0);
    plain.push(...bits(card.out, card.players), ...Object.assign(padded, targetList(targets)));
  }
  const nonce = random(NONCE_BYTES);
  const sealed = await cipher("encrypt", await keyOf(card.secret), { ...card, kind }, nonce, plain);
  return fragmentOf(kind, [...headOf(card), ...nonce, ...sealed]);
}

/** Give a message's `out` and `targets`, or null unless the owner of this key made it. */
export async function unseal(message, key) {
  try {
    const reader = new Reader(await cipher("decrypt", key, message, message.nonce, message.sealed));
    if ((await keyOf(reader.hex(KEY_BYTES))) !== key) return null;
    if (message.kind === "out") return { out: new Set(), targets: [] };
    return { out: reader.bits(), targets: reader.targets() };
  } catch {
    return null;
  }
}

/** Find the links in any text, such as a whole chat, and give each one's fragment once. */
export const fragmentsIn = (words) => [...new Set(words.match(LINK))];

/** Read a card or a message. Both have a `kind`, a `game` and their owner's `number`. */
export async function readLink(fragment) {
  const [, version, rest = ""] = [...fragment.matchAll(LINK)][0] ?? [];
  if (version > VERSION) throw new LinkError("newer");
  const body = rest.slice(0, -CHECK_DIGITS);
  const kind = KINDS[body[0]];
  const isWhole = Number(version) === VERSION && kind && rest === body + (await checkOf(body));
  if (!isWhole) throw new LinkError("damaged");
  const letters = atob(body.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Reader(Uint8Array.from(letters, (letter) => letter.charCodeAt(0)));
  const head = { kind, game: reader.hex(GAME_BYTES), number: reader.number() };
  if (kind === "card") return { ...head, ...readCard(reader) };
  return { ...head, fragment, nonce: reader.bytes(NONCE_BYTES), sealed: reader.bytes() };
}
