import os
import sys

from hypothesis import HealthCheck, settings

from resources import FOLDER

# Set QT_QPA_PLATFORM yourself to watch the tests on a real screen.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # Without a screen, Qt finds no fonts there by itself, and warns.
    os.environ.setdefault("QT_QPA_FONTDIR", str(FOLDER / "fonts"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
