#include "survey/bind.hpp"

#include <nanobind/stl/shared_ptr.h>

#include "base/rows.hpp"
#include "base/task.hpp"
#include "nodes/leaks.hpp"
#include "reject/reject.hpp"
#include "survey/squares.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::survey {
namespace {

using Answer = Task<std::vector<std::byte>>;

// Starts work that returns a vector of rows.
template <typename Work>
std::shared_ptr<Answer> ask(Pool& pool, Work work) {
  return Answer::start(pool, false, [work = std::move(work)](const Context& context) {
    const auto rows = work(context);
    const auto bytes = std::as_bytes(std::span(rows));
    return std::vector(bytes.begin(), bytes.end());
  });
}

}  // namespace

void bind(nb::module_& m) {
  nb::class_<Answer>(m, "Answer")
      .def("wait", &Answer::wait, "seconds"_a, nb::call_guard<nb::gil_scoped_release>())
      .def("result", [](const Answer& answer) {
        return nb::bytes(answer.result().data(), answer.result().size());
      });
  m.def(
      "list_faults",
      [](Pool& pool, const Map& map, int64_t most) {
        return ask(pool, [=](const Context& c) { return Survey(map, c.pool, most).faults.listed; });
      },
      "pool"_a, "map"_a, "most"_a);
  m.def(
      "certain_sight",
      [](Pool& pool, const Map& map, size_t most_work) {
        return ask(pool, [=](const Context& c) {
          CertainSight sight = certain_sight(map, Survey(map, c.pool), most_work, c);
          sight.visible.push_back(sight.whole);
          return std::move(sight.visible);
        });
      },
      "pool"_a, "map"_a, "most_work"_a);
  m.def(
      "certain_sectors",
      [](Pool& pool, const Map& map, nb::bytes squares) {
        return ask(pool, [map, rows = rows_of<Square>(squares)](const Context& c) {
          return certain_sectors(map, rows, c.pool);
        });
      },
      "pool"_a, "map"_a, "squares"_a);
  m.def(
      "find_leaks",
      [](Pool& pool, const Map& map, nb::bytes segs, nb::bytes subsectors, nb::bytes nodes) {
        return ask(pool, [map, tree = tree_of(segs, subsectors, nodes)](const Context& c) {
          return find_leaks(map, tree, c.pool);
        });
      },
      "pool"_a, "map"_a, "segs"_a, "subsectors"_a, "nodes"_a);
  m.def(
      "lines_through",
      [](Pool& pool, const Map& map, nb::bytes squares, nb::bytes wanted) {
        return ask(pool, [map, rows = rows_of<Square>(squares), lines = rows_of<uint8_t>(wanted)](
                             const Context& c) { return lines_through(map, rows, lines, c.pool); });
      },
      "pool"_a, "map"_a, "squares"_a, "wanted"_a);
}

}  // namespace bspforge::survey
