"""Wording that gives a comment a part in a sales talk. A cue alone never makes a comment spam."""

import re
from enum import IntEnum, auto
from itertools import chain, pairwise, product

from replyguard_server.words.marks import is_contact, is_phone_number, words_of


class Cue(IntEnum):
    # Someone or something that is said to bring money, health or luck.
    OFFER = auto()
    # How to find them.
    REFERRAL = auto()
    # Nobody passes on a helpline in circled digits, or a friend's handle in boxed letters.
    DISGUISED_CONTACT = auto()
    MONEY = auto()
    QUESTION = auto()
    WARNING = auto()
    # Tells others to keep away. Scammers speak of scams too, but they do not say this.
    DISSUASION = auto()


MESSENGERS = "whatsapp watsapp whatsap telegram telegrams instagram insta ig facebook snapchat gmail"

# An entry is one word or two, and a slash stands between alternatives.
_ENTRIES = {
    Cue.OFFER: """
        advisor/adviser/advisors/advisers/fiduciary/broker/trader/cfp/portfolio/forex/presale/airdrop,
        financial/investment/trading coach/planner/consultant/analyst/mentor/expert/strategy/signals,
        a/the/this/your/my/licensed professional/coach,
        her/his trades/signals/strategy/strategies/clients/guidance,
        trade/trading/invest/investing/invested with, debt free, retirement savings,
        wealth/money/asset/fund/account manager, six/seven/6/7 figure/figures, passive income,
        investir/invertir, 10x/50x/100x/1000x,
        ebook/herbal/mycologist/shrooms/psilocybin/psychedelics/microdosing,
        best/great/ethical hacker, love spell, spell caster, the/this/banned/forbidden book,
        book called/named/titled,
        asesor/asesora/inversiones/ganancias/corretor/corretora/investimentos/lucros,
        conseiller/conseillère/courtier/finanzberater/finanzberaterin/investiere/gewinn/gewinne,
        consulente/трейдер/брокер/gacor/maxwin/depo
    """,
    Cue.REFERRAL: f"""
        {MESSENGERS.replace(" ", "/")}, username, user/full name,
        her/his name/website/webpage/page/contact/number/info,
        reach/contact/message/messaged/text/texted/dm/email/emailed/google/googled/searched him/her,
        him/her up/online, look/looked/looking up, in touch, found/find/finding her/him, the name,
        schedule/scheduled/scheduling/booked a, an appointment, consultation, due diligence, credentials,
        contato/contacto/kontakt, her/his line,
        contactarla/contactarlo/contatá/contacter/joindre/erreichen/kontaktieren/contattarla/contattarlo
    """,
    Cue.QUESTION: "how/who/please/cómo/como/quién/quem/wie/wer/как/bagaimana",
    Cue.WARNING: """
        scam/scams/scammer/scammers/scamming/spam/spammer/spammers/spamming/bots/beware/phishing,
        a bot, bot account/accounts/comment/comments/thread,
        impersonator/impersonators/impersonating/imposter/impostor/shill/shills/reported/ponzi,
        fake/fakes/fraud/fraudster/fraudsters,
        dont/not/never/nobody falls/trust/buy,
        estafa/estafador/estafadores/estafadora/fraude/golpe/golpista/golpistas/arnaque/arnaqueur/escroc/escrocs,
        betrug/betrüger/abzocke/truffa/truffatori/penipu/penipuan/dolandirici/мошенники/развод/احتيال/نصب/धोखा,
        詐欺/诈骗/骗子/사기
    """,
    Cue.DISSUASION: """
        dont/not/never/nobody fall/contact/message/text/dm/click/send/reply/respond, never ask/asks,
        stay/keep away, report/block them/this/these/it, are/all bots,
        no escriban/escribas/caigan/caigas/contacten/respondan, não caiam/caia/mandem/respondam/cliquem,
        ne répondez/cliquez/contactez/tombez, nicht antworten/reinfallen, non cascateci/rispondete,
        jangan tertipu/klik, не ведитесь
    """,
}
_AMOUNT = re.compile(r"[$€£₹] ?\d|\d(?: ?[$€£₹]|[kK]\b)")
# A handle at the very start is the person who is answered.
_ADDRESS_OR_HANDLE = re.compile(r"\w\.\w+/|www\.|\.com\b|\w.*@\w", re.IGNORECASE | re.DOTALL)
_STYLED = re.compile(
    "[\u1d00-\u1d22\u20e3\u2460-\u24ff\u2776-\u2793\U0001d400-\U0001d7ff\U0001f130-\U0001f189]"
)
_CUES = {
    words_of(" ".join(words)): cue
    for cue, entries in _ENTRIES.items()
    for entry in entries.split(",")
    for words in product(*(place.split("/") for place in entry.split()))
}


def cues_in(text: str, words: tuple[str, ...]) -> set[Cue]:
    cues = {_CUES[found] for found in _CUES.keys() & chain(zip(words), pairwise(words))}
    if _AMOUNT.search(text):
        cues.add(Cue.MONEY)
    if "?" in text:
        cues.add(Cue.QUESTION)
    if any(map(is_phone_number, filter(str.isdigit, words))):
        cues.add(Cue.REFERRAL)
    if _STYLED.search(text) and any(is_contact((word,)) and word not in text.lower() for word in words):
        cues.add(Cue.DISGUISED_CONTACT)
    return cues


def only_warns(text: str) -> bool:
    """Whether it tells others to keep away, and neither offers anything nor gives a way to get in touch."""
    words = words_of(text)
    cues = cues_in(text, words)
    if Cue.DISSUASION not in cues or Cue.OFFER in cues:
        return False
    return not (_ADDRESS_OR_HANDLE.search(text) or any(map(is_contact, zip(words))))
