import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    """The published data sets, which live beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        if os.environ.get("CI"):
            pytest.fail("../shared/data is missing, and CI must run the tests that read it")
        pytest.skip("../shared/data is not beside this clone")
    return folder


@pytest.fixture(scope="session")
def screen():
    from streamlit.components.v2 import manifest_scanner  # the engine's tests load no Streamlit

    from tests.support.screen import Screen

    # Each AppTest would read every installed package's metadata again: nine tenths of its time.
    with pytest.MonkeyPatch.context() as patch:
        scan = cache(manifest_scanner.scan_component_manifests)
        patch.setattr(manifest_scanner, "scan_component_manifests", scan)
        yield Screen
