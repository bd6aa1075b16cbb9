#include "results/old_executable.hpp"

#include "support/error.hpp"
#include "support/fields.hpp"

namespace bench {
namespace {

constexpr char confirmations_file_name[] = "confirmations.json";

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

static void fields(Fields& field, Confirmation& confirmation) {
  auto& [old_seconds, new_seconds] = confirmation.pairs;
  field("old_seconds", old_seconds, positive);
  field("new_seconds", new_seconds, positive);
  if (field.source() && (old_seconds.size() < 2 || old_seconds.size() != new_seconds.size()))
    field.source()->fail("expected as many old times as new ones, and two or more");
  fields(field, confirmation.key);
  field("old_sha256", confirmation.old_sha256);
}

Confirmations load_confirmations(Path const& run_folder) {
  Confirmations all;
  Path const file = run_folder / confirmations_file_name;
  if (!is_stored(file)) return all;
  for (JsonNode const& node : load_json(file, 64 * mebibyte)["cases"].elements()) {
    auto const confirmation = Fields::read<Confirmation>(node);
    all.emplace(confirmation.key.name(), confirmation);
  }
  return all;
}

void add_confirmation(Path const& run_folder, Confirmation const& confirmation) {
  Descriptor const lock = lock_folder(run_folder.parent_path(), WhenLocked::wait);
  Confirmations all = load_confirmations(run_folder);
  all.emplace(confirmation.key.name(), confirmation);
  auto const cases = list_of(all, &Confirmations::value_type::second);
  write_atomically(run_folder / confirmations_file_name, document_text({{"cases", cases}}));
}

References load_references(Path const& run_folder, std::vector<std::string>& damage) {
  return {load_cases(run_folder / references_folder / "physics", damage),
          load_cases(run_folder / references_folder / "memory", damage)};
}

void add_reference(Path const& run_folder, std::string const& aspect, CaseResult const& result) {
  store_case_result(run_folder / references_folder / aspect, result);
}

}  // namespace bench
