"""Settings, storage, scanning, moderation and the JSON API."""
