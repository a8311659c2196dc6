"""Finding a model by its name or path. Every model is a pack: a card, its graphs or weights, and a notice."""
