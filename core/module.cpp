// bspforge._core: arrays in, arrays out. src/bspforge/_core.pyi describes it to Python.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

#include "job.hpp"
#include "reject/matrix.hpp"
#include "search/refiner.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge {
namespace {

template <typename T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// Python has checked the map and named any fault; this only keeps a caller's bug out of memory.
template <typename T>
int32_t at(const Column<T>& column, size_t index) {
  if (index >= column.size()) throw std::out_of_range("index out of range");
  return column.data()[index];
}

// What Python asks of a linedef; the same as in src/bspforge/_edit/draft.py.
enum Trait {
  kSeeThrough = 1,
  kNoFrontSeg = 2,
  kNoBackSeg = 4,
  kNoCollision = 8,
  kPrecious = 16,
  kUnreachable = 32
};

void apply_traits(Linedef& linedef, int traits) {
  linedef.blocks_sight = linedef.sides() != kBothSides || !(traits & kSeeThrough);
  linedef.collides = !(traits & kNoCollision);
  linedef.precious = traits & kPrecious;
  linedef.drawn = (traits & kNoFrontSeg ? 0 : kFront) | (traits & kNoBackSeg ? 0 : kBack);
  // A hidden border still decides which sector a thing stands in.
  if (traits & kUnreachable || !linedef.is_border()) linedef.shaping = linedef.drawn;
  if (linedef.sides() & linedef.drawn) return;
  linedef.blocks_sight = false;  // the engine finds what blocks sight through segs
  if (!(linedef.sides() & linedef.shaping)) linedef.sector = {kNone, kNone};
}

Map make_map(Column<int16_t> x, Column<int16_t> y, Column<uint16_t> start, Column<uint16_t> end,
             Column<uint16_t> front, Column<uint16_t> back, Column<uint8_t> traits,
             Column<uint16_t> sector, Column<uint8_t> mixable) {
  const auto point = [&](int32_t vertex) { return Point{at(x, vertex), at(y, vertex)}; };
  const auto sector_of = [&](int32_t sidedef) {
    if (sidedef == 0xFFFF) return kNone;
    at(mixable, at(sector, sidedef));
    return at(sector, sidedef);
  };
  Map map{{},
          int32_t(x.size()),
          int32_t(mixable.size()),
          std::vector<bool>(mixable.data(), mixable.data() + mixable.size())};
  map.linedefs.reserve(start.size());
  for (size_t i = 0; i < start.size(); ++i) {
    const int32_t a = at(start, i), b = at(end, i);
    const std::array sectors{sector_of(at(front, i)), sector_of(at(back, i))};
    map.linedefs.push_back({{point(a), point(b) - point(a)}, {a, b}, sectors, false});
    apply_traits(map.linedefs.back(), at(traits, i));
  }
  return map;
}

// The linedefs beside a face whose sidedefs disagree, as around a self-referencing sector.
std::vector<int32_t> doubtful_linedefs(Pool& pool, const Map& map) {
  const Survey survey(map, pool);
  std::vector<int32_t> found;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    const auto misleads = [&](Side side) {
      return map.sector_of(side) != kNone && survey.faces.mixed[side];
    };
    if (misleads(2 * i) || misleads(2 * i + 1)) found.push_back(i);
  }
  return found;
}

template <typename Row>
nb::bytes to_bytes(const std::vector<Row>& rows) {
  static_assert(std::has_unique_object_representations_v<Row>);
  return nb::bytes(rows.data(), rows.size() * sizeof(Row));
}

bool is_symmetric(Column<uint8_t> bits, size_t size) {
  if (8 * bits.size() < size * size) throw std::out_of_range("too few bits");
  return !Matrix::unpack({bits.data(), bits.size()}, size).mirror();
}

}  // namespace
}  // namespace bspforge

