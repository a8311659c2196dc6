"""Speech on its way into files, pipes and books: progress, and resuming."""
