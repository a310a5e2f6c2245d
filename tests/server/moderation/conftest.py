from tests.server.moderation.scene import any_scene, clock, scene  # noqa: F401
