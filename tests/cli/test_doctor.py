from replyguard.standin.oauth import connect_channel
from replyguard_server.scanning.watching import watch
from tests.support.processes import free_port


def findings(result):
    return {line[6:15].strip(): line.startswith("ok") for line in result.stdout.splitlines()}


def test_doctor_passes_a_sound_installation_and_names_each_fault(app, standin, replyguard, redis_url):
    with app.app_context():
        connect_channel(standin.oauth, watch(standin.add_channel()))
    sound = replyguard("doctor", broker_url=redis_url)
    assert findings(sound) == dict.fromkeys(
        ["model", "broker", "database", "worker", "API key", "token"], True
    )
    assert sound.returncode == 0

    standin.fail_next("authError", times=9, method="channels.list")
    broken = replyguard("doctor", model="nowhere", broker_url=f"redis://:hunter2@127.0.0.1:{free_port()}")
    assert {subject for subject, well in findings(broken).items() if not well} >= {"model", "broker", "token"}
    assert broken.returncode == 1
    assert "hunter2" not in broken.stdout + broken.stderr
