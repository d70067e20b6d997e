// OZONE's collision boxes. A box is a row of its low corner and its high corner.
#include "boxes/carve.hpp"
#include "boxes/overlaps.hpp"
#include "boxes/spaces.hpp"
#include "python/bindings.hpp"

namespace bspforge::python {
namespace {

using BoxArray = Array<double, 6>;

std::vector<boxes::Box> boxes_of(const BoxArray& rows) {
  std::vector<boxes::Box> found;
  for (size_t i = 0; i < rows.shape(0); ++i) {
    found.push_back({{rows(i, 0), rows(i, 1), rows(i, 2)}, {rows(i, 3), rows(i, 4), rows(i, 5)}});
    if (!trace::is_finite(found.back().low) || !trace::is_finite(found.back().high)) {
      throw std::invalid_argument("a box is not finite");
    }
  }
  return found;
}

// A copy as a numpy array, with a row of T for each record.
template <typename T, typename Record>
auto to_numpy(const std::vector<Record>& records) {
  static const Record kPlaceholder{};  // an empty vector's data may be null
  const void* data = records.empty() ? &kPlaceholder : records.data();
  const size_t shape[] = {records.size(), sizeof(Record) / sizeof(T)};
  return nb::ndarray<nb::numpy, const T>(data, 2, shape).cast(nb::rv_policy::copy);
}

}  // namespace

void bind_boxes(nb::module_& m) {
  nb::exception<boxes::TooComplex>(m, "TooComplexError");
  m.def(
      "carve_boxes",
      [](BoxArray brushes, Array<int8_t> operations, Array<bool> drawn, int budget) {
        const size_t count = brushes.shape(0);
        if (operations.size() != count || drawn.size() != count) {
          throw std::invalid_argument("the arrays differ in length");
        }
        const boxes::Carved carved = boxes::carve(boxes_of(brushes), {operations.data(), count},
                                                  {drawn.data(), count}, budget);
        return std::tuple(to_numpy<double>(carved.boxes), to_numpy<int32_t>(carved.owners),
                          to_numpy<int32_t>(carved.effects));
      },
      "brushes"_a, "operations"_a, "drawn"_a, "budget"_a,
      "The boxes left, the brush of each, and what each brush did; see core/boxes/carve.hpp.");
  m.def(
      "spaces_over_boxes",
      [](BoxArray solids, double least, double most) {
        const boxes::Spaces spaces = boxes::spaces_over(boxes_of(solids), least, most);
        return std::tuple(to_numpy<double>(spaces.boxes), to_numpy<int32_t>(spaces.ends));
      },
      "solids"_a, "least"_a, "most"_a,
      "The free boxes that stand on solids, and the solids under and over each, or -1.");
  m.def(
      "overlapping_boxes",
      [](BoxArray first, BoxArray second, size_t most) {
        return to_numpy<int32_t>(boxes::overlapping_pairs(boxes_of(first), boxes_of(second), most));
      },
      "first"_a, "second"_a, "most"_a,
      "Pairs of indices of boxes that overlap, with at most `most` for each box of `first`.");
}

}  // namespace bspforge::python
