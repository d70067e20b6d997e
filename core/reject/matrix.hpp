// A square table of bits that threads may set at the same time.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bspforge {

class Matrix {
 public:
  explicit Matrix(size_t size)
      : size_(size), stride_((size + 63) / 64), words_(64 * stride_ * stride_) {}

  // Reads bits packed as in the REJECT lump: row after row without padding, low bit first.
  static Matrix unpack(std::span<const uint8_t> bytes, size_t size);

  void set(size_t row, size_t column) { merge(word(row, column / 64), uint64_t{1} << column % 64); }

  // A row as words of 64 columns each: a copy of it, and setting every bit that a copy has.
  void copy_row(size_t row, std::vector<uint64_t>& copy) const;
  void merge_row(size_t row, std::span<const uint64_t> copy);

  // Sets in one row every bit that is set in another.
  void merge_row(size_t into, size_t from);

  // Sets (b, a) wherever (a, b) is set. Returns whether that changed anything.
  bool mirror();

  void invert();

  // Becomes the bits that `other` has and this has not.
  void subtract_from(const Matrix& other);

  // In the form that unpack() reads.
  std::vector<uint8_t> packed() const;

 private:
  using Word = std::atomic<uint64_t>;

  // Most bits are set many times over. Reading first avoids writes that would make threads contend
  // for a cache line.
  static bool merge(Word& word, uint64_t bits) {
    if (!(bits & ~word.load(std::memory_order_relaxed))) return false;
    word.fetch_or(bits, std::memory_order_relaxed);
    return true;
  }
  Word& word(size_t row, size_t index) { return words_[row * stride_ + index]; }

  size_t size_, stride_;
  std::vector<Word> words_;  // with rows added up to a multiple of 64
};

// For a packed table of `size` rows: a table of the pairs where (a, b) differs from (b, a), or
// nothing if it is symmetric.
std::optional<std::vector<uint8_t>> one_way_pairs(std::span<const uint8_t> bytes, size_t size);

}  // namespace bspforge
