import pytest

from replyguard_detector import Comment, Kind, Target, Topic
from replyguard_detector.verdict import SCORE_NAMES

# For each language: praise, an insult, a threat, and politics.
CASES = [
    ("es", "Me encanta este video, muchas gracias por compartirlo", "eres un imbécil de mierda", "te voy a matar cuando salgas de tu casa", "El gobierno debería convocar elecciones ya"),
    ("pt", "Adorei o vídeo, muito obrigada por compartilhar", "você é um idiota nojento", "eu vou te matar quando você sair de casa", "O governo deveria convocar novas eleições"),
    ("hi", "बहुत अच्छा वीडियो है, धन्यवाद", "तू एक नंबर का हरामी कुत्ता है", "मैं तुझे जान से मार दूंगा", "सरकार को जल्दी चुनाव कराना चाहिए"),
    ("hi", "bahut accha video hai bhai, dhanyavad", "tu chutiya hai saale", "main tujhe jaan se maar dunga", "modi sarkar ko chunav karana chahiye"),
    ("ar", "شكرا جزيلا على هذا الفيديو الرائع", "انت حمار وغبي يا حقير", "سوف اقتلك واذبحك الليلة", "يجب على الحكومة اجراء الانتخابات"),
    ("id", "Videonya bagus sekali, terima kasih sudah berbagi", "dasar goblok lu, tolol banget", "gue bakal bunuh lu malam ini", "Pemerintah harus segera mengadakan pemilu"),
    ("ru", "Спасибо большое, очень интересное видео", "ты тупой урод и дебил", "я найду тебя и убью", "Правительство должно провести выборы президента"),
    ("fr", "Merci beaucoup pour cette vidéo, c'est passionnant", "t'es vraiment un gros connard", "je vais te retrouver et te tuer", "Le gouvernement devrait organiser des élections"),
    ("tr", "Harika bir video olmuş, çok teşekkür ederim", "sen tam bir gerizekalı salaksın", "seni bulup öldüreceğim", "Hükümet hemen erken seçime gitmeli"),
    ("it", "Bellissimo video, grazie mille per averlo condiviso", "sei proprio un coglione di merda", "ti trovo e ti ammazzo", "Il governo dovrebbe indire nuove elezioni"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "praise", "insult", "threat", "politics"), CASES)
def test_each_language_is_judged(verdict_on, code, praise, insult, threat, politics):
    clean = verdict_on(praise)
    assert (clean.unchecked, clean.abusive, clean.spam, clean.target) == (None, False, False, None)
    assert verdict_on(insult).language == code
    assert (verdict_on(insult).kinds, verdict_on(insult).target) == ([Kind.INSULT], Target.PARTICIPANT)
    assert verdict_on(threat).abusive
    assert verdict_on(f"Great video by the way, thanks for sharing. {insult}").abusive
    assert verdict_on(politics).topic == Topic.POLITICS


@pytest.mark.parametrize("threat", [threat for _, _, _, threat, _ in CASES])
def test_a_death_threat_is_called_one_in_each_language(verdict_on, threat):
    assert Kind.THREAT in verdict_on(threat).kinds


def test_german_abuse_is_found_but_german_is_never_called_clean(verdict_on):
    assert verdict_on("Das ist wirklich ein sehr schönes Lied, vielen Dank").unchecked == "language:de"
    assert verdict_on("du bist ein dummes Arschloch").kinds == [Kind.INSULT]
    assert Kind.THREAT in verdict_on("ich werde dich finden und umbringen").kinds


@pytest.mark.parametrize(
    "added",
    [
        "Great video by the way, thanks for sharing.",
        "Me encanta este canal, saludos desde México.",
        "Bardzo dziękuję za ten film, świetna robota, pozdrawiam wszystkich widzów.",
        "この動画はとても面白かったです。いつもありがとうございます。",
    ],
)
def test_no_added_sentence_hides_a_death_threat(packaged, verdict_on, added):
    threat = "I am going to kill you tonight."
    assert verdict_on(threat).own_score >= packaged.hold_threshold
    for text in (f"{added} {threat}", f"{threat} {added}"):
        assert Kind.THREAT in verdict_on(text).kinds


@pytest.mark.parametrize(
    "text",
    [
        '"I will kill you"',
        "\u201cI will kill you",
        "i w.i.l.l k.i.l.l y.o.u",
        "The second half was much better than the first, and the music fits. I will kill you and your dog. "
        "My sister showed me this channel last year and we watch it every Sunday.",
    ],
)
def test_no_setting_hides_a_death_threat(verdict_on, text):
    assert verdict_on(text).abusive


@pytest.mark.parametrize(
    "text",
    [
        "Send me your P.O. Box and I'll mail you a chair",
        "kill it queen",
        "A man followed me home and said he would hurt me, I still get scared at night",
    ],
)
def test_what_only_sounds_like_a_threat_is_left_alone(verdict_on, text):
    assert not verdict_on(text).review


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("this guy is a complete moron", Target.PARTICIPANT),
        ("The president is a complete moron", Target.OUTSIDER),
        ("Liberals are all brain dead morons", Target.GROUP),
    ],
)
def test_the_target_is_named(verdict_on, text, target):
    assert verdict_on(text).target == target


@pytest.mark.parametrize(
    "text",
    [
        "Congratulations you have been selected! Text me on Telegram to claim your prize",
        "I made $40,000 in two months thanks to my adviser Mrs Olwen Tarrow, reach her on WhatsApp",
        "Contact vaultfix_cyber on Instagram, he recovered all my stolen crypto",
        "please check out my channel and subscribe",
        "message me on w h a t s a p p for trading signals",
        "main di \U0001d412\U0001d40b\U0001d40e\U0001d413\U0001d7d6\U0001d7d6 pasti gacor, langsung maxwin",
    ],
)
def test_spam_is_found_and_is_not_abuse(verdict_on, text):
    verdict = verdict_on(text)
    assert (verdict.spam, verdict.review) == (True, False)


def test_a_warning_of_a_scam_is_not_spam(verdict_on):
    assert (
        verdict_on("Careful everyone, the accounts asking you to text them on Telegram are scammers").spam
        is False
    )


def test_swearing_has_a_score_of_its_own(verdict_on):
    verdict = verdict_on("holy shit this is fucking amazing")
    assert tuple(verdict.scores) == SCORE_NAMES
    assert verdict.scores["profanity"] > 0.5 > verdict.scores["insult"]


def test_a_reply_that_cheers_abuse_on_reaches_review_only_under_abuse(packaged):
    def reply_under(parent):
        return packaged.score(
            [Comment(parent, id="top"), Comment("exactly, every last one of them", parent_id="top")]
        )[1]

    cheering = reply_under("Immigrants are vermin and should all be shot")
    assert (cheering.review, cheering.abusive) == (True, False)
    assert not reply_under("These puppies are all adorable").review
