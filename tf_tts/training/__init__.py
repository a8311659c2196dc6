"""The one Trainer, and a Task for each kind of model."""
