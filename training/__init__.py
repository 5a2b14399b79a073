"""Training the network that reads terminals. docs/screens.md says how to run it."""
