from replyguard_server.database.encryption import read_secret
from replyguard_server.settings import current_settings

SECRET_NAME = "youtube_api_key"


def api_key() -> str | None:
    """The key from the settings, or else the one entered in the dashboard."""
    key = current_settings().youtube_api_key
    return key.get_secret_value().strip() if key else read_secret(SECRET_NAME)
