#include "results/confirmations.hpp"

#include <nlohmann/json.hpp>

namespace bench {
namespace {

constexpr char file_name[] = "confirmations.json";

std::vector<double> read_times(JsonNode const& list) {
  std::vector<double> times;
  for (JsonNode const& time : list.elements()) times.push_back(time.positive_number());
  return times;
}

}  // namespace

Confirmations load_confirmations(Path const& run_folder) {
  Confirmations all;
  Path const file = run_folder / file_name;
  if (!is_stored(file)) return all;
  for (JsonNode const& node : load_json(file, 64 * mebibyte)["cases"].elements()) {
    Pairs const pairs{read_times(node["old_seconds"]), read_times(node["new_seconds"])};
    if (pairs.old_seconds.size() < 2 || pairs.old_seconds.size() != pairs.new_seconds.size()) {
      node.fail("expected as many old times as new ones, and two or more");
    }
    Case const key = read_case(node);
    all.emplace(key.name(), Confirmation{key, node.optional_text("old_sha256"), pairs});
  }
  return all;
}

void add_confirmation(Path const& run_folder, Confirmation const& confirmation) {
  Descriptor const lock = lock_folder(run_folder.parent_path(), WhenLocked::wait);
  Confirmations all = load_confirmations(run_folder);
  all.emplace(confirmation.key.name(), confirmation);
  Json cases = Json::array();
  for (auto const& [name, each] : all) {
    cases.emplace_back(each.key).update({{"old_sha256", each.old_sha256},
                                         {"old_seconds", each.pairs.old_seconds},
                                         {"new_seconds", each.pairs.new_seconds}});
  }
  write_atomically(run_folder / file_name, json_text({{"format", file_format}, {"cases", cases}}));
}

}  // namespace bench
