"""Spanish, French, Italian, Portuguese and German, which share their rules for written forms."""
