"""One small reader for each format. All yield the plain values of `model`."""
