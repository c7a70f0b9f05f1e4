"""Real repositories, real builds and loopback servers for the tests."""
