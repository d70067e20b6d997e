// Copies packed records out of a buffer of bytes, which need not be aligned.
#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

namespace bspforge {

template <typename Row, typename Bytes>
std::vector<Row> rows_of(const Bytes& bytes) {
  static_assert(std::has_unique_object_representations_v<Row>);
  std::vector<Row> rows(bytes.size() / sizeof(Row));
  if (!rows.empty())
    std::memcpy(static_cast<void*>(rows.data()), bytes.data(), rows.size() * sizeof(Row));
  return rows;
}

}  // namespace bspforge
