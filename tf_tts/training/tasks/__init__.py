"""One Task for each kind of model. The catalog says which."""
