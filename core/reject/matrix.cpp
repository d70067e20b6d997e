#include "reject/matrix.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bspforge {
namespace {

// Swaps ever smaller quadrants (Warren, Hacker's Delight, 7-3).
void transpose(std::array<uint64_t, 64>& rows) {
  uint64_t mask = 0xFFFFFFFF;
  for (size_t half = 32; half; half /= 2, mask ^= mask << half) {
    for (size_t k = 0; k < 64; ++k) {
      if (k & half) continue;
      const uint64_t differing = (rows[k] >> half ^ rows[k + half]) & mask;
      rows[k] ^= differing << half;
      rows[k + half] ^= differing;
    }
  }
}

}  // namespace

Matrix Matrix::unpack(std::span<const uint8_t> bytes, size_t size) {
  Matrix matrix(size);
  auto next = bytes.begin();
  uint64_t pending = 0;
  size_t count = 0;
  for (size_t row = 0; row < size; ++row) {
    for (size_t column = 0; column < size; column += 32) {
      const size_t width = std::min<size_t>(32, size - column);
      for (; count < width; count += 8) pending |= uint64_t{*next++} << count;
      merge(matrix.word(row, column / 64), (pending & ((uint64_t{1} << width) - 1)) << column % 64);
      pending >>= width;
      count -= width;
    }
  }
  return matrix;
}

void Matrix::copy_row(size_t row, std::vector<uint64_t>& copy) const {
  copy.resize(stride_);
  for (size_t i = 0; i < stride_; ++i)
    copy[i] = words_[row * stride_ + i].load(std::memory_order_relaxed);
}

void Matrix::merge_row(size_t row, std::span<const uint64_t> copy) {
  for (size_t i = 0; i < stride_; ++i) merge(word(row, i), copy[i]);
}

void Matrix::merge_row(size_t into, size_t from) {
  for (size_t i = 0; i < stride_; ++i) merge(word(into, i), word(from, i));
}

bool Matrix::mirror() {
  bool changed = false;
  std::array<uint64_t, 64> tile;
  for (size_t i = 0; i < stride_; ++i) {
    for (size_t j = 0; j < stride_; ++j) {
      for (size_t k = 0; k < 64; ++k) tile[k] = word(64 * i + k, j);
      transpose(tile);
      for (size_t k = 0; k < 64; ++k) changed |= merge(word(64 * j + k, i), tile[k]);
    }
  }
  return changed;
}

void Matrix::invert() {
  for (Word& bits : words_) bits.store(~bits, std::memory_order_relaxed);
}

void Matrix::subtract_from(const Matrix& other) {
  for (size_t i = 0; i < words_.size(); ++i) {
    words_[i].store(other.words_[i] & ~words_[i], std::memory_order_relaxed);
  }
}

std::vector<uint8_t> Matrix::packed() const {
  std::vector<uint8_t> bytes;
  bytes.reserve((size_ * size_ + 7) / 8);
  uint64_t pending = 0;
  size_t count = 0;
  for (size_t row = 0; row < size_; ++row) {
    for (size_t column = 0; column < size_; column += 32) {
      const size_t width = std::min<size_t>(32, size_ - column);
      const uint64_t bits = words_[row * stride_ + column / 64] >> column % 64;
      pending |= (bits & ((uint64_t{1} << width) - 1)) << count;
      for (count += width; count >= 8; count -= 8, pending >>= 8) bytes.push_back(uint8_t(pending));
    }
  }
  if (count) bytes.push_back(uint8_t(pending));
  return bytes;
}

std::optional<std::vector<uint8_t>> one_way_pairs(std::span<const uint8_t> bytes, size_t size) {
  if (8 * bytes.size() < size * size) throw std::out_of_range("too few bits");
  Matrix either_way = Matrix::unpack(bytes, size);
  if (!either_way.mirror()) return std::nullopt;
  Matrix pairs = Matrix::unpack(bytes, size);
  pairs.subtract_from(either_way);
  pairs.mirror();
  return pairs.packed();
}

}  // namespace bspforge
