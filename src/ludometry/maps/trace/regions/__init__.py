"""The first step of tracing: a picture divided into regions."""
