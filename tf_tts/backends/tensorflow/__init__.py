"""Runs stored weights with TensorFlow. Its graphs are also what the exports are made from."""
