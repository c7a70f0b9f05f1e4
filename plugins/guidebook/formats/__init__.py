"""One folder for each format that Guidebook reads. `catalog/formats.py` lists them."""
