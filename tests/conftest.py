import os
import signal

import hypothesis
import pytest

pytest.register_assert_rewrite("kit.judge", "kit.port_judge")


pytest_plugins = ["kit.browser", "kit.building", "kit.making", "kit.simulation", "kit.viewing"]

hypothesis.settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("BSPFORGE_EXAMPLES", "60")),
    derandomize=True,
    database=None,
    deadline=None,
    phases=["generate"],  # a seed cannot be shrunk
)
hypothesis.settings.load_profile("quick")

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
