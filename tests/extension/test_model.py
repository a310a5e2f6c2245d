"""The model inside the extension."""

from playwright.sync_api import expect

from replyguard_detector import Comment, Sensitivity
from replyguard_detector.model import find_folder
from replyguard_extension.bundles import files, write_folder
from tests.extension.comments import ODD, detector, differences, varied_comments
from tests.extension.markup import Post
from tests.extension.samples import INSULT
from tests.extension.viewer import open_viewer


def test_the_browser_and_python_give_the_same_verdicts_on_5000_comments(viewer):
    texts = varied_comments(hard=400, everyday=4600) + ODD

    results = viewer.score(texts)["results"]

    assert differences(texts, results) == []
    verdicts = detector().score([Comment(text) for text in texts])
    assert len({verdict.language for verdict in verdicts if verdict.abusive}) >= 11
    assert all(any(result[key] for result in results) for key in ("spam", "unchecked"))


def test_a_sensitivity_means_the_same_in_the_browser_and_on_a_server(viewer, real_server):
    texts = varied_comments(hard=400, everyday=0)
    scores = [verdict.own_score or 0 for verdict in detector().score([Comment(text) for text in texts])]
    doubtful, likely = (
        next(text for text, score in zip(texts, scores, strict=True) if low < score < high)
        for low, high in [(0.36, 0.49), (0.51, 0.69)]
    )

    for server in ("", real_server.url):
        viewer.choose(server=server)
        abusive = {
            sensitivity: [
                result["abusive"] for result in viewer.score([doubtful, likely], sensitivity)["results"]
            ]
            for sensitivity in Sensitivity
        }
        assert abusive == {"low": [False, False], "medium": [False, True], "high": [True, True]}


def test_the_words_that_drove_a_verdict_are_given_as_typed(viewer):
    typed = ["Idiot", "1d10t", "\u0456di\u043et", "id\u200biot"]
    cases = {f"😀 You are an {word}!!": word for word in typed} | {
        "you are an i d i o t": "idiot",
        "Заткнись, тупой Идиот": "Идиот",
        f"{'Lovely bread, thank you. ' * 13} {INSULT}": "idiot",
    }

    results = viewer.score(list(cases))["results"]

    for word, result in zip(cases.values(), results, strict=True):
        assert word in result["words"]
        assert not {"You", "you", "bread"} & set(result["words"])


def test_with_a_damaged_model_comments_are_not_checked_and_the_popup_says_why(playwright, tmp_path):
    write_folder(files(find_folder(None)), tmp_path)
    (tmp_path / "model/screener.onnx").write_bytes(b"damaged")

    with open_viewer(playwright, folder=tmp_path) as viewer:
        viewer.watch([Post(INSULT, "post")])

        assert viewer.marks() == {"post": ("unchecked", None)}
        expect(viewer.popup().get_by_role("status")).to_contain_text("The model could not run")
