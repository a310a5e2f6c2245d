from replyguard_server.settings import current_settings
from replyguard_server.vault import read_secret

VAULT_NAME = "youtube_api_key"


def api_key() -> str | None:
    """The key from the settings, or else the one entered in the dashboard."""
    key = current_settings().youtube_api_key
    return key.get_secret_value().strip() if key else read_secret(VAULT_NAME)