NB_MODULE(_core, m) {
  using namespace bspforge;

  nb::exception<Unbuildable>(m, "UnbuildableError");
  m.def("has_avx2", &has_avx2);
  m.def("is_symmetric", &is_symmetric, "bits"_a, "size"_a, Unlocked());

  nb::class_<Map>(m, "Map");
  m.def("make_map", &make_map, nb::kw_only(), "x"_a, "y"_a, "start"_a, "end"_a, "front"_a, "back"_a,
        "traits"_a, "sector"_a, "mixable"_a);

  nb::class_<Taste>(m, "Taste")
      .def(nb::init<size_t, float, float, float, float, float, int>(), "candidates"_a, "balance"_a,
           "level"_a, "peel"_a, "along"_a, "detour"_a, "deep"_a);
  nb::class_<Prices>(m, "Prices")
      .def(nb::init<int64_t, int64_t, int64_t, int64_t, int64_t>(), "split"_a, "subsector"_a,
           "rough"_a, "crumb"_a, "visit"_a);
  nb::class_<Strategy>(m, "Strategy")
      .def(nb::init<Taste, Prices, size_t, size_t, size_t>(), "taste"_a, "prices"_a,
           "pilot_edges"_a, "pilot_width"_a, "pilot_pairs"_a);

  using Numbers = std::vector<int32_t>;
  nb::class_<Shifts>(m, "Shifts").def(nb::init<Numbers, Numbers>(), "west"_a, "south"_a);
  nb::class_<BlockmapRecipe>(m, "BlockmapRecipe")
      .def(nb::init<Shifts, bool, bool, bool, bool>(), "shifts"_a, "zero_first"_a, "zero_last"_a,
           "share_equal"_a, "share_subsets"_a);

  using Pairs = std::vector<std::pair<int32_t, int32_t>>;
  nb::class_<SightRules>(m, "SightRules")
      .def(nb::init<Numbers, Pairs, Numbers, int32_t>(), "closed"_a, "sequences"_a, "doors"_a,
           "most_doors"_a);

  nb::class_<Recipe>(m, "Recipe")
      .def(nb::init<std::vector<Strategy>, bool, std::optional<BlockmapRecipe>,
                    std::optional<SightRules>, std::optional<int32_t>>(),
           "strategies"_a, "own_angles"_a, "blockmap"_a.none(), "reject"_a.none(),
           "distance"_a.none());

  nb::class_<Built>(m, "Built")
      .def_prop_ro("vertices", [](const Built& b) { return to_bytes(b.tree.vertices); })
      .def_prop_ro("segs", [](const Built& b) { return to_bytes(b.tree.segs); })
      .def_prop_ro("subsectors", [](const Built& b) { return to_bytes(b.tree.subsectors); })
      .def_prop_ro("nodes", [](const Built& b) { return to_bytes(b.tree.nodes); })
      .def_prop_ro("blockmap", [](const Built& b) { return to_bytes(b.blockmap); })
      .def_prop_ro("reject", [](const Built& b) { return to_bytes(b.reject.hidden); })
      .def_prop_ro("barred", [](const Built& b) { return to_bytes(b.reject.barred); })
      .def_prop_ro("far_apart", [](const Built& b) { return to_bytes(b.far_apart); })
      .def_prop_ro("faults", [](const Built& b) { return to_bytes(b.faults.listed); })
      .def_prop_ro("seg_count", [](const Built& b) { return b.tree.segs.size(); })
      .def_prop_ro("subsector_count", [](const Built& b) { return b.tree.subsectors.size(); })
      .def_ro("nodes_seconds", &Built::nodes_seconds)
      .def_ro("blockmap_seconds", &Built::blockmap_seconds)
      .def_ro("reject_seconds", &Built::reject_seconds);

  nb::class_<Job>(m, "Job")
      .def("wait", &Job::wait, "seconds"_a, Unlocked())
      .def("progress", &Job::progress)
      .def("result", &Job::result, nb::rv_policy::reference_internal, Unlocked());

  nb::class_<Breadth>(m, "Breadth")
      .def(nb::init<size_t, size_t, size_t, size_t>(), "width"_a, "finalists"_a, "pairs"_a,
           "greedy_pairs"_a);
  nb::class_<Round>(m, "Round")
      .def(nb::init<Strategy, Breadth, size_t, int64_t, uint64_t, bool>(), "strategy"_a,
           "breadth"_a, "part_edges"_a, "work_per_edge"_a, "seed"_a, "split_free"_a);
  nb::class_<Shape>(m, "Shape")
      .def_ro("splits", &Shape::splits)
      .def_ro("subsectors", &Shape::subsectors)
      .def_ro("visits", &Shape::visits)
      .def_ro("traffic", &Shape::traffic);
  nb::class_<Refiner>(m, "Refiner")
      .def("wait", &Refiner::wait, "seconds"_a, Unlocked())
      .def("halt", &Refiner::halt)
      .def("shape", &Refiner::shape, Unlocked());
  m.def(
      "make_refiner",
      [](const Map& map, const Built& built) { return std::make_shared<Refiner>(map, built.plan); },
      "map"_a, "built"_a);

  nb::class_<Pool>(m, "Pool")
      .def(nb::init<int>(), "threads"_a)
      .def("start", &Job::start, "map"_a, "recipe"_a, "avx2"_a)
      .def("doubtful_linedefs", &doubtful_linedefs, "map"_a, Unlocked())
      .def(
          "refine",
          [](Pool& pool, Refiner& refiner, const Round& round, bool avx2) {
            refiner.start(pool, round, avx2);
          },
          "refiner"_a, "round"_a, "avx2"_a)
      .def(
          "regrow",
          [](Pool& pool, const Refiner& refiner, bool own_angles) {
            return Job::start(pool, refiner.map(), {{}, own_angles, {}, {}, {}, refiner.plan()},
                              false);
          },
          "refiner"_a, "own_angles"_a)
      .def("close", &Pool::close, Unlocked());
}
