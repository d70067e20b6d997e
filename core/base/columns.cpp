#include "base/columns.hpp"

#include <cstring>
#include <stdexcept>

#include "base/radix_sort.hpp"

namespace bspforge {

void move_fields(std::span<const uint8_t> records, size_t step, std::span<const FieldMove> moves,
                 std::span<uint8_t> out, size_t new_step) {
  const size_t count = step ? records.size() / step : 0;
  for (const FieldMove& move : moves) {
    if (move.from + move.size > step || move.to + move.size > new_step ||
        count * new_step > out.size())
      throw std::out_of_range("a field lies outside its record");
    // With a constant size, memcpy is one instruction.
    const auto copy = [&, from = records.data(), to = out.data()](auto size) {
      for (size_t i = 0; i < count; ++i)
        std::memcpy(to + i * new_step + move.to, from + i * step + move.from, size);
    };
    if (move.size == 2) {
      copy(std::integral_constant<size_t, 2>());
    } else if (move.size == 4) {
      copy(std::integral_constant<size_t, 4>());
    } else if (move.size == 8) {
      copy(std::integral_constant<size_t, 8>());
    } else {
      copy(move.size);
    }
  }
}

std::vector<int64_t> distinct_values(std::vector<int64_t> values) {
  values.erase(std::unique(values.begin(), values.end()), values.end());  // most of a column is 0
  radix_sort(values, [](int64_t value) { return value; });
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace bspforge
