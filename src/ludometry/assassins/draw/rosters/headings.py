"""What a heading asks for, and about whom.

role     what is asked: a name or a part of one, an address, a team's name, and so on
whose    OWN for whoever fills in the form, OUTSIDER for a parent or the like, and for a
         teammate a label that their columns share, such as "partner" or "2"
plain    it asks for a name and for nothing else, unlike "Name of your dog"
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from ludometry.assassins.draw.rosters.cells import EMAIL
from ludometry.core.words import keyword

OWN, OUTSIDER, PARTNER, CAPTAIN, MEMBER = "", "outsider", "partner", "captain", "member"
NAMING = ("name", "full", "first", "last")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_FIRST = (
    r"(first|given|christian) ?names?|forenames?|vorname|pr[ée]nom|voornaam|förnamn|fornavn|"
    r"etunimi|imię|jméno|keresztnév|^名$"
)
_LAST = (
    r"(last|family|second) ?names?|surnames?|nachname|familienname|apellidos?|nom de famille|"
    r"cognome|sobrenome|achternaam|efternamn|efternavn|etternavn|sukunimi|nazwisko|příjmení|"
    r"vezetéknév|soyad(?:ı|i|ınız)?|фамилия|прізвище|^姓$"
)
_NAME = (
    r"names?|noms?|nombres?|naam|nome|namn|navn|nimi|név|isim|adı(?:nız)?|nama|имя|фио|ім я|όνομα|"
    r"ονοματεπώνυμο|お?名前|氏名|姓名|名字|이름|성명|الاسم|שם"
)
_PLAYER = (
    r"player|participant|assassin|agent|person|student|member|spieler(?:in)?|teilnehmer(?:in)?|"
    r"mitglied|joueur|joueuse|membre|jugadora?|participante|integrante|miembro|giocatore|speler|"
    r"jogador|игроки?|участники?|deelnemer|deltagare|uczestnicy|katılımcı(?:lar)?|partecipanti"
)
_MATE = (
    r"partner(?:in|s)?|team ?mates?|buddy|plus (?:one|1)|teampartner(?:in|s)?|"
    r"mitspieler(?:in|s)?|partenaire|"
    r"co[ée]quipier|binôme|compañer[oa]|pareja|parceir[oa]|compagn[oa]|teamgenoot|напарника?"
)
_TEAM = r"teams?|teamname|teamnaam|squad|crew|duo|[ée]quipe|equipo|squadra|mannschaft|команд[аы]"
# The first pattern that a heading contains decides, so "Team name" is not a name.
_ROLES = {
    "timestamp": _words(
        r"timestamp|(start|completion|modified) time|submitted|zeitstempel|horodateur"
    ),
    "email": _words(r"e ?mails?|mail|mailadres(se)?|correo|courriel|e post|почта"),
    "account": _words(
        r"user ?name|login|handle|discord|insta(gram)?|ig|snap(chat)?|tik ?tok|twitter|facebook|"
        r"telegram|whats ?app|slack|social|gamer ?tag|screen name|benutzername|utilisateur|usuario"
    ),
    "detail": _words(
        r"phone|venmo|pay ?pal|cash ?app|zelle|revolut|payments?|payer|bank|account|card ?holder|"
        r"billing|photo|picture|file|(school|company|street|event|form) name"
    ),
    "pseudonym": _words(
        r"pseudonyms?|pseudonyme|alias|nick ?name|code ?name|pseudo|spitzname|deckname|apodo|"
        r"seudónimo|surnom|nom de code|bijnaam|псевдоним|"
        r"(assassin|agent|secret|spy|killer|game|fake|stage) name"
    ),
    "team": _words(_TEAM),
    "group": _words(
        r"house|group|college|dorm\w*|hall|floor|department|class|faction|gruppe|groupe|grupo"
    ),
    "full": _words(
        rf"(full|real|legal|first\b.*\blast) ?names?|name.*\bsurname|last\b.*\bfirst name|"
        rf"({_FIRST}|vor|voor|nombres?|nome|имя)\b.*\b({_LAST})|nom (et )?pr[ée]nom|"
        r"pr[ée]nom (et )?nom|фамилия (и )?имя"
    ),
    "first": _words(rf"{_FIRST}|^first$"),
    "last": _words(rf"{_LAST}|^last$"),
    "name": _words(rf"{_NAME}|^({_PLAYER})s?$|^people$|who are you|wie heißt du|te llamas"),
}
_CONSENT = _words(
    r"agree\w*|signature|sign(?! ?(up|in))|signing(?! up)|consent|waiver|acknowledg\w+|accept|"
    r"confirm|certify|initials|unterschrift|firma"
)
_OUTSIDER = _words(
    r"emergency|parents?|guardians?|mother|father|mum|mom|dad|kin|friends?|room ?mates?|refer\w+|"
    r"invited|recruit\w+|teacher|tutor|advis[eo]r|coach|manager|supervisor|witness|targets?|"
    r"avoid|eltern\w*|erziehungsberechtigte\w*|notfall\w*|urgence|emergencia|padres?|madre"
)
_KINDS = {
    PARTNER: _words(
        rf"{_MATE}|other (team )?({_PLAYER})s?|(playing|teaming|team|paired) (up )?with"
    ),
    CAPTAIN: _words(r"captain|leader|kapitän|capitaine|capitán"),
    MEMBER: _words(
        rf"(team|group|squad) ({_PLAYER})s?|({_PLAYER})s|(team)?mitglieder|(on|in) (your|the) team|"
        r"roster|who (i?s|will be) playing"
    ),
}
_NUMBERS = {
    word: str(number)
    for number, words in enumerate(
        ("one first a", "two second b", "three third c", "four fourth d", "five fifth e"), 1
    )
    for word in words.split()
}
_NUMBERED = _words(
    rf"(?:{_PLAYER}|{_MATE}|p) (?:no |number )?(\d\d?|one|two|three|four|five|[a-e](?! mail))|"
    rf"(first|second|third|fourth|fifth|\d)(?: st| nd| rd| th)? (?:team )?(?:{_PLAYER}|{_MATE})"
)
_FILLER = _words(
    r"what|who|is|are|your|you|my|s|of|the|and|or|please|enter|type|write|list|all|everyone|their|here|"
    r"full|first|last|real|legal|preferred|user|username|people|contact|info|information|details|"
    r"attendee|employee|respondent|recipient|optional|required|if any|q|\d+|"
    r"dein|ihr|vollständiger|und|vor|des|der|votre|ton|complet|et|du|de|tu|su|completo|y|e|i|del|"
    r"je|volledige|en|ваше|и|ad"
)
_REMARK = re.compile(
    r"[(\[?:,.]|\s(?:as|so|exactly|that|which|to|if|for|and not|but)\s", re.IGNORECASE
)
_SHORT = 3
_AND_OWN = _words(r"your (full )?name and|you and your|and your own")


@dataclass(frozen=True)
class Heading:
    role: str | None = None
    whose: str = OWN
    is_plain: bool = False
    number: str = ""
    """The 2 of "Name 2", which may be a teammate's name or the same name again."""

    @property
    def is_mate(self) -> bool:
        return self.whose not in (OWN, OUTSIDER)


