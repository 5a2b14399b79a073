"""The one input and output layer: decoding text, reading tables, writing atomically."""
