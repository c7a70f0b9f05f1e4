"""The tutorial's commands, as a reader runs them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.sites import ROOT, Site


def portable(output):
    """The output without its commit ids and absolute paths, which differ in each run."""
    return re.sub(r"\b[0-9a-f]{10}\b|/\S+/website", "", output)


def test_the_tutorial_works_as_it_is_written(tmp_path):
    site, said = Site(tmp_path / "website"), ""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, code in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text()):
        if language == "yaml":
            site.configure(**yaml.safe_load(code))
        elif language == "text":
            assert portable(code) in portable(said)
        else:
            said += subprocess.check_output(["bash", "-ec", code], cwd=tmp_path, env=environment, text=True)
    assert "/fish/ moved to /stocking/" in said and "install.zh.md:1: warning translation-stale" in said
    assert "/fish/ /stocking/ 301" in site.file("/_redirects").read_text()
    assert site.hrefs("/stocking/", ".gb-menu--version a") == ["/stocking/", "/v1.0/fish/"]
    assert site.page("/zh/install/").css(".gb-notice--stale") and (site.path / "netlify.toml").exists()