def asks_for_consent(heading: str) -> bool:
    return bool(_CONSENT.search(keyword(heading)))


def _spelled(text: str) -> str:
    return re.sub(r"(?<=\d)(?=[^\d ])|(?<=[^\d ])(?=\d)", " ", keyword(text))


def _role(words: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if pattern.search(words)), None)


@lru_cache(2000)
def read_heading(text: str) -> Heading:
    """Read a heading. A long remark after its question counts only if the question says nothing.

    >>> read_heading("Teammate's first and last name")
    Heading(role='full', whose='partner', is_plain=True, number='')
    """
    text = text[:300]
    if EMAIL.search(text):
        return Heading()
    whole, question = _spelled(text), _spelled(_REMARK.split(text)[0])
    if not _role(question):
        question = whole
    is_brief = len(whole.split()) - len(question.split()) <= _SHORT and not re.search(
        r"\b(not|no|as|so)\b", whole
    )
    whose = _whose(whole if is_brief or " - " in text else question, whole)
    if whose not in (OWN, OUTSIDER):
        for pattern in (_NUMBERED, *_KINDS.values()):
            question = pattern.sub("", question)
        question = re.sub(r"^team (?=\s|$)", "", question)
    role = _role(" ".join(question.split()))
    rest = question
    for pattern in (*(_ROLES[naming] for naming in NAMING[::-1]), _words(_PLAYER), _FILLER):
        rest = pattern.sub("", rest)
    is_plain = not rest.strip()
    if role is None and whose not in (OWN, OUTSIDER) and (is_plain or "who" in whole.split()):
        role = "name"
    if role in NAMING:
        role = "consent" if _CONSENT.search(whole) else _part_of_name(whole) or role
    number = re.search(r"\b\d\d?$", whole)
    return Heading(role, whose, is_plain and role in NAMING, number[0] if number else "")


def _part_of_name(words: str) -> str | None:
    """Read "Name (First)" and "What is your name? - Last name"."""
    part = re.search(r"\bname (first|last)( name)?$", words)
    return part[1] if part and not re.search(r"first.*last|last.*first", words) else None


def _whose(words: str, whole: str) -> str:
    if _OUTSIDER.search(words):
        return OUTSIDER
    if numbered := _NUMBERED.search(whole):
        number = numbered[1] or numbered[2]
        kind = f"{PARTNER} " if _KINDS[PARTNER].search(numbered[0]) else ""
        return kind + _NUMBERS.get(number, number)
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), OWN)
    return MEMBER if kind == PARTNER and _AND_OWN.search(words) else kind
