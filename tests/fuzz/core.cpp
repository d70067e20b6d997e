// Builds arbitrary maps with every stage, and checks that the tree is well formed.
// After compiling as CMakeLists.txt in this folder says:
//
//   build/fuzz/fuzz-core -max_len=400 -timeout=20 -max_total_time=600
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

#include "job.hpp"
#include "nodes/guards.hpp"
#include "search/refiner.hpp"
#include "survey/gaps.hpp"

using namespace bspforge;

namespace {

constexpr int32_t kSectors = 5;

void require(bool holds) {
  if (!holds) std::abort();
}

// Near a corner of the range or near the origin, so that lines meet, overlap and graze.
Point read_point(FuzzedDataProvider& input, int32_t grid_step, int32_t step) {
  const auto coordinate = [&] {
    const int64_t byte = input.ConsumeIntegral<int8_t>();
    const int64_t nudge = grid_step == 1 ? byte & 3 : 0;
    return int32_t(
        std::clamp<int64_t>((byte >> 2) * step * kUnit + nudge, -32768 * kUnit, 32767 * kUnit));
  };
  return {coordinate(), coordinate()};
}

Map read_map(FuzzedDataProvider& input) {
  Map map{{}, 0, kSectors, std::vector<bool>(kSectors, input.ConsumeBool())};
  map.grid_step = input.PickValueInArray({kUnit, 1});
  const int32_t step = input.PickValueInArray({1, 7, 64, 1100});
  std::vector<std::vector<Point>> polyobjects(input.ConsumeIntegralInRange(0, 2));
  for (std::vector<Point>& points : polyobjects) {
    for (int i = 0; i < 4; ++i) points.push_back(read_point(input, map.grid_step, step));
  }
  Point at;
  while (input.remaining_bytes()) {
    const uint8_t bits = input.ConsumeIntegral<uint8_t>();
    const Point from = bits & 1 ? at : read_point(input, map.grid_step, step);
    at = read_point(input, map.grid_step, step);
    const auto sector = [&] { return input.ConsumeIntegralInRange(kNone, kSectors - 1); };
    Linedef linedef{
        {from, at - from}, {map.vertex_count, map.vertex_count + 1}, {sector(), sector()}, false};
    linedef.blocks_sight = linedef.sides() != kBothSides || bits & 2;
    linedef.precious = (bits & 12) == 12;
    if ((bits & 48) == 48) linedef.drawn = bits >> 6;
    map.linedefs.push_back(linedef);
    map.vertex_count += 2;
    map.things.push_back(from + Point{linedef.line.delta.x / 2, linedef.line.delta.y / 2});
  }
  bridge_gaps(map);
  add_guards(map, polyobjects);
  return map;
}

void check(const Map& map, const Tree& tree, bool closed) {
  require(tree.subsectors.size() == tree.nodes.size() + 1);
  int32_t next = 0;
  for (const auto& [count, first] : tree.subsectors) {
    require(count > 0 && first == next && tree.segs.at(first).linedef != kNone);
    next += count;
  }
  require(next == std::ssize(tree.segs));
  for (int32_t i = 0; i < next; ++i) {
    const Tree::Seg& seg = tree.segs[i];
    require(seg.from >= 0 && seg.from < map.vertex_count + std::ssize(tree.vertices));
    require(seg.linedef == kNone || map.sector_of(2 * seg.linedef + seg.back) != kNone);
    require(!closed || seg.to == kNone || tree.segs.at(seg.to).to == i);
  }
  for (const Tree::Node& node : tree.nodes) require(!is_leaf(node.partition));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Pool pool(1);
  FuzzedDataProvider input(data, size);
  const uint8_t bits = input.ConsumeIntegral<uint8_t>();
  const Map map = read_map(input);
  const bool whole = map.grid_step == kUnit, closed = bits & 1 || !whole;
  const Strategy strategy{
      {16, 0.4f, 0, 2, 0.1f, 1, 8}, {400, 1000, 80, 800, 4}, size_t(bits & 2 ? 20 : 0), 3, 8};
  JobSpec spec{{strategy}, {closed || bits & 4, closed, false}, {}, SightRules{}, 300};
  if (bits & 8) spec.reject->doors = {1};
  if (whole && bits & 16)
    spec.blockmap = {{{0}, {5}}, true, false, true, bool(bits & 32), {{3}, {9}}, 32'768};
  try {
    const std::shared_ptr<Job> job = Job::start(pool, map, spec, false);
    check(map, job->result().tree, closed);
    if (bits < 192) return 0;
    const auto refiner = std::make_shared<Refiner>(map, job->result().plan);
    refiner->start(pool, {strategy, {3, 8, 4}, 50, 20, 1, false}, false);
    refiner->wait(60);
    const auto emitted =
        Job::start(pool, map, {{}, spec.output, {}, {}, {}, refiner->plan()}, false);
    check(map, emitted->result().tree, closed);
  } catch (const Unbuildable&) {
  }
  return 0;
}
