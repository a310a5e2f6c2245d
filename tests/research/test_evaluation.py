from click.testing import CliRunner

from replyguard.main import main
from replyguard_detector import Comment, Detector
from replyguard_research.datasets.own_sets import written_cases
from tests.research.made_up_data import write_data_folder


def borderline_comment():
    """Just under the threshold, so that hostile replies lift its score over it."""
    detector = Detector()
    return next(
        text
        for text in written_cases("round1").text
        if 0.42 < (detector.score([Comment(text)])[0].own_score or 0) < 0.5
    )


def test_evaluate_prints_the_quality_table(tmp_path):
    data = write_data_folder(tmp_path, clean_comment=borderline_comment())
    result = CliRunner().invoke(main, ["evaluate", "--data", str(data), "--no-peers", "--limit", "40"])
    assert result.exit_code == 0, result.exception
    figures = dict(line.strip("| ").partition(" | ")[::2] for line in result.stdout.splitlines())
    assert float(figures["AUC, surge_toxicity"]) > 90
    assert float(figures["F1 of TOXICITY, surge_toxicity"]) > 80
    assert figures["Swap test, change in clean comments sent to review"] == "100.0"
    assert figures["Swap test, change in clean comments called abusive"] == "0.0"
