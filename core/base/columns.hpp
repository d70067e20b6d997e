// Passes over one field of a lump's records, which in Python would make an object of each value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bspforge {

// So many bytes move from one offset in a record to another.
struct FieldMove {
  size_t from, to, size;
};

// Copies fields from records of `step` bytes to as many of `new_step` bytes, which `out` holds.
// Throws std::out_of_range if a field lies outside its record.
void move_fields(std::span<const uint8_t> records, size_t step, std::span<const FieldMove> moves,
                 std::span<uint8_t> out, size_t new_step);

// The values that occur, ascending.
std::vector<int64_t> distinct_values(std::vector<int64_t> values);

}  // namespace bspforge
