#pragma once

#include <algorithm>

#include "catalog/detect.hpp"
#include "engines/execute.hpp"
#include "results/stored_digests.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "tasks/locations.hpp"

namespace bench {

enum class Likeness { same, differs, failed, stale, not_stored, skipped, stored };

/// In the order of `Likeness`.
inline constexpr std::array<char const*, 7> likeness_names = {
    "same", "differs", "failed", "stale", "not-stored", "skipped", "stored"};

/// What became of one digest run.
struct DigestFinding {
  Case key;
  Likeness status;
  std::optional<std::string> message{};
  std::optional<std::string> stored{};
  std::optional<std::string> digest{};

  char const* word() const { return likeness_names[static_cast<std::size_t>(status)]; }
};

/// Makes the digest runs that the options name.
class DigestRuns {
 public:
  explicit DigestRuns(DigestsOptions const& options)
      : options_(options), problems_(load_problems(problems_folder(options.catalog))) {
    std::erase_if(problems_, [](Problem const& each) { return each.command.has_value(); });
    CatalogOptions const& catalog = options.catalog;
    file_ = options.file.empty() ? problems_folder(catalog) / "digests/stored.json"
                                 : Path(options.file);
    if (std::filesystem::exists(file_)) {
      stored_ = load_stored_digests(file_);
    } else if (!options.store) {
      throw InputError("{}: no digests are stored there; --store writes them", file_.string());
    }
    Path const program =
        catalog.engine.empty() ? programs_folder() / Case().engine : Path(catalog.engine);
    engine_ = make_engine({Case().engine, Adapter::shower_sim, program});
    engine_->prepare(Seconds(options.timeout));
  }

  std::vector<DigestFinding> run() {
    std::vector<Job> const jobs = plan();
    if (options_.store) make_writable_folder(std::filesystem::absolute(file_).parent_path());
    std::vector<DigestFinding> findings;
    Countdown countdown(jobs.size());
    for (Job const& job : jobs) {
      DigestFinding const& finding = findings.emplace_back(carry_out(job));
      countdown.finish(job.key.name() + ": " + finding.word());
    }
    if (options_.store) {
      std::erase_if(stored_, [&](auto const& entry) {
        return !contains(problems_, entry.first.first, &Problem::name);
      });
      store_digests(file_, stored_);
      note("wrote {}", file_.string());
    }
    return findings;
  }

  std::optional<JsonNode> build() const { return engine_->record().build; }

 private:
  /// Those that the engine runs at all. Throws `InputError` if a filter matches none.
  std::vector<Problem const*> chosen_problems() const {
    Words const& filters = options_.catalog.selection.filters;
    std::vector<Problem const*> chosen;
    for (Problem const& problem : problems_) {
      if (!problem.is_hadronic() && passes_filters(filters, problem.name))
        chosen.push_back(&problem);
    }
    for (std::string const& filter : filters) {
      auto const is_meant = [&](Problem const* problem) {
        return matches_name(filter, problem->name);
      };
      if (std::ranges::any_of(chosen, is_meant)) continue;
      throw InputError("--filter '{}' matches no problem that {} runs; see 'showerbench list'",
                       filter, Case().engine);
    }
    return chosen;
  }

  /// What was asked for by name must be there. What was not is skipped if the engine lacks it.
  std::vector<Job> plan() const {
    Hardware const hardware = detect_hardware();
    Division const division{options_.threads.value_or(hardware.cores)};
    Words modes = options_.modes.empty() ? Words{std::string(cpu_mode)} : options_.modes;
    if (options_.modes.empty() && !options_.store && !hardware.gpus.empty())
      modes.emplace_back("gpu");
    Selection const& selection = options_.catalog.selection;
    Choices const choices =
        selection.choices.or_else({{navigator_names.begin(), navigator_names.end()}});
    std::vector<Job> jobs;
    for (Problem const* problem : chosen_problems()) {
      GeometryLookup const files = find_geometry(*problem, data_folders(options_.catalog));
      for (std::string const& mode : modes) {
        auto const job = [&](Case const& key) {
          return Job{key, engine_.get(), *problem, files, division};
        };
        if (!options_.modes.empty()) require_ability(job({problem->name, mode}));
        for (Case const& key : vary({problem->name, mode}, choices, selection)) {
          if (!selection.choices.is_open()) require_ability(job(key.in_mode(cpu_mode)));
          jobs.push_back(job(key));
        }
      }
    }
    return jobs;
  }

  void require_ability(Job const& job) const {
    if (auto const reason = engine_->limitation(job))
      throw InputError("{}: {}", engine_->entry().program.string(), *reason);
  }

  DigestFinding carry_out(Job const& job) {
    if (auto const obstacle = find_obstacle(job))
      return {job.key, Likeness::skipped, obstacle->message};
    std::pair const name(job.key.problem, job.key.navigator);
    if (options_.store) stored_.erase(name);
    std::int64_t const primaries = job.problem.digest_primaries;
    DigestFinding finding{job.key, Likeness::stale};
    if (auto const entry = stored_.find(name); entry != stored_.end()) {
      finding.stored = entry->second.digest;
      if (!job.geometry.has_hash(entry->second.input_sha256) ||
          entry->second.primaries != primaries) {
        finding.message = fmt::format(
            "the problem's input or files have changed since {} was written; renew it with --store",
            file_.string());
        return finding;
      }
    }
    try {
      finding.digest =
          execute(job, {primaries, 0, true}, Seconds(options_.timeout)).samples[0].digest;
    } catch (Failure const& failure) {
      // A stored digest shows that the navigator can take the geometry.
      finding.status =
          was_tried(failure.status) || finding.stored ? Likeness::failed : Likeness::skipped;
      finding.message = failure.message;
      return finding;
    }
    if (options_.store) {
      stored_[name] = {job.geometry.input_sha256, primaries, finding.digest.value()};
      finding.status = Likeness::stored;
    } else if (finding.stored) {
      finding.status = finding.digest == finding.stored ? Likeness::same : Likeness::differs;
    } else {
      finding.status = Likeness::not_stored;
    }
    return finding;
  }

  DigestsOptions const& options_;
  std::vector<Problem> problems_;
  Path file_;
  StoredDigests stored_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace bench
