"""The web app: a JSON API over the library, and pages that use it."""
