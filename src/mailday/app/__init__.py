"""What a surface may call. `Mailday` is its public face."""
