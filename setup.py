"""Installs the three top-level source folders as one package; the rest is in pyproject.toml."""

from setuptools import find_packages, setup

FOLDERS = {"reasoner": "reasoner", "reasoner.perception": "perception", "reasoner.adapters": "adapters"}

setup(
    package_dir=FOLDERS,
    packages=[
        *FOLDERS,
        *(f"{package}.{inner}" for package, folder in FOLDERS.items() for inner in find_packages(folder)),
    ],
    package_data={"": ["py.typed", "*.pyi", "*.txt", "*.npz", "weights/*", "*.html", "*.css", "*.js"]},
)
