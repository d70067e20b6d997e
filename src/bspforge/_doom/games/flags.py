"""What linedef flags do in any of the games and ports that share Doom's format."""

MIDDLE_IS_SOLID = 0x400  # Eternity's

# Two-sided, unpegged, secret, sound and automap: every other flag stops something in some game.
HARMLESS_FLAGS = 0x01FC
