// Snapshots of the renderer, taken where a view enters a subtree.
#pragma once

#include "nodes/emit.hpp"
#include "overflow/score.hpp"
#include "search/parts.hpp"

namespace bspforge::overflow {

// What a view draws before a subtree does not depend on that subtree, and what it draws afterwards
// hardly does. So two versions of a subtree can be compared by walking only them.
struct ViewSnapshot {
  render_limits::Frame frame;
  Weights weights;
};

// For each part of the tree's plan, snapshots of up to `most` of the samples. A sample is chosen
// with a probability in proportion to what it uses in that part.
std::vector<std::vector<ViewSnapshot>> snapshots_of(const render_limits::Surfaces& surfaces,
                                                    const render_limits::RenderTree& render_tree,
                                                    const StepChildren& step_children,
                                                    std::span<const Part> parts,
                                                    std::span<const render_limits::Sample> samples,
                                                    const OverflowScore& score, size_t most,
                                                    uint64_t seed, Pool& pool);

}  // namespace bspforge::overflow
