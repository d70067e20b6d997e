// Questions about a map's geometry and its stored lumps.
#include "base/rows.hpp"
#include "base/task.hpp"
#include "nodes/leaks.hpp"
#include "python/bindings.hpp"
#include "reject/reject.hpp"
#include "survey/locator.hpp"
#include "survey/squares.hpp"

namespace bspforge::python {
namespace {

using BytesTask = Task<std::vector<std::byte>>;

// Starts work that returns a vector of rows.
template <typename Work>
std::shared_ptr<BytesTask> start_rows(Pool& pool, Work work) {
  return BytesTask::start(pool, false, [work = std::move(work)](const Context& context) {
    const auto rows = work(context);
    const auto bytes = std::as_bytes(std::span(rows));
    return std::vector(bytes.begin(), bytes.end());
  });
}

}  // namespace

void bind_checks(nb::module_& m) {
  bind_waitable<BytesTask>(m, "BytesTask", "Work whose result is packed rows.")
      .def("result", [](const BytesTask& task) { return to_bytes(task.result()); });
  m.def(
      "list_faults",
      [](Pool& pool, const Map& map, int64_t most) {
        return start_rows(
            pool, [=](const Context& c) { return Survey(map, c.pool, most).faults.listed; });
      },
      "pool"_a, "map"_a, "most"_a,
      "Rows as in JobResult.faults, with at most `most` of each kind.");
  m.def(
      "certain_sight",
      [](Pool& pool, const Map& map, size_t most_work) {
        return start_rows(pool, [=](const Context& c) {
          CertainSight sight = certain_sight(map, Survey(map, c.pool), most_work, c);
          sight.visible.push_back(sight.complete);
          return std::move(sight.visible);
        });
      },
      "pool"_a, "map"_a, "most_work"_a,
      "A table of the sectors that certainly see each other, then a byte: 1 if it is complete.");
  m.def(
      "certain_sectors",
      [](Pool& pool, const Map& map, nb::bytes squares) {
        return start_rows(pool, [map, rows = rows_of<Square>(squares)](const Context& c) {
          return certain_sectors(map, rows, c.pool);
        });
      },
      "pool"_a, "map"_a, "squares"_a,
      "For each row of x, y and radius, the sector that certainly holds that square, or -1.");
  m.def(
      "find_leaks",
      [](Pool& pool, const Map& map, nb::bytes segs, nb::bytes subsectors, nb::bytes nodes) {
        return start_rows(pool, [map, tree = tree_of(segs, subsectors, nodes)](const Context& c) {
          return find_leaks(map, tree, c.pool);
        });
      },
      "pool"_a, "map"_a, "segs"_a, "subsectors"_a, "nodes"_a,
      "Rows of a subsector, the sector that its floor leaks into or -1, and x and y there.");
  m.def(
      "lines_through",
      [](Pool& pool, const Map& map, nb::bytes squares, nb::bytes wanted) {
        return start_rows(
            pool, [map, rows = rows_of<Square>(squares), lines = rows_of<uint8_t>(wanted)](
                      const Context& c) { return lines_through(map, rows, lines, c.pool); });
      },
      "pool"_a, "map"_a, "squares"_a, "wanted"_a,
      "For each row of x, y and radius, a wanted linedef that crosses that square, or -1.");
  m.def(
      "linedefs_on_mixed_faces",
      [](Pool& pool, const Map& map) {
        return linedefs_on_mixed_faces(map, Survey(map, pool).faces);
      },
      "pool"_a, "map"_a, WithoutGil(),
      "The linedefs beside a face whose sidedefs disagree, as around a self-referencing sector.");
  m.def(
      "sectors_at",
      [](const Map& map, const std::vector<std::pair<int16_t, int16_t>>& points) {
        const Locator locator(map);
        std::vector<int32_t> sectors;
        for (const auto& [x, y] : points) sectors.push_back(locator.sector_at(Point{x, y} * kUnit));
        return sectors;
      },
      "map"_a, "points"_a, WithoutGil(),
      "Each point's sector according to the linedefs around it, or -1 in the void.");
  m.def(
      "one_way_pairs",
      [](Array<uint8_t> bits, size_t size) -> std::optional<nb::bytes> {
        const auto pairs = one_way_pairs({bits.data(), bits.size()}, size);
        return pairs ? std::optional(to_bytes(*pairs)) : std::nullopt;
      },
      "bits"_a, "size"_a,
      nb::sig("def one_way_pairs(bits: bytes | memoryview, size: int) -> bytes | None"),
      "A table like REJECT of where (a, b) differs from (b, a), or None if it is symmetric.");
}

}  // namespace bspforge::python
