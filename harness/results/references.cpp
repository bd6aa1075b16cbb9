#include "results/references.hpp"

#include "support/error.hpp"

namespace bench {
namespace {

constexpr char references_folder[] = "old-executable";

std::map<std::string, CaseResult> load_cases(Path const& folder, std::vector<std::string>& damage) {
  std::map<std::string, CaseResult> all;
  std::error_code absent;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_regular_file() || entry.path().filename().string().starts_with('.')) continue;
    try {
      CaseResult const result = load_case_result(entry);
      if (result.status == Status::ok) all.emplace(result.key.name(), result);
    } catch (InputError const& error) {
      damage.push_back(fmt::format("{}; passing over it", error.what()));
    }
  }
  return all;
}

}  // namespace

References load_references(Path const& run_folder, std::vector<std::string>& damage) {
  return {load_cases(run_folder / references_folder / "physics", damage),
          load_cases(run_folder / references_folder / "memory", damage)};
}

void add_reference(Path const& run_folder, std::string const& aspect, CaseResult const& result) {
  Path const file = run_folder / references_folder / aspect / case_file(result.key);
  std::filesystem::create_directories(file.parent_path());
  write_atomically(file, case_file_text(result));
}

}  // namespace bench
