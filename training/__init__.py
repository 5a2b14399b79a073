"""Training the network that reads terminals. See docs/hacking/picture-reader.md."""
