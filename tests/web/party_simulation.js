// Whole party games through the page's own rules and sealed links, with every mishap.
// This is one expression: a function of the page's modules and the settings.
async (m, { players, targets, seed, hasOutlaws = true }) => {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const chance = (share) => random() < share;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const names = Array.from({ length: players }, (_, at) => `Player ${at}`);
  const dealt = await Promise.all((await m.deal(names, targets, [], random)).map(m.cardLink));
  const fresh = async (link) => ({ card: await m.readLink(link), inbox: [] });
  const phones = await Promise.all(dealt.map(fresh));
  const [alive, outlaws, killers, chat, late] = [new Set(names.keys()), new Set(), [], [], []];
  const handOvers = names.map(() => []);
  const counts = { kills: 0, by_outlaws: 0, left: 0, vanished: 0, wiped: 0, mutual: 0, faults: 0 };

  async function deliver(to, message) {
    await m.receive(phones[to], message);
    for (let offer = m.offerOf(phones[to]); offer; offer = m.offerOf(phones[to])) {
      await m.answerOffer(phones[to], offer, killers[offer.number] === to);
    }
  }
  /** Half of all messages come at once, three in ten late and in any order, and the rest never. */
  async function send(to, message) {
    if (chance(0.5)) await deliver(to, message);
    else if (chance(0.6)) late.push([to, message]);
  }
  async function goOut(card, how) {
    alive.delete(card.number);
    m.setState(card, how);
    chat.push(await m.readLink(await m.chatLink(card)));
    for (const other of alive) await send(other, chat.at(-1));
  }
  const huntedBy = (player) => m.liveTargets(phones[player].card).map((each) => each.number);

  async function kill(killer, victim) {
    const { card } = phones[victim];
    const isHunter = huntedBy(killer).includes(victim);
    counts.kills += 1;
    counts.by_outlaws += outlaws.has(killer);
    if (!isHunter) return goOut(card, "left");
    killers[victim] = killer;
    await goOut(card, "killed");
    const handOver = await m.readLink(await m.handOverLink(card));
    handOvers[killer].push(handOver);
    await send(killer, handOver);
    if (chance(0.1)) await send(pick([...names.keys()]), handOver);
  }
  async function attack(player) {
    if (hasOutlaws && !huntedBy(player).length) outlaws.add(player);
    const isOpen = (other) => other !== player && (outlaws.has(player) || outlaws.has(other));
    const victim = pick([...huntedBy(player), ...[...alive].filter(isOpen)]);
    if (victim === undefined) return;
    if (!alive.has(victim)) m.crossOff(phones[player].card, victim);
    else if ((isOpen(victim) || huntedBy(victim).includes(player)) && chance(0.2)) counts.mutual += 1;
    else await kill(player, victim);
  }
  async function wipe(player) {
    phones[player] = await fresh(dealt[player]);
    for (const message of [...handOvers[player], ...chat].reverse()) await send(player, message);
  }

  // Without this, a game in which nobody can kill would be ended by players who leave.
  const canAttack = (player) => hasOutlaws || huntedBy(player).length > 0;
  for (let turn = 0; alive.size > 1 && [...alive].some(canAttack) && turn < 100 * players; turn++) {
    for (const _ of late.filter(() => chance(0.3))) {
      await deliver(...late.splice(Math.floor(random() * late.length), 1)[0]);
    }
    const player = pick([...alive]);
    const mishap = ["left", "vanished", "wiped"][Math.floor(random() / 0.04)];
    if (mishap) counts[mishap] += 1;
    if (mishap === "left") await goOut(phones[player].card, "left");
    else if (mishap === "vanished") await goOut(await m.readLink(dealt[player]), "left");
    else if (mishap === "wiped") await wipe(player);
    else await attack(player);
    for (const number of alive) {
      const { card } = phones[number];
      const wrongs = [huntedBy(number).includes(number), m.hasWon(card) && alive.size > 1];
      counts.faults += [...wrongs, [...card.out].some((each) => alive.has(each))].some(Boolean);
    }
  }
  for (const player of alive) for (const message of chat) await deliver(player, message);
  const winners = [...names.keys()].filter((at) => alive.has(at) && m.hasWon(phones[at].card));
  return { alive: alive.size, winners: winners.length, ...counts };
}
