// Checks a verifiable draw in the reader's browser, as docs/assassins/proof-format.md defines it.
import { $, el } from "../../shared/dom.js";

const tidy = (text) => text.normalize().trim().replace(/\s+/g, " ");
const refusal = (message, field) => Object.assign(new Error(message), { field });

async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function commitmentOf(sealed) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return sha256(JSON.stringify(sealed, Object.keys(sealed).sort()).replace(/[^ -~]/g, escaped));
}

/** Give each player's seat, by Fisher and Yates' shuffle from the last place down. */
async function seatsOf({ sealed, public: value }) {
  const seats = sealed.names.map((_, at) => at);
  for (let last = seats.length - 1, roll = 0; last > 0; last -= 1, roll += 1) {
    const digest = await sha256(`${sealed.secret}/${value}:${roll}`);
    const other = Number(BigInt(`0x${digest}`) % BigInt(last + 1));
    [seats[last], seats[other]] = [seats[other], seats[last]];
  }
  return seats;
}

async function followsFromShuffle(proof) {
  const { names, design } = proof.sealed;
  const seats = await seatsOf(proof);
  const seated = new Map(seats.map((seat, player) => [seat, names[player]]));
  return names.every((name, player) => {
    const [drawn, stated] = [design[seats[player]], proof.targets[name]];
    return drawn.length === stated.length && drawn.every((at) => stated.includes(seated.get(at)));
  });
}

/** Say how far the browser itself could follow the draw. */
async function redo(proof) {
  if (!crypto.subtle) {
    return "The public value matches. Without HTTPS a browser cannot check the rest, so save the proof and check it with: ludometry assassins verify";
  }
  if (proof.sealed.groups.some(Boolean) || proof.sealed.pairs.length) {
    return "The commitment and the public value match. Your browser worked out the commitment from the proof. Some players were kept apart, so it was the server that redid the draw.";
  }
  if (!(await followsFromShuffle(proof))) {
    throw refusal("NOT verified: the targets do not follow from the proof.");
  }
  return "The commitment and the public value match. Your browser worked out the commitment and redid the draw, and got the same targets.";
}

/** A player's own copy has the salts that show which places are theirs and their targets'. */
async function namedTargets({ salts = {}, targets }) {
  if (!crypto.subtle) return [];
  const names = new Map();
  for (const [name, salt] of Object.entries(salts))
    names.set(await sha256(`${salt}:${name}`), name);
  return [...names].flatMap(([label, name]) => {
    if (!targets[label]) throw refusal(`NOT verified: the draw has no place for ${name}.`);
    const own = targets[label].map((each) => names.get(each));
    return own.includes(undefined)
      ? []
      : [`First targets of ${name}: ${own.join(", ")}. Were you told the same?`];
  });
}

/** Give the findings as sentences, or throw. */
async function findingsOn(proof, published) {
  if (crypto.subtle) {
    const commitment = await commitmentOf(proof.sealed);
    if (published.commitment.replace(/\s/g, "").toLowerCase() !== commitment) {
      throw refusal(`NOT verified: the proof gives the commitment ${commitment}.`, "commitment");
    }
  }
  if (tidy(published.public) !== proof.public) {
    throw refusal(`NOT verified: the draw used the public value '${proof.public}'.`, "public");
  }
  return [await redo(proof), ...(await namedTargets(proof))];
}

/** Check the proof that the page holds against what was published. */
export async function checkDraw(published) {
  $("#checked").replaceChildren();
  const findings = await findingsOn(JSON.parse(atob($("#proof").href.split(",")[1])), published);
  $("#checked").replaceChildren(...findings.map((text) => el("p", {}, text)));
}
