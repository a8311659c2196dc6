"""Writing voices as SavedModels and as LiteRT models."""
