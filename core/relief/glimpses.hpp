// Views stopped where they enter a subtree.
#pragma once

#include "relief/strain.hpp"
#include "search/parts.hpp"

namespace bspforge::relief {

// Up to there a view is the same whatever the subtree holds, and after
// it nearly so; so only the subtree need be walked to compare two.
struct Glimpse {
  views::Frame frame;
  Weights weights;
};

// For each part of the scene's plan, up to `most` of the samples, drawn in proportion to what they
// use there.
std::vector<std::vector<Glimpse>> glimpses_of(const views::Surfaces& surfaces,
                                              const views::Scene& scene, const Growth& growth,
                                              std::span<const Part> parts,
                                              std::span<const views::Sample> samples,
                                              const Strain& strain, size_t most, uint64_t seed,
                                              Pool& pool);

}  // namespace bspforge::relief
