"""Where one page finds another."""

# `play` tries this port first, so that a report, which is a static file, can link to the game.
PLAY_PORT = 8666
