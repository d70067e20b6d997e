// Passes over a lump's columns.
#include "base/columns.hpp"

#include "python/bindings.hpp"

namespace bspforge::python {
namespace {

// Calls visit with a span of the column's own type.
template <typename Visit>
auto with_values(const AnyColumn& column, Visit visit) {
  const auto as = [&]<typename T>(T) {
    return visit(std::span(static_cast<const T*>(column.data()), column.size()));
  };
  if (column.dtype() == nb::dtype<uint16_t>()) return as(uint16_t{});
  if (column.dtype() == nb::dtype<int16_t>()) return as(int16_t{});
  if (column.dtype() == nb::dtype<int32_t>()) return as(int32_t{});
  if (column.dtype() == nb::dtype<uint32_t>()) return as(uint32_t{});
  if (column.dtype() == nb::dtype<uint8_t>()) return as(uint8_t{});
  throw nb::type_error("a column holds integers of up to 32 bits");
}

std::vector<int64_t> wide_values(const AnyColumn& column) {
  return with_values(column, [](auto all) { return std::vector<int64_t>(all.begin(), all.end()); });
}

}  // namespace

void bind_columns(nb::module_& m) {
  m.def(
      "move_fields",
      [](Array<uint8_t> records, size_t step, const std::vector<std::array<size_t, 3>>& fields,
         size_t new_step) {
        std::vector<FieldMove> moves;
        for (const auto& [from, to, size] : fields) moves.push_back({from, to, size});
        std::vector<uint8_t> out(step ? records.size() / step * new_step : 0);
        move_fields({records.data(), records.size()}, step, moves, out, new_step);
        return to_bytes(out);
      },
      "records"_a, "step"_a, "fields"_a, "new_step"_a,
      nb::sig("def move_fields(records: bytes | bytearray | memoryview, step: int, "
              "fields: collections.abc.Sequence[tuple[int, int, int]], new_step: int) -> bytes"),
      "The records in another layout. Each field is its old offset, its new offset and its size.");
  m.def(
      "distinct_values", [](AnyColumn column) { return distinct_values(wide_values(column)); },
      "column"_a, nb::sig("def distinct_values(column: array.array[int]) -> list[int]"),
      "In ascending order.");
  m.def(
      "value_range",
      [](AnyColumn column, std::optional<int64_t> ignored) {
        return with_values(column, [&](auto values) {
          std::pair<int64_t, int64_t> range{0, -1};
          for (int64_t value : values) {
            const bool counts = value != ignored;
            range = {std::min(range.first, counts ? value : 0),
                     std::max(range.second, counts ? value : -1)};
          }
          return range;
        });
      },
      "column"_a, "ignored"_a.none() = nb::none(),
      nb::sig("def value_range(column: array.array[int], ignored: int | None = None) -> tuple[int, "
              "int]"),
      "The lowest value, but at most 0, and the highest, but at least -1.");
  m.def(
      "count_repeated_sides",
      [](AnyColumn linedefs, AnyColumn backs, std::optional<int64_t> miniseg) {
        std::vector<int64_t> sides = wide_values(linedefs);
        const std::vector<int64_t> back = wide_values(backs);
        size_t count = 0;
        for (size_t i = 0; i < sides.size(); ++i) {
          if (sides[i] != miniseg) sides[count++] = sides[i] << 16 | (back.at(i) & 0xFFFF);
        }
        sides.resize(count);
        return count - distinct_values(std::move(sides)).size();
      },
      "linedefs"_a, "backs"_a, "miniseg"_a.none(),
      nb::sig("def count_repeated_sides(linedefs: array.array[int], backs: array.array[int], "
              "miniseg: int | None) -> int"),
      "How many segs lie along a side that an earlier one does.");
  m.def(
      "odd_sided_linedefs",
      [](AnyColumn fronts, AnyColumn backs, AnyColumn two_sided, int64_t absent) {
        const auto front = wide_values(fronts), back = wide_values(backs),
                   flag = wide_values(two_sided);
        std::vector<size_t> odd;
        for (size_t i = 0; i < front.size(); ++i) {
          if (int{front[i] == absent} | (front[i] == back.at(i)) |
              ((back[i] != absent) != bool(flag.at(i))))
            odd.push_back(i);
        }
        return odd;
      },
      "fronts"_a, "backs"_a, "two_sided"_a, "absent"_a,
      nb::sig("def odd_sided_linedefs(fronts: array.array[int], backs: array.array[int], "
              "two_sided: bytes, absent: int) -> list[int]"),
      "Those without a front, with one sidedef twice, or whose two-sided flag is wrong.");
}

}  // namespace bspforge::python
