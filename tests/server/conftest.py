from tests.server.scene import any_scene, clock, scene  # noqa: F401
from tests.server.site import any_site, simulated_clock, site  # noqa: F401
