"""An SVG divided into regions."""
