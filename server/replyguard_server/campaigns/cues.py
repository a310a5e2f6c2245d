"""Wording that gives a comment a part in a sales talk. A cue alone never makes a comment spam."""

import re
from enum import IntEnum, auto
from itertools import chain, pairwise, product

from replyguard_server.campaigns.marks import is_phone_number, words_of


class Cue(IntEnum):
    # Someone or something that is said to bring money, health or luck.
    OFFER = auto()
    # How to find them.
    REFERRAL = auto()
    # Nobody passes on a helpline in circled digits.
    DISGUISED_NUMBER = auto()
    MONEY = auto()
    QUESTION = auto()
    WARNING = auto()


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
        best/great/ethical hacker, love spell, spell caster, the/this/banned/forbidden book, book called,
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
        dont/not/never/nobody fall/falls/trust/contact/message/text/click/send/reply/buy,
        report them/this/these/it,
        estafa/estafador/estafadores/estafadora/fraude/golpe/golpista/golpistas/arnaque/arnaqueur/escroc/escrocs,
        betrug/betrüger/abzocke/truffa/truffatori/penipu/penipuan/dolandirici/мошенники/развод/احتيال/نصب/धोखा,
        詐欺/诈骗/骗子/사기
    """,
}
_AMOUNT = re.compile(r"[$€£₹] ?\d|\d(?: ?[$€£₹]|[kK]\b)")
_STYLED_DIGIT = re.compile("[\u20e3\u2460-\u24ff\u2776-\u2793\U0001d7ce-\U0001d7ff]")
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
        if _STYLED_DIGIT.search(text):
            cues.add(Cue.DISGUISED_NUMBER)
    return cues
