"""Plan `guidebook add` and `guidebook adopt`, which replace hand-made copies with a source's guides."""
