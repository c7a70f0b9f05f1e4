"""The packages, which pyproject.toml cannot find by itself because `templates/` lives outside `plugins/`."""

from setuptools import find_packages, setup

setup(packages=[*find_packages("plugins"), "guidebook_templates"])
