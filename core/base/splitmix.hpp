#pragma once

#include <cstdint>

namespace bspforge {

// SplitMix64 (Steele, Lea and Flood, 2014). It serves as a hash and, applied to a counter, as a
// source of random numbers that are the same on every machine.
inline uint64_t splitmix64(uint64_t value) {
  uint64_t z = (value + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

}  // namespace bspforge
