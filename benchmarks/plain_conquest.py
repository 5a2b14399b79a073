"""Casual conquest in plain Python, with real dice and nothing kept but who holds what.

It draws the same random numbers as the kernel, in the same order, so the two must agree move for
move. Regions are known by name.
"""

import math
from collections import Counter
from itertools import count

from ludometry.maps.play.conquest.game import PLAYERS
from ludometry.maps.play.conquest.position import ATTACK, FORTIFY, OCCUPY, PLACE
from ludometry.maps.play.conquest.styles import NAMES

NEUTRAL = None


class Dice:
    """Marsaglia's multiply-with-carry generator."""

    def __init__(self, seed):
        self.state = seed + 1

    def below(self, bound):
        carry, low = divmod(self.state, 2**32)
        self.state = 2083801278 * low + carry
        return self.state % 2**32 * bound // 2**32

    def fraction(self):
        return self.below(2**30) / 2**30

    def shuffled(self, things):
        order = []
        for thing in things:
            order.append(thing)
            other = self.below(len(order))
            order[-1], order[other] = order[other], order[-1]
        return order

    def five(self):
        number = self.below(6**5)
        return [number // 6**power % 6 + 1 for power in (4, 3, 2, 1, 0)]


class PlainGame:
    """`homes` lists each player's regions; or it is a number of players, for a deal."""

    def __init__(self, board, rules, homes, total_armies, dice):
        self.board, self.rules, self.dice = board, rules, dice
        self.moves = []
        self.exits = {name: set() for name in board.names}
        for border in board.borders:
            self.exits[border.source].add(border.target)
            if not border.one_way:
                self.exits[border.target].add(border.source)
        self.continents = {
            name: [board.names[place] for place in places]
            for name, places in board.members.items()
            if board.continents.get(name)
        }
        players = range(len(total_armies))
        chosen = [rules.casual_styles[dice.below(len(rules.casual_styles))] for _ in players]
        self.styles = [PLAYERS.casual[NAMES.index(name)] for name in chosen]
        self.holder = dict.fromkeys(board.names, NEUTRAL)
        if isinstance(homes, int):
            self.order = list(players)
            for dealt, name in enumerate(dice.shuffled(board.names)):
                self.holder[name] = dealt % homes
        else:
            self.order = dice.shuffled(players)
            dice.below(1)  # The way to begin, of which there is one.
            self.holder |= {name: player for player in players for name in homes[player]}
        self.tie_break = {name: dice.fraction() / 2 for name in board.names}
        self.armies = dict.fromkeys(board.names, rules.neutral)
        for player in players:
            self.spread(total_armies[player], self.regions(player))
        self.cards = [Counter() for _ in players]
        self.set_values = (4 + 2 * sets if sets < 5 else 5 * (sets - 2) for sets in count())

    def spread(self, armies, regions):
        each, spare = divmod(armies, len(regions))
        for done, name in enumerate(regions):
            lucky = spare > 0 and self.dice.below(len(regions) - done) < spare
            self.armies[name] = each + lucky
            spare -= lucky

    def regions(self, player):
        return [name for name in self.board.names if self.holder[name] == player]

    def targets(self, region):
        others = (name for name in self.exits[region] if self.holder[name] != self.holder[region])
        return sorted(others, key=self.board.places.get)

    def worth(self, region):
        value = self.board.region(region).value or 0
        return 100 if self.rules.income == "regions" else round(100 * value)

    def held(self, player, continent):
        return sum(self.holder[name] == player for name in self.continents[continent])

    def holds(self, player, continent):
        return self.held(player, continent) == len(self.continents[continent])

    def income(self, player):
        earned = sum(map(self.worth, self.regions(player))) // (100 * self.rules.per_army)
        bonuses = sum(
            round(self.board.continents[name])
            for name in self.continents
            if self.holds(player, name)
        )
        return max(0, max(self.rules.least_income, earned) + bonuses + self.trade(player))

    def trade(self, player):
        armies = 0
        sets = [
            (Counter([0, 1, 2]), 10),
            *((Counter([kind] * 3), 4 + 2 * kind) for kind in (2, 1, 0)),
        ]
        for cards, fixed in sets:
            while cards <= self.cards[player]:
                self.cards[player] -= cards
                armies += next(self.set_values) if self.rules.cards == "rising" else fixed
        return armies

    def moves_to_rivals(self, player):
        away = {name: 0 for name, holder in self.holder.items() if holder not in (player, NEUTRAL)}
        while ring := [
            name for name in self.holder if name not in away and self.exits[name] & away.keys()
        ]:
            away |= dict.fromkeys(ring, max(away.values()) + 1)
        return {name: away.get(name, len(self.holder)) for name in self.holder}

    def appeal(self, player, target):
        style, holder = self.styles[player], self.holder[target]
        appeal = self.tie_break[target] - style.weak * self.armies[target]
        appeal += style.rival * (holder != NEUTRAL) + style.leader * (holder == self.leader)
        appeal += style.income * self.worth(target) / (100 * self.rules.per_army)
        for name, regions in self.continents.items():
            bonus, held = round(self.board.continents[name]), self.held(player, name)
            if target in regions and bonus > 0:
                appeal += style.whole * (held + 1) / len(regions) + style.income * bonus / (
                    len(regions) - held
                )
                appeal += style.spoil * bonus * (holder != NEUTRAL and self.holds(holder, name))
        appeal -= style.near * self.away[target]
        for name in sorted(self.exits[target], key=self.board.places.get):
            appeal += style.compact if self.holder[name] == player else -style.compact
        return appeal + (style.noise * self.dice.fraction() if style.noise else 0)

    def threat(self, region):
        own = NEUTRAL, self.holder[region]
        rivals = [
            name
            for name in self.holder
            if region in self.exits[name] and self.holder[name] not in own
        ]
        return max((self.armies[name] for name in rivals), default=0)

    def strength(self, region):
        return self.armies[region] + self.tie_break[region]

    def note(self, kind, source, target, armies):
        self.moves.append([kind, self.board.places[source], self.board.places[target], armies])

    def place(self, region, armies):
        if armies:
            self.armies[region] += armies
            self.note(PLACE, region, region, armies)

    def move(self, kind, source, target, armies):
        self.armies[source] -= armies
        self.armies[target] += armies
        self.note(kind, source, target, armies)

    def reinforce(self, player, fronts, income):
        style = self.styles[player]

        def promise(front):
            pull = style.mass * min(self.armies[front], 20) + self.tie_break[front] / 64
            return max(pull + self.appeal(player, target) for target in self.targets(front))

        def lack(front):
            return self.threat(front) - self.armies[front] + self.tie_break[front]

        spearhead, threatened = max(fronts, key=promise), max(fronts, key=lack)
        guards = int(style.guard * income) if lack(threatened) >= 1 else 0
        self.place(threatened, guards)
        self.place(spearhead, income - guards)

    def battle(self, source, target, retreat):
        while self.armies[source] > 1 and self.armies[target]:
            dice = self.dice.five()
            ours = sorted(dice[: min(3, self.armies[source] - 1)], reverse=True)
            theirs = sorted(dice[3 : 3 + self.armies[target]], reverse=True)
            for attack, defence in zip(ours, theirs, strict=False):
                self.armies[target if attack > defence else source] -= 1
            if self.armies[source] - 1 < retreat * self.armies[target]:
                break
        self.note(ATTACK, source, target, self.armies[target])
        return not self.armies[target]

    def occupy(self, player, source, target):
        loser, self.holder[target] = self.holder[target], player
        if loser != NEUTRAL and not self.regions(loser):
            self.cards[player] += self.cards[loser]
        free = self.armies[source] - 1
        if self.targets(source) and not self.targets(target):
            armies = min(3, free)
        else:
            rear = int(self.styles[player].rear * free) if self.threat(source) else 0
            armies = max(min(3, free), free - rear)
        self.move(OCCUPY, source, target, armies)

    def attack(self, player, stacks):
        style, has_won = self.styles[player], False
        while stacks:
            source = max(stacks, key=self.strength)
            stacks.remove(source)
            attackers = self.armies[source] - 1
            dared = [
                name
                for name in self.targets(source)
                if attackers and attackers >= style.odds * self.armies[name] + style.margin
            ]
            target = max(dared, key=lambda name: self.appeal(player, name), default=None)
            if target and self.battle(source, target, style.retreat):
                self.occupy(player, source, target)
                stacks += [source, target]
                has_won = True
        return has_won

    def fortify(self, player):
        idle = [
            name
            for name in self.regions(player)
            if self.armies[name] > 1 and not self.targets(name)
        ]
        source = max(idle, key=self.strength, default=None)
        seen = ring = {source} if idle else set()
        while ring:
            if fronts := [name for name in ring if self.targets(name)]:
                self.move(
                    FORTIFY, source, max(fronts, key=self.tie_break.get), self.armies[source] - 1
                )
                return
            ring = {name for region in ring for name in self.exits[region]} - seen
            seen |= ring

    def turn(self, player):
        income = self.income(player)
        fronts = [name for name in self.regions(player) if self.targets(name)]
        if not fronts:
            return
        rivals = [other for other in self.order if other != player]
        self.leader = max(rivals, key=lambda other: len(self.regions(other)))
        self.away = (
            self.moves_to_rivals(player)
            if self.styles[player].near
            else dict.fromkeys(self.holder, 0)
        )
        self.reinforce(player, fronts, income)
        if self.attack(player, fronts) and self.rules.cards != "none":
            self.cards[player][self.dice.below(3)] += 1
        self.fortify(player)

    def winner(self):
        """Play to the end."""
        self.first_out = math.inf
        for turn, player in enumerate(self.order * self.rules.rounds):
            if self.regions(player):
                self.turn(player)
            if not all(map(self.regions, self.order)):
                self.first_out = min(self.first_out, turn // len(self.order) + 1)
            if len(set(self.holder.values()) - {NEUTRAL}) == 1:
                break
        return max(self.order, key=lambda player: len(self.regions(player)) + self.dice.fraction())
