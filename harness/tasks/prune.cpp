#include "tasks/prune.hpp"

#include <nlohmann/json.hpp>

#include "results/run_folder.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "verdicts/judgement.hpp"

namespace bench {
namespace {

/// Links are not followed.
std::vector<Path> plain_files_in(Path const& folder) {
  std::vector<Path> files;
  std::error_code absent;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_symlink() && entry.is_regular_file()) files.push_back(entry);
  }
  return files;
}

std::int64_t size_or_zero(Path const& file) {
  std::error_code absent;
  auto const size = std::filesystem::file_size(file, absent);
  return absent ? 0 : static_cast<std::int64_t>(size);
}

/// Shrinks one run or, in a dry run, only counts.
class Shrinker {
 public:
  Shrinker(Night const& night, bool is_dry) : night_(night), is_dry_(is_dry) {}

  /// Returns the bytes that it frees.
  std::int64_t shrink(std::set<CaseSummary const*> const& in_use) {
    if (Path const mark = night_.folder / pruned_mark_name; !is_stored(mark))
      write(mark, document_text(Json::object()));
    pack_summary();
    for (CaseSummary const& row : night_.summary.cases) {
      Path const file = night_.folder / case_file(row.key);
      // Only a failure's file has its command and its log.
      if (in_use.contains(&row) || is_failure(row.status)) {
        pack(file);
        continue;
      }
      drop(file);
      drop(zipped_name(file));
    }
    for (Path const& file : plain_files_in(night_.folder / references_folder)) {
      if (file.extension() == ".json") pack(file);
    }
    if (!is_dry_) drop_empty_folders();
    return freed_;
  }

 private:
  void write(Path const& file, std::string const& bytes) {
    freed_ += size_or_zero(file) - std::ssize(bytes);
    if (!is_dry_) write_atomically(file, bytes);
  }

  void drop(Path const& file) {
    freed_ += size_or_zero(file);
    if (!is_dry_) std::filesystem::remove(file);
  }

  void replace(Path const& file, std::string const& text) {
    write(zipped_name(file), gzipped(text));
    drop(file);
  }

  void pack(Path const& file) try {
    if (std::filesystem::exists(file)) replace(file, read_unzipped(file, max_case_bytes));
  } catch (InputError const& error) {
    note("{}; leaving it as it is", error.what());
  }

  /// Older summaries lack two keys, for which readers turn to the cases' files. They get them now.
  void pack_summary() {
    Path const file = night_.folder / summary_file_name;
    std::optional<Json> completed;
    for (std::size_t index = 0; index < night_.summary.cases.size(); ++index) {
      CaseSummary const& row = night_.summary.cases[index];
      Path const own = night_.folder / case_file(row.key);
      if (row.status != Status::ok || night_.header().imported || row.primary || !is_stored(own))
        continue;
      try {
        CaseSummary const whole = summarise(load_case_result(own));
        if (!whole.primary && whole.digest_primaries == row.digest_primaries) continue;
        if (!completed) completed = load_json(file, max_summary_bytes).value();
        (*completed)["cases"][index].update(
            {{"digest_primaries", whole.digest_primaries}, {"primary", whole.primary}});
      } catch (InputError const&) {
        continue;  // No reader could get them from there either.
      }
    }
    completed ? replace(file, json_text(*completed)) : pack(file);
  }

  void drop_empty_folders() const {
    std::vector<Path> folders = entries_in(night_.folder / "cases");
    folders.push_back(night_.folder / "cases");
    for (Path const& folder : folders) {
      if (is_directory(symlink_status(folder)) && is_empty(folder)) std::filesystem::remove(folder);
    }
  }

  Night const& night_;
  bool is_dry_;
  std::int64_t freed_ = 0;
};

}  // namespace

PrunedSystem prune_system(Path const& system_folder, PruneOptions const& options) {
  History const history = load_history(system_folder);
  for (std::string const& damage : history.damage) note("{}", damage);
  std::set<CaseSummary const*> const in_use = rows_in_use(history);
  PrunedSystem result{history.system, history.nights.size()};
  result.bytes_before = std::llround(sum_of(plain_files_in(system_folder), size_or_zero));
  result.bytes_after = result.bytes_before;

  // A run that a link also names, such as `latest`, counts twice, and each may need other files.
  std::set<Path> linked;
  for (Night const& night : history.nights) {
    if (is_symlink(night.folder)) linked.insert(canonical(night.folder));
  }
  std::size_t const old = result.runs - std::min<std::size_t>(result.runs, options.keep);
  Countdown countdown(old);
  for (Night const& night : std::span(history.nights).first(old)) {
    Descriptor const lock = lock_folder(night.folder, WhenLocked::give_up);
    if (!lock.is_open() || linked.contains(canonical(night.folder))) {
      note("{}: {}; leaving it as it is", night.folder.string(),
           lock.is_open() ? "it is reached through a link" : "another process is writing it");
    } else if (auto const freed = Shrinker(night, options.dry_run).shrink(in_use); freed != 0) {
      ++result.pruned;
      result.bytes_after -= freed;
    }
    countdown.pass("pruning " + history.system);
  }
  return result;
}

}  // namespace bench
