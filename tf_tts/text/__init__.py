"""The one text front end: a Python normaliser, then a tokeniser in TensorFlow ops."""
