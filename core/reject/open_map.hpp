// Engines differ in what blocks sight, and a map does not say which one it is for. So the reject is
// built for a copy of the map in which a line blocks only if it does so always, in all of them.
#pragma once

#include <optional>

#include "survey/survey.hpp"

namespace bspforge {

class OpenMap {
 public:
  // `survey` is that of `map`, and must outlive this. Without `into_void`, a line with the void on
  // one side still blocks.
  OpenMap(const Map& map, const Survey& survey, bool into_void, const Pool& pool);

  const Map& map() const { return map_; }
  const Survey& survey() const { return own_survey_ ? *own_survey_ : survey_; }
  bool shows_void() const { return shows_void_; }  // sight passes into it through some line

 private:
  Map map_;
  const Survey& survey_;
  std::optional<Survey> own_survey_;
  bool shows_void_ = false;
};

}  // namespace bspforge
