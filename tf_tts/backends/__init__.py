"""Each backend runs a model's steps for the runtime, and decides nothing about speech."""
