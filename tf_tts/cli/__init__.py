"""What the commands share: flags, help and error reporting."""
