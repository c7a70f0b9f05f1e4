"""Changes to a source's working tree: releases and backports."""
