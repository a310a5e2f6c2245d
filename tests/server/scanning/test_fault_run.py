from benchmarks.fault_run import Damage, run


def test_kills_failures_a_redis_restart_and_a_quota_cut_off_lose_nothing():
    comments, decisions, damage = run("PostgreSQL", size=1200, kills=2)
    assert (comments >= 1200, decisions) == (True, 50)
    assert damage == Damage(lost=0, doubled=0, unscored=0, decisions_without_effect=0)
