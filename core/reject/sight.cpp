#include "reject/sight.hpp"

#include <bit>

namespace bspforge {
namespace {

using SectorBits = std::span<uint64_t>;

template <typename Seen>
constexpr bool kSetsBits = std::is_same_v<Seen, SectorBits>;

// Sets the bits of a branch without walls, if it `is_inside` the view. Returns whether all are set.
bool has_all(const SightTree& tree, const SightTree::Branch& branch, bool is_inside,
             SectorBits sectors) {
  uint64_t missing = 0;
  for (int32_t i = branch.first_word; i < branch.last_word; ++i) {
    const auto [index, bits] = tree.sector_words[i];
    missing |= bits & ~(sectors[index] |= bits & -uint64_t{is_inside});
  }
  return !missing;
}

}  // namespace

// Null if there is none.
inline Arc* SightCaster::first_overlapping(Arc arc) {
  if ((arc.high <= hull_.low) | (arc.low >= hull_.high)) return nullptr;
  if (open_.size() == 1) return open_.data();
  Arc* first = open_.data();
  // A binary search without branches, which could not be predicted. The last arc is past `low`.
  for (size_t count = open_.size(); count > 1; count -= count / 2)
    first += count / 2 & -size_t{first[count / 2 - 1].high - kLeastArc <= arc.low};
  return first->low + kLeastArc < arc.high ? first : nullptr;
}

// Takes a wall's arc out of the open ones, of which `first` is the first that it overlaps.
bool SightCaster::close(Arc wall, Arc* first_arc) {
  auto first = open_.begin() + (first_arc - open_.data()), last = first + 1;
  while (last != open_.end() && last->low + kLeastArc < wall.high) ++last;
  const Arc before{first->low, wall.low}, after{wall.high, last[-1].high};
  if (before.high - before.low > kLeastArc) *first++ = before;
  if (after.high - after.low <= kLeastArc) {
    open_.erase(first, last);
  } else if (first == last) {
    open_.insert(first, after);
  } else {
    *first = after;
    open_.erase(first + 1, last);
  }
  if (open_.empty()) return false;
  hull_ = {open_.front().low + kLeastArc, open_.back().high - kLeastArc};
  return true;
}

template <typename Seen>
inline bool SightCaster::see(const SightTree::Branch& leaf, Seen& seen) {
  const auto relative = [&](Vec p) {
    return Vec{(p.x - from_.x) * turn_, (p.y - from_.y) * turn_};
  };
  for (int32_t start = leaf.first; start < leaf.last; start += 64) {
    const SightTree::Seg* segs = &tree_.segs[start];
    uint64_t wanted = 0;
    for (int32_t i = 0; i < std::min(leaf.last - start, 64); ++i) {
      // A ray leaves each sector through a seg that faces its origin, so only those count.
      uint64_t counts = segs[i].line.side(at_) > 0;
      if constexpr (kSetsBits<Seen>) {
        const int32_t sector = std::max(segs[i].sector, 0);
        counts &= segs[i].blocks | ~(seen[sector >> 6] >> (sector & 63));
      }
      wanted |= counts << i;
    }
    for (; wanted; wanted &= wanted - 1) {
      const SightTree::Seg& seg = segs[std::countr_zero(wanted)];
      const Vec left = relative(seg.from), right = relative(seg.to);
      if (left.y <= 0 && right.y <= 0) continue;
      const Arc arc{right.y > 0 ? bearing(right) : -1, left.y > 0 ? bearing(left) : 1};
      Arc* first = first_overlapping(arc);
      if (!first) continue;
      if (seg.sector != kNone) {
        if constexpr (kSetsBits<Seen>) {
          seen[seg.sector >> 6] |= uint64_t{1} << (seg.sector & 63);
        } else {
          const Arc *open = first, *end = open_.data() + open_.size();
          do {
            const Arc part{std::max(arc.low, open->low), std::min(arc.high, open->high)};
            seen.push_back({part, seg.sector, seg.side});
          } while (++open != end && open->low + kLeastArc < arc.high);
        }
      }
      if (seg.blocks && !close(arc, first)) return false;
    }
  }
  return true;
}

template <typename Seen>
bool SightCaster::walk(const SightTree::Node& node, Seen& seen) {
  constexpr size_t kWidth = SightTree::kWidth;
  constexpr float kAboveZero = 1e-20f;  // so that a corner at the origin has a bearing
  constexpr float kRounding = 0x1p-22f;
  const float x = float(from_.x), y = float(from_.y), turn = float(turn_);
  const float least = float(hull_.low), most = float(hull_.high);
  const bool backward = turn < 0;
  const float* lefts = backward ? node.high_x : node.low_x;
  const float* rights = backward ? node.low_x : node.high_x;
  const float* bottoms = backward ? node.high_y : node.low_y;
  const float* tops = backward ? node.low_y : node.high_y;
  float lows[kWidth], highs[kWidth];
  int32_t may_show[kWidth];
#if defined(__GNUC__)
#pragma GCC unroll 1  // unrolled first, the loop would not be vectorised
#endif
  for (size_t k = 0; k < kWidth; ++k) {
    const float left = (lefts[k] - x) * turn, right = (rights[k] - x) * turn;
    const float top = (tops[k] - y) * turn, bottom = (bottoms[k] - y) * turn;
    const float nearest = bottom > kAboveZero ? bottom : kAboveZero;
    const float low = -right / (std::abs(right) + (right > 0 ? nearest : top));
    const float high = -left / (std::abs(left) + (left < 0 ? nearest : top));
    lows[k] = low - std::abs(low) * kRounding;
    highs[k] = high + std::abs(high) * kRounding;
    may_show[k] = (top > 0) & (lows[k] <= most) & (highs[k] >= least);
  }

  uint64_t places = 0x0706050403020100;  // of each branch, from the nearest
  for (const auto& [line, moves] : node.partitions) places += moves & -uint64_t{line.side(at_) < 0};
  uint8_t branch_at[kWidth];
  uint32_t pending = 0;
  for (size_t k = 0; k < kWidth; ++k, places >>= 8) {
    branch_at[places & 7] = uint8_t(k);
    pending |= uint32_t(may_show[k]) << (places & 7);
  }

  for (pending &= (1u << node.count) - 1; pending; pending &= pending - 1) {
    const size_t k = branch_at[std::countr_zero(pending)];
    const SightTree::Branch& branch = node.branches[k];
    const Arc* open = first_overlapping({lows[k], highs[k]});
    if (!open) continue;
    if constexpr (kSetsBits<Seen>) {
      const bool is_inside =
          (open->low < lows[k] - kLeastArc) & (highs[k] + kLeastArc < open->high);
      if (branch.first_word < branch.last_word && has_all(tree_, branch, is_inside, seen)) continue;
    }
    if (!(branch.last == kNone ? walk(tree_.nodes[branch.first], seen) : see(branch, seen)))
      return false;
  }
  return true;
}

template <typename Seen>
void SightCaster::start(Point from, Arc arc, bool backward, Seen& seen) {
  at_ = from;
  from_ = to_vec(from);
  turn_ = backward ? -1 : 1;
  open_.assign(1, arc);
  hull_ = {arc.low + kLeastArc, arc.high - kLeastArc};
  walk(tree_.nodes.back(), seen);
}

void SightCaster::look(Point from, Arc arc, bool backward, std::vector<Sighting>& seen) {
  start(from, arc, backward, seen);
}

void SightCaster::look(Point from, Arc arc, bool backward, SectorBits sectors) {
  start(from, arc, backward, sectors);
}

}  // namespace bspforge
