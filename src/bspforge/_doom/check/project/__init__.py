"""What a map is played with: the game, and the project's art and things."""
