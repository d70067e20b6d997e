#include "nodes/classifier.hpp"

namespace bspforge {

uint8_t Classifier::fine_reach(const Edge& edge) const {
  return reach(side(edge.a, edge), side(edge.b, edge));
}

}  // namespace bspforge
