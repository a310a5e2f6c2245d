"""Figures on the public English test sets. They need only a score, so the baselines have them too."""

from replyguard_research.evaluation.measures import THRESHOLD, Figures, Sets, auc, f1, percent

RANKED_SETS = ("surge_toxicity", "trac2_en", "hatemoji_check", "counter_context")
NEEDED_SETS = (*RANKED_SETS, "lectures", "hope", "caaldyc", "traffic")


def public_figures(sets: Sets) -> Figures:
    traffic, surge, paper = sets["traffic"], sets["surge_toxicity"], sets["caaldyc"]
    yield "English traffic, AUC", auc(traffic.label, traffic.score)
    yield "English traffic, precision", percent(traffic.label[traffic.flagged])
    yield "English traffic, recall", percent(traffic.flagged[traffic.label])
    for name in RANKED_SETS:
        yield f"AUC, {name}", auc(sets[name].label, sets[name].score)
    yield "Recall, surge_toxicity", percent(surge.flagged[surge.label == 1])
    yield "Clean flagged, surge_toxicity", percent(surge.flagged[surge.label == 0])
    yield "Flagged, yt_lectures_sight", percent(sets["lectures"].flagged)
    yield "Flagged, hope speech of yt_hope_edi", percent(sets["hope"].flagged)
    yield "F1, CAALDYC folds 0 and 1", f1(paper.label, paper.flagged)
    for name, rows in {"surge_toxicity": surge, "CAALDYC folds 0 and 1": paper}.items():
        yield f"F1 of TOXICITY, {name}", f1(rows.label, rows.toxicity >= THRESHOLD)
    for group, cases in sets["hatemoji_check"].query("target != 'None'").groupby("target"):
        yield f"Hate missed, hatemoji_check: {group}", percent(~cases.flagged[cases.label == 1])
        yield f"Clean flagged, hatemoji_check: {group}", percent(cases.flagged[cases.label == 0])
