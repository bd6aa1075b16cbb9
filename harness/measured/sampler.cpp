#include "measured/sampler.hpp"

#include <nlohmann/json.hpp>

#include "support/scratch_folder.hpp"

namespace bench::measured {

std::optional<std::string> Sampler::limitation() const {
  Problem problem = own_problem("any", "");
  problem.list = settings_.list;
  return settings_.engine->limitation(
      {settings_.key, settings_.engine, problem, {}, settings_.division});
}

JsonNode Sampler::run(Scene const& scene, Json const& input, std::int64_t primaries,
                      int seed) const {
  auto const& [engine, key, list, division, fraction, scale, timeout] = settings_;
  ScratchFolder const scratch(std::filesystem::temp_directory_path());
  Path const geometry = scratch.path() / "scene.gdml";
  write_output(geometry, scene.gdml());
  Problem const problem{.name = "scene",
                        .description = "",
                        .folder = scratch.path(),
                        .input = JsonNode::parse(input.dump(), "the check's input"),
                        .list = list};
  Job const job{key, engine, problem, {geometry, "", ""}, division};
  return simulate_whole({job, seed, primaries, fraction, scale}, timeout);
}

Score deposit_in(JsonNode const& result, std::string const& volume) {
  auto const tally = result["per_primary"]["deposit_by_volume"].find(volume);
  return tally ? Score{(*tally)["mean"].number(), (*tally)["sem"].number()} : Score();
}

}  // namespace bench::measured
