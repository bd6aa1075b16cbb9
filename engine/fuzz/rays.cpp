#include "io/input/rays.hpp"

#include "fuzz/fuzz.hpp"

void shower::fuzz::parse(std::string_view input) {
  for (Ray const& ray : read_rays(write("rays.jsonl", input))) {
    require(is_finite(ray.position) && std::abs(norm(unit(ray.direction)) - 1) < 1e-9,
            "a ray cannot be traced");
  }
}
