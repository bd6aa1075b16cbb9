#include "measured/catalogue.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace bench::measured {
namespace {

std::vector<Check> checks_in(Path const& index) {
  std::map<std::string, decltype(&lockwood_checks)> const readers = {
      {"lockwood", lockwood_checks},
      {"hanson", hanson_checks},
      {"backscatter", backscatter_checks},
      {"tg195_case1", tg195_filter_checks},
      {"tg195_case2", tg195_body_checks}};
  std::vector<Check> checks;
  auto const root = JsonNode::parse(read_file(index, mebibyte), index.string());
  for (auto const& [name, part] : root.members()) {
    std::vector<Check> const found =
        readers.contains(name)
            ? readers.at(name)(part, index.parent_path())
            : std::vector<Check>{{.name = name, .message = "this version has no such set-up"}};
    for (Check const& check : found) {
      if (!is_file_name(check.name) || contains(checks, check.name, &Check::name))
        part.fail(fmt::format("the name '{}' is repeated, or cannot be a file's", check.name));
      checks.push_back(check);
    }
  }
  return checks;
}

}  // namespace

std::vector<Check> load_checks(std::vector<Path> const& data_folders) {
  std::vector<Check> checks = {
      {.name = "measurements",
       .message = "measured/index.json was not found: give the folder that holds measured/ in "
                  "--data or SHOWERBENCH_DATA"}};
  auto const index_in = [](Path const& folder) {
    bool const is_itself = (folder / "").parent_path().filename() == "measured";
    return (is_itself ? folder : folder / "measured") / "index.json";
  };
  for (Path const& index : list_of(data_folders, index_in)) {
    if (!std::filesystem::exists(index)) continue;
    checks = checks_in(index);
    break;
  }
  checks.push_back(fano_check());
  std::ranges::copy(slicing_checks(), std::back_inserter(checks));
  return checks;
}

}  // namespace bench::measured
