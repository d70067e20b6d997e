// bspforge._core: arrays in, arrays out. src/bspforge/_core.pyi describes it to Python.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

#include "boxes/bind.hpp"
#include "job.hpp"
#include "nodes/guards.hpp"
#include "nodes/things.hpp"
#include "reject/matrix.hpp"
#include "relief/bind.hpp"
#include "search/refiner.hpp"
#include "survey/bind.hpp"
#include "survey/gaps.hpp"
#include "text/bind.hpp"
#include "trace/bind.hpp"
#include "views/bind.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge {
namespace {

template <typename T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// A column of a lump, whose numbers are as wide as its format has them.
class Numbers {
 public:
  using Array = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  explicit Numbers(const Array& array) : array_(array) {}

  size_t size() const { return array_.size(); }
  bool is_wide() const { return array_.dtype() == nb::dtype<int32_t>(); }

  // Python has checked the map and named any fault; this only keeps a caller's bug out of memory.
  int32_t operator[](size_t index) const {
    if (index >= size()) throw std::out_of_range("index out of range");
    if (array_.dtype() == nb::dtype<uint16_t>()) return as<uint16_t>(index);
    if (array_.dtype() == nb::dtype<int16_t>()) return as<int16_t>(index);
    return is_wide() ? as<int32_t>(index) : as<uint8_t>(index);
  }

 private:
  template <typename T>
  int32_t as(size_t index) const {
    return static_cast<const T*>(array_.data())[index];
  }

  const Array& array_;
};

Point rounded_point(int32_t x, int32_t y) {
  constexpr int kLost = 16 - kFractionBits;
  const auto round = [](int32_t v) { return (v >> kLost) + (v >> (kLost - 1) & 1); };
  return {round(x), round(y)};
}

Point point_at(const Numbers& xs, const Numbers& ys, size_t i) {
  return xs.is_wide() ? rounded_point(xs[i], ys[i]) : Point{xs[i], ys[i]} * kUnit;
}

// What Python asks of a linedef; the same as in src/bspforge/_edit/draft.py.
enum Trait {
  kSeeThrough = 1,
  kNoFrontSeg = 2,
  kNoBackSeg = 4,
  kNoCollision = 8,
  kPrecious = 16,
  kUnreachable = 32,
  kMoves = 64
};

void apply_traits(Linedef& linedef, int traits) {
  linedef.blocks_sight = linedef.sides() != kBothSides || !(traits & kSeeThrough);
  // Boom and its heirs make up a missing front side.
  linedef.may_pass_sight = traits & kSeeThrough || linedef.sides() == kBack;
  linedef.moves = traits & kMoves;
  linedef.collides = !(traits & kNoCollision);
  linedef.precious = traits & kPrecious;
  linedef.drawn = (traits & kNoFrontSeg ? 0 : kFront) | (traits & kNoBackSeg ? 0 : kBack);
  // A hidden border still decides which sector a thing stands in.
  if (traits & kUnreachable || !linedef.is_border()) linedef.shaping = linedef.drawn;
  if (linedef.sides() & linedef.drawn) return;
  linedef.blocks_sight = false;  // the engine finds what blocks sight through segs
  if (!(linedef.sides() & linedef.shaping)) linedef.sector = {kNone, kNone};
}

using Outline = std::vector<std::pair<int32_t, int32_t>>;

Map make_map(Numbers::Array x, Numbers::Array y, Numbers::Array start, Numbers::Array end,
             Numbers::Array front, Numbers::Array back, Numbers::Array traits,
             Numbers::Array sector, Column<uint8_t> mixable,
             const std::vector<Outline>& polyobjects, Numbers::Array thing_x,
             Numbers::Array thing_y) {
  const Numbers xs(x), ys(y), sectors(sector);
  const auto point = [&](int32_t vertex) { return point_at(xs, ys, vertex); };
  const auto sector_of = [&](int32_t sidedef) {
    if (sidedef == (sectors.is_wide() ? kNone : 0xFFFF)) return kNone;
    if (size_t(sectors[sidedef]) >= mixable.size()) throw std::out_of_range("no such sector");
    return sectors[sidedef];
  };
  Map map{{},
          int32_t(x.size()),
          int32_t(mixable.size()),
          std::vector<bool>(mixable.data(), mixable.data() + mixable.size())};
  map.linedefs.reserve(start.size());
  for (size_t i = 0; i < start.size(); ++i) {
    const int32_t a = Numbers(start)[i], b = Numbers(end)[i];
    const Line line{point(a), point(b) - point(a)};
    map.linedefs.push_back(
        {line, {a, b}, {sector_of(Numbers(front)[i]), sector_of(Numbers(back)[i])}, false});
    apply_traits(map.linedefs.back(), Numbers(traits)[i]);
    if (!is_on_grain(line.from, kUnit) || !is_on_grain(line.delta, kUnit)) map.grain = 1;
  }
  for (size_t i = 0; i < thing_x.size(); ++i) {
    map.things.push_back(point_at(Numbers(thing_x), Numbers(thing_y), i));
  }
  std::vector<std::vector<Point>> resting;
  for (const Outline& outline : polyobjects) {
    resting.emplace_back();
    for (const auto& [px, py] : outline) resting.back().push_back(rounded_point(px, py));
  }
  bridge_gaps(map);
  add_guards(map, resting);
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

std::optional<nb::bytes> one_way_pairs(Column<uint8_t> bits, size_t size) {
  if (8 * bits.size() < size * size) throw std::out_of_range("too few bits");
  const std::span bytes(bits.data(), bits.size());
  Matrix either_way = Matrix::unpack(bytes, size);
  if (!either_way.mirror()) return std::nullopt;
  Matrix pairs = Matrix::unpack(bytes, size);
  pairs.subtract_from(either_way);
  pairs.mirror();
  return to_bytes(pairs.packed());
}

}  // namespace
}  // namespace bspforge

