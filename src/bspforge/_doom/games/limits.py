"""How much the binary formats hold."""

VANILLA_RECORDS = 32_768  # the engine reads every index as a signed 16-bit number
UNSIGNED_RECORDS = 65_535  # ports read it as unsigned, with the highest for "none"
VANILLA_BLOCKMAP_BYTES = 2 * VANILLA_RECORDS  # in which every list must start
