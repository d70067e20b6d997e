// The thread pool, and the job that builds one map's nodes, blockmap and reject.
#include "job.hpp"
#include "nodes/stored.hpp"
#include "nodes/things.hpp"
#include "python/bindings.hpp"

namespace bspforge::python {
namespace {

void bind_job_spec(nb::module_& m) {
  nb::class_<PartitionWeights>(m, "PartitionWeights",
                               "How partitions are ranked; see core/nodes/ranker.hpp.")
      .def(nb::init<size_t, float, float, float, float, float, int>(), "candidates"_a, "balance"_a,
           "depth"_a, "imbalance_bonus"_a, "collinear_bonus"_a, "off_linedef_penalty"_a,
           "soft_depth_limit"_a);
  nb::class_<TreeCosts>(m, "TreeCosts",
                        "How finished subtrees are compared; see core/nodes/search.hpp.")
      .def(nb::init<int64_t, int64_t, int64_t, int64_t, int64_t>(), "split"_a, "subsector"_a,
           "fractional_split"_a, "tiny_split"_a, "visit"_a);
  nb::class_<Strategy>(m, "Strategy", "One way to plan a tree; see core/nodes/search.hpp.")
      .def(nb::init<PartitionWeights, TreeCosts, size_t, size_t, size_t>(), "weights"_a, "costs"_a,
           "lookahead_edges"_a, "lookahead_width"_a, "lookahead_pairs"_a);
  nb::class_<NodeOutput>(m, "NodeOutput", "What the node format can hold; see core/nodes/emit.hpp.")
      .def(nb::init<bool, bool, bool>(), "fractional"_a, "closed"_a, "own_angles"_a);

  using Numbers = std::vector<int32_t>;
  nb::class_<Shifts>(m, "Shifts", "Offsets of the blockmap's origin, of which every pair is tried.")
      .def(nb::init<Numbers, Numbers>(), "west"_a, "south"_a);
  nb::class_<BlockmapSpec>(m, "BlockmapSpec", "See core/blockmap/blockmap.hpp.")
      .def(nb::init<Shifts, bool, bool, bool, bool, Shifts, int64_t>(), "shifts"_a, "zero_first"_a,
           "zero_last"_a, "share_equal"_a, "share_subsets"_a, "fallback_shifts"_a,
           "offset_limit"_a);

  using Pairs = std::vector<std::pair<int32_t, int32_t>>;
  nb::class_<SightRules>(m, "SightRules",
                         "RMB's options on what sight crosses; see core/reject/rules.hpp.")
      .def(nb::init<Numbers, Pairs, Numbers, int32_t>(), "closed"_a, "sequences"_a, "doors"_a,
           "most_doors"_a);

  nb::class_<JobSpec>(m, "JobSpec",
                      "What to build. A stage whose argument is empty or None is skipped.")
      .def(nb::init<std::vector<Strategy>, NodeOutput, std::optional<BlockmapSpec>,
                    std::optional<SightRules>, std::optional<int32_t>>(),
           "strategies"_a, "output"_a, "blockmap"_a.none(), "reject"_a.none(), "distance"_a.none())
      .def(
          "start_from",
          [](JobSpec& self, nb::bytes nodes) { self.old_nodes = rows_of<Tree::Node>(nodes); },
          "nodes"_a, "Asks for a second tree, adapted from these well-formed nodes.");
}

void bind_job_result(nb::module_& m) {
  using R = const JobResult&;
  nb::class_<JobResult>(
      m, "JobResult",
      "Records are rows of int32 (core/nodes/tree.hpp). Tables of sectors are as in REJECT.")
      .def_prop_ro("vertices", [](R r) { return to_bytes(r.tree.vertices); })
      .def_prop_ro("segs", [](R r) { return to_bytes(r.tree.segs); })
      .def_prop_ro("subsectors", [](R r) { return to_bytes(r.tree.subsectors); })
      .def_prop_ro("nodes", [](R r) { return to_bytes(r.tree.nodes); })
      .def_prop_ro("cut_guards", [](R r) { return to_bytes(r.tree.cut_guards); })
      .def_prop_ro("undecided_things", [](R r) { return to_bytes(r.tree.undecided); })
      .def_prop_ro("blockmap", [](R r) { return to_bytes(r.blockmap); })
      .def_prop_ro("reject", [](R r) { return to_bytes(r.reject.hidden); })
      .def_prop_ro("barred", [](R r) { return to_bytes(r.reject.barred); })
      .def_prop_ro("far_apart", [](R r) { return to_bytes(r.far_apart); })
      .def_prop_ro("faults", [](R r) { return to_bytes(r.faults.listed); })
      .def_prop_ro("added_vertex_count", [](R r) { return r.tree.vertices.size(); })
      .def_prop_ro("seg_count", [](R r) { return r.tree.segs.size(); })
      .def_prop_ro("wall_seg_count",
                   [](R r) {
                     return std::ranges::count_if(
                         r.tree.segs, [](const Tree::Seg& seg) { return seg.linedef != kNone; });
                   })
      .def_prop_ro("subsector_count", [](R r) { return r.tree.subsectors.size(); })
      .def_ro("adapted", &JobResult::adapted)
      .def_ro("nodes_seconds", &JobResult::nodes_seconds)
      .def_ro("blockmap_seconds", &JobResult::blockmap_seconds)
      .def_ro("reject_seconds", &JobResult::reject_seconds);
  m.def(
      "pin_things",
      [](const Map& map, const JobResult& built, bool closed, nb::bytes things) {
        JobResult pinned;
        pinned.tree = built.tree;
        pin_things(map, closed, rows_of<Tree::Thing>(things), pinned.tree);
        return pinned;
      },
      "map"_a, "built"_a, "closed"_a, "things"_a,
      "A copy of the tree alone, in which each row of x, y and sector is found in that sector.");
}

void bind_stored_trees(nb::module_& m) {
  m.def(
      "is_well_formed",
      [](nb::bytes nodes, size_t subsectors) {
        return is_well_formed(rows_of<Tree::Node>(nodes), subsectors);
      },
      "nodes"_a, "subsectors"_a, "Whether the nodes form a tree over so many subsectors.");
  m.def(
      "sound_tree",
      [](Pool& pool, const Map& map, const NodeOutput& output, nb::bytes vertices, nb::bytes segs,
         nb::bytes subsectors, nb::bytes nodes, uint32_t miniseg) -> std::optional<JobResult> {
        JobResult stored;
        stored.tree = tree_of(segs, subsectors, nodes);
        stored.tree.vertices = rows_of<Point>(vertices);
        if (!take_over(map, output, miniseg, pool, stored.tree)) return std::nullopt;
        return stored;
      },
      "pool"_a, "map"_a, "output"_a, "vertices"_a, "segs"_a, "subsectors"_a, "nodes"_a, "miniseg"_a,
      "A stored tree, or None unless it is right for this map.");
  m.def(
      "place_things",
      [](Pool& pool, const Map& map, const NodeOutput& output, JobResult& stored) {
        place_things(EmitContext(map, Survey(map, pool), output, pool), stored.tree);
      },
      "pool"_a, "map"_a, "output"_a, "stored"_a,
      "Does for a sound tree what a build does for its own; see core/nodes/things.hpp.");
  m.def(
      "mean_depth",
      [](const Map& map, const JobResult& built, bool closed) {
        return mean_depth(map, built.tree, closed);
      },
      "map"_a, "built"_a, "closed"_a);
}

}  // namespace

void bind_build(nb::module_& m) {
  bind_job_spec(m);
  bind_job_result(m);
  m.def("has_avx2", &has_avx2);
  bind_waitable<Job>(m, "Job", "One map being built.")
      .def("progress", &Job::progress)
      .def("result", &Job::result, nb::rv_policy::reference_internal, WithoutGil());
  nb::class_<Pool>(m, "Pool", "The worker threads.")
      .def(nb::init<int>(), "threads"_a)
      .def("start", &Job::start, "map"_a, "spec"_a, "avx2"_a)
      .def("close", &Pool::close, WithoutGil(), "Cancels all work and joins the threads.");
  bind_stored_trees(m);
}

}  // namespace bspforge::python