NB_MODULE(_core, m) {
  using namespace bspforge;

  survey::bind(m);
  text::bind(m);
  views::bind(m);
  relief::bind(m);
  trace::bind(m);
  boxes::bind(m);
  nb::exception<Unbuildable>(m, "UnbuildableError");
  m.def("has_avx2", &has_avx2);
  m.def("one_way_pairs", &one_way_pairs, "bits"_a, "size"_a);

  nb::class_<Map>(m, "Map");
  m.def("make_map", &make_map, nb::kw_only(), "x"_a, "y"_a, "start"_a, "end"_a, "front"_a, "back"_a,
        "traits"_a, "sector"_a, "mixable"_a, "polyobjects"_a, "thing_x"_a, "thing_y"_a);

  nb::class_<Taste>(m, "Taste")
      .def(nb::init<size_t, float, float, float, float, float, int>(), "candidates"_a, "balance"_a,
           "level"_a, "peel"_a, "along"_a, "detour"_a, "deep"_a);
  nb::class_<Prices>(m, "Prices")
      .def(nb::init<int64_t, int64_t, int64_t, int64_t, int64_t>(), "split"_a, "subsector"_a,
           "rough"_a, "crumb"_a, "visit"_a);
  nb::class_<Strategy>(m, "Strategy")
      .def(nb::init<Taste, Prices, size_t, size_t, size_t>(), "taste"_a, "prices"_a,
           "pilot_edges"_a, "pilot_width"_a, "pilot_pairs"_a);

  using List = std::vector<int32_t>;
  nb::class_<Shifts>(m, "Shifts").def(nb::init<List, List>(), "west"_a, "south"_a);
  nb::class_<BlockmapRecipe>(m, "BlockmapRecipe")
      .def(nb::init<Shifts, bool, bool, bool, bool, Shifts, int64_t>(), "shifts"_a, "zero_first"_a,
           "zero_last"_a, "share_equal"_a, "share_subsets"_a, "squeeze"_a, "reach"_a);

  using Pairs = std::vector<std::pair<int32_t, int32_t>>;
  nb::class_<SightRules>(m, "SightRules")
      .def(nb::init<List, Pairs, List, int32_t>(), "closed"_a, "sequences"_a, "doors"_a,
           "most_doors"_a);

  nb::class_<Finish>(m, "Finish")
      .def(nb::init<bool, bool, bool>(), "fractional"_a, "closed"_a, "own_angles"_a);
  nb::class_<Recipe>(m, "Recipe")
      .def(nb::init<std::vector<Strategy>, Finish, std::optional<BlockmapRecipe>,
                    std::optional<SightRules>, std::optional<int32_t>>(),
           "strategies"_a, "finish"_a, "blockmap"_a.none(), "reject"_a.none(), "distance"_a.none());

  nb::class_<Built>(m, "Built")
      .def_prop_ro("vertices", [](const Built& b) { return to_bytes(b.tree.vertices); })
      .def_prop_ro("segs", [](const Built& b) { return to_bytes(b.tree.segs); })
      .def_prop_ro("subsectors", [](const Built& b) { return to_bytes(b.tree.subsectors); })
      .def_prop_ro("nodes", [](const Built& b) { return to_bytes(b.tree.nodes); })
      .def_prop_ro("cut_guards", [](const Built& b) { return to_bytes(b.tree.cut_guards); })
      .def_prop_ro("undecided_things", [](const Built& b) { return to_bytes(b.tree.undecided); })
      .def_prop_ro("blockmap", [](const Built& b) { return to_bytes(b.blockmap); })
      .def_prop_ro("reject", [](const Built& b) { return to_bytes(b.reject.hidden); })
      .def_prop_ro("barred", [](const Built& b) { return to_bytes(b.reject.barred); })
      .def_prop_ro("far_apart", [](const Built& b) { return to_bytes(b.far_apart); })
      .def_prop_ro("faults", [](const Built& b) { return to_bytes(b.faults.listed); })
      .def_prop_ro("added_vertex_count", [](const Built& b) { return b.tree.vertices.size(); })
      .def_prop_ro("seg_count", [](const Built& b) { return b.tree.segs.size(); })
      .def_prop_ro("subsector_count", [](const Built& b) { return b.tree.subsectors.size(); })
      .def_ro("nodes_seconds", &Built::nodes_seconds)
      .def_ro("blockmap_seconds", &Built::blockmap_seconds)
      .def_ro("reject_seconds", &Built::reject_seconds);

  m.def(
      "pin_things",
      [](const Map& map, const Built& built, bool closed, nb::bytes things) {
        Built pinned;
        pinned.tree = built.tree;
        pin_things(map, closed, rows_of<Tree::Thing>(things), pinned.tree);
        return pinned;
      },
      "map"_a, "built"_a, "closed"_a, "things"_a);

  nb::class_<Job>(m, "Job")
      .def("wait", &Job::wait, "seconds"_a, Unlocked())
      .def("progress", &Job::progress)
      .def("result", &Job::result, nb::rv_policy::reference_internal, Unlocked());

  nb::class_<Breadth>(m, "Breadth")
      .def(nb::init<size_t, size_t, size_t>(), "width"_a, "pairs"_a, "greedy_pairs"_a);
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
          [](Pool& pool, const Refiner& refiner, const Finish& finish) {
            return Job::start(pool, refiner.map(), {{}, finish, {}, {}, {}, refiner.plan()}, false);
          },
          "refiner"_a, "finish"_a)
      .def("close", &Pool::close, Unlocked());
}
