#include "boxes/bind.hpp"

#include <nanobind/ndarray.h>

#include <cstring>

#include "boxes/carve.hpp"
#include "boxes/index.hpp"
#include "boxes/spaces.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::boxes {
namespace {

constexpr size_t kMostPairs = 20'000'000;

template <typename T, auto... kRow>
using Rows = nb::ndarray<const T, nb::shape<-1, kRow...>, nb::c_contig, nb::device::cpu>;

std::vector<Box> boxes_of(const Rows<double, 6>& rows) {
  std::vector<Box> boxes(rows.shape(0));
  for (size_t i = 0; i < boxes.size(); ++i) {
    std::memcpy(&boxes[i], &rows(i, 0), sizeof(Box));
    if (!trace::is_finite(boxes[i].low) || !trace::is_finite(boxes[i].high)) {
      throw std::invalid_argument("a box is not finite");
    }
  }
  return boxes;
}

// A copy, with a row of T for each record.
template <typename T, typename Record>
nb::object table(const std::vector<Record>& records) {
  static const Record kNone{};
  const void* data = records.empty() ? &kNone : records.data();
  const size_t shape[] = {records.size(), sizeof(Record) / sizeof(T)};
  return nb::ndarray<nb::numpy, const T>(data, 2, shape).cast(nb::rv_policy::copy);
}

nb::tuple carve_boxes(Rows<double, 6> brushes, Rows<int8_t> operations, Rows<bool> drawn,
                      int budget) {
  const size_t count = brushes.shape(0);
  if (operations.size() != count || drawn.size() != count) {
    throw std::invalid_argument("the arrays differ in length");
  }
  const Carved carved =
      carve(boxes_of(brushes), {operations.data(), count}, {drawn.data(), count}, budget);
  return nb::make_tuple(table<double>(carved.boxes), table<int32_t>(carved.owners),
                        table<int32_t>(carved.work));
}

nb::tuple spaces_over_boxes(Rows<double, 6> solids, double least, double most) {
  const Spaces spaces = spaces_over(boxes_of(solids), least, most);
  return nb::make_tuple(table<double>(spaces.boxes), table<int32_t>(spaces.ends));
}

nb::object overlapping_boxes(Rows<double, 6> first, Rows<double, 6> second, size_t most) {
  const std::vector<Box> queries = boxes_of(first), boxes = boxes_of(second);
  Patience patience;
  const Index index(boxes, patience);
  std::vector<std::array<int32_t, 2>> pairs;
  for (size_t i = 0; i < queries.size(); ++i) {
    std::vector<int32_t> found = index.overlapping(queries[i], most);
    std::sort(found.begin(), found.end());
    for (const int32_t other : found) pairs.push_back({static_cast<int32_t>(i), other});
    if (pairs.size() > kMostPairs) Patience::give_up();
  }
  return table<int32_t>(pairs);
}

}  // namespace

void bind(nb::module_& m) {
  nb::exception<Tangled>(m, "TangledError");
  m.def("carve_boxes", &carve_boxes, "brushes"_a, "operations"_a, "drawn"_a, "budget"_a);
  m.def("spaces_over_boxes", &spaces_over_boxes, "solids"_a, "least"_a, "most"_a);
  m.def("overlapping_boxes", &overlapping_boxes, "first"_a, "second"_a, "most"_a);
}

}  // namespace bspforge::boxes
