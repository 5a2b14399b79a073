"""A roster in any shape reads back as the same people, or is asked about."""

import csv
import io
import random
from collections import Counter

from hearing import heard
from support import source

from ludometry import InputError
from ludometry.assassins import read_roster
from ludometry.assassins.draw.teams import line_up

PEOPLE = (
    "Nora Pike,Omar Reed,Tess Marsh,Will Beck,Yara Burn,Sam Brook,Abe Ford,Quinn Lake,Zoë Peña,"
    "Ines Okafor,Jun Sato,Kofi Novak,Lena Dahl,Mats Rossi,Priya Khan,Ravi Li"
)
FIRST, LAST = zip(*map(str.split, PEOPLE.split(",")), strict=True)
WISHES = ["kite", "wool socks", "mug", "board game", "scarf", "tea", "a book", "Lego", "pen", "jam"]
# The second heading of each is in a language that the reader has no words of.
HEADINGS = {
    "name": ("Your name", "Enw llawn"),
    "first": ("First name", "Enw cyntaf"),
    "last": ("Surname", "Cyfenw"),
    "email": ("Email", "Cyfeiriad"),
    "time": ("Timestamp", "Amser"),
    "id": ("No", "Rhif"),
    "house": ("House", "Llys"),
    "wish": ("Wish", "Anrheg"),
    "paid": ("Paid", "Talwyd"),
    "avoid": ("Not with", "Osgoi"),
}


def random_roster(rng):
    """Give a file, its people's names and addresses, and the pairs that it keeps apart."""
    count = rng.randint(5, 10)
    first, last = rng.sample(FIRST, count), rng.sample(LAST, count)
    naming = rng.choice([["name"], ["name"], ["first", "last"], ["first"]])
    names = first if naming == ["first"] else list(map(" ".join, zip(first, last, strict=True)))
    mailbox = rng.choice(["{0}.{1}", "{0[0]}{1}27", "{0}", "s10{2}"])
    couples = rng.randint(1, count // 2)
    columns = {
        "name": names,
        "first": first,
        "last": last,
        "email": [f"{mailbox.format(first[n], last[n], n)}@x.org".lower() for n in range(count)],
        "time": [f"2027/01/0{rng.randint(1, 9)} 9:1{n}:00" for n in range(count)],
        "id": list(range(1, count + 1)),
        "house": [["Red", "Sky Blue"][n % 2] for n in range(count)],
        "wish": rng.sample(WISHES, count),
        "paid": rng.choices(["Yes", "No"], k=count),
        "avoid": [names[n ^ 1] if n < 2 * couples else "" for n in range(count)],
    }
    extras = rng.sample(list(columns)[3:-1], rng.randint(0, 4))
    order = [naming, *([each] for each in extras)]
    rng.shuffle(order)
    if has_avoid := rng.random() < 0.4:  # Nothing tells it from the names if it stands before them.
        order.insert(rng.randint(order.index(naming) + 1, len(order)), ["avoid"])
    keys = [key for each in order for key in each]
    rows = list(zip(*(columns[key] for key in keys), strict=True))
    if (language := rng.choice([0, 1, None])) is not None:
        rows.insert(0, [HEADINGS[key][language] for key in keys])
    rows[:0] = rng.choice([[], [], [["Class of 2027"]], [["Gêm y gwanwyn:"], []]])
    csv.writer(out := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(rows)
    emails = columns["email"] if "email" in keys else [""] * count
    pairs = [(2 * n, 2 * n + 1) for n in range(couples * has_avoid)]
    return out.getvalue(), list(zip(names, emails, strict=True)), pairs


def outcome(text, people, pairs):
    with heard() as said:
        try:
            roster = read_roster(source(text))
        except InputError as error:
            return "asks" if error.code in ("name_column_unknown", "first_line_unclear") else text
    found = [(each.name, each.email) for each in roster.entrants]
    if found == people and list(line_up(roster).pairs) == pairs:
        return "same"
    if found[1:] == people and any(roster.names[0].split()[0] in each for each in said):
        return "warns of its first line"
    return text


def test_a_random_roster_in_a_random_shape_is_never_silently_another():
    outcomes = Counter(outcome(*random_roster(random.Random(seed))) for seed in range(300))
    assert set(outcomes) <= {"same", "asks", "warns of its first line"}
    assert outcomes["same"] > 225
