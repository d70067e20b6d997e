// Lets blocks use each other's lists.
#pragma once

#include "blockmap/grid.hpp"

namespace bspforge {

// For each block, the block that stores the list it uses. Such an owner always uses its own list.
using Owners = std::vector<size_t>;

Owners share_nothing(const Grid& grid);
Owners share_equal(const Grid& grid);

// Each block takes the shortest stored list that holds all of its lines.
Owners share_subsets(const Grid& grid, size_t line_count);

// For each block, the block whose list makes up the tail of its own, or itself. Each of the lists
// that `owners` leaves is the tail of at most one other.
std::vector<size_t> share_tails(const Grid& grid, const Owners& owners, size_t line_count);

}  // namespace bspforge
