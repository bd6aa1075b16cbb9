#include "engines/outputs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

namespace bench {

Words outputs_of(Json const& input) {
  Words keys(output_keys.begin(), output_keys.end());
  std::erase_if(keys, [&](std::string const& key) { return input.value(key, Json()).is_null(); });
  return keys;
}

Path redirect_outputs(Json& input, Path const& parent) {
  Words const keys = outputs_of(input);
  if (keys.empty()) return {};
  namespace files = std::filesystem;
  std::random_device random;
  Path const folder = files::weakly_canonical(
                          files::absolute(parent.empty() ? files::temp_directory_path() : parent)) /
                      fmt::format("showerbench-{:08x}{:08x}", random(), random());
  for (std::string const& key : keys) {
    Json& file = input[key].contains("file") ? input[key]["file"] : input[key];
    // The engine reports one that is malformed.
    if (file.is_string()) file = (folder / Path(file.get<std::string>()).filename()).string();
  }
  return folder;
}

}  // namespace bench
