#include "results/history.hpp"

#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "support/fields.hpp"
#include "support/parallel.hpp"

namespace bench {
namespace {

constexpr char acceptances_file_name[] = "accepted.json";

/// A withdrawn one stays in the file, for the record.
struct Acceptances {
  std::vector<Acceptance> accepted;
  std::vector<Acceptance> withdrawn;
};

Acceptances load_acceptances(Path const& system_folder) {
  Path const file = system_folder / acceptances_file_name;
  if (!is_stored(file)) return {};
  JsonNode const root = load_json(file, 64 * mebibyte);
  Acceptances all{Fields::read<std::vector<Acceptance>>(root["accepted"]), {}};
  Fields(root).may_lack("withdrawn", all.withdrawn);
  return all;
}

void save_acceptances(Path const& system_folder, Acceptances const& all) {
  write_atomically(system_folder / acceptances_file_name,
                   document_text({{"accepted", all.accepted}, {"withdrawn", all.withdrawn}}));
}

/// The oldest first, with those that have lost their summary.
std::vector<Path> all_runs_in(Path const& system_folder) {
  std::vector<Path> runs;
  std::error_code absent;
  for (Path const& folder : entries_in(system_folder)) {
    if (is_stored(folder / summary_file_name) || std::filesystem::exists(folder / "cases", absent))
      runs.push_back(folder);
  }
  return runs;
}

struct Loaded {
  std::optional<Night> night;
  std::vector<std::string> damage;
};

/// On several threads, since years of runs are tens of megabytes of JSON.
std::vector<Loaded> load_nights(std::vector<Path> const& folders) {
  std::vector<Loaded> loaded(folders.size());
  in_parallel(folders.size(), [&](std::size_t i) {
    try {
      loaded[i].night = load_night(folders[i], loaded[i].damage);
    } catch (InputError const& error) {
      loaded[i].damage.push_back(fmt::format("{}; passing over that run", error.what()));
    }
  });
  return loaded;
}

}  // namespace

Night load_night(Path const& folder, std::vector<std::string>& damage) {
  Summary summary = load_summary(folder / summary_file_name);
  for (CaseSummary& row : summary.cases) row.actions.reset();  // Large, and not judged.
  // A copy lies close together. The original, made amid the JSON, would leave the heap full of
  // gaps.
  Night night{folder, summary};
  try {
    night.confirmations = load_confirmations(folder);
  } catch (InputError const& error) {
    damage.push_back(fmt::format("{}; that run counts as unconfirmed", error.what()));
  }
  night.references = load_references(folder, damage);
  return night;
}

History load_history(Path const& system_folder) {
  History history;
  history.system =
      std::filesystem::absolute(system_folder / "").lexically_normal().parent_path().filename();
  std::vector<Path> const folders = all_runs_in(system_folder);
  for (auto folder = folders.begin(); Loaded & each : load_nights(folders)) {
    if (!each.night) history.last_damaged_run = folder->filename();
    ++folder;
    if (each.night) {
      // The folder's name is what orders the runs, and what the user knows one by.
      each.night->summary.header.run = each.night->folder.filename();
      history.nights.push_back(std::move(*each.night));
    }
    history.damage.insert(history.damage.end(), each.damage.begin(), each.damage.end());
  }
  try {
    history.acceptances = load_acceptances(system_folder).accepted;
  } catch (InputError const& error) {
    history.damage.push_back(fmt::format("{}; no change counts as accepted", error.what()));
  }
  return history;
}

void add_acceptance(Path const& system_folder, Acceptance const& acceptance) {
  Descriptor const lock = lock_folder(system_folder, WhenLocked::wait);
  Acceptances all = load_acceptances(system_folder);
  all.accepted.push_back(acceptance);
  save_acceptances(system_folder, all);
}

Acceptance withdraw_acceptance(Path const& system_folder) {
  Descriptor const lock = lock_folder(system_folder, WhenLocked::wait);
  Acceptances all = load_acceptances(system_folder);
  if (all.accepted.empty()) throw InputError("{}: nothing is accepted", system_folder.string());
  all.withdrawn.push_back(all.accepted.back());
  all.accepted.pop_back();
  save_acceptances(system_folder, all);
  return all.withdrawn.back();
}

void fields(Fields& field, Acceptance& acceptance) {
  field("run", acceptance.run);
  field.may_lack("cases", acceptance.cases);
  field("reason", acceptance.reason);
  field("date", acceptance.date);
  field.may_lack("aspects", acceptance.aspects);
  field.may_lack("retired", acceptance.retired);
}

}  // namespace bench
