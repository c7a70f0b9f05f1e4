"""One folder for each format, listed in `known`. Each gives the plain values of `model`."""
