#include "tasks/store.hpp"

#include <fmt/ranges.h>

#include "results/run_folder.hpp"
#include "verdicts/judgement.hpp"
#include "verdicts/same_bits.hpp"

namespace bench {

JudgedSystems judge_systems(std::vector<Path> const& folders, Path const& results, double max_age) {
  std::vector<Path> others;
  std::error_code absent;
  for (Path const& folder : std::filesystem::directory_iterator(results, absent)) {
    auto const is_same = [&](Path const& own) {
      return std::filesystem::equivalent(own, folder, absent);
    };
    if (!runs_in(folder).empty() && std::ranges::none_of(folders, is_same))
      others.push_back(folder);
  }
  std::ranges::sort(others);
  others.insert(others.begin(), folders.begin(), folders.end());

  JudgedSystems all;
  for (Path const& folder : others) {
    History const& history = all.histories.emplace_back(load_history(folder));
    require_fresh(all.judgements.emplace_back(judge_history(history)), max_age);
  }
  require_same_bits(all.histories, all.judgements);
  Words bad;
  for (Judgement const& other : std::span(all.judgements).subspan(folders.size())) {
    if (other.is_bad()) bad.push_back(other.system);
  }
  all.histories.resize(folders.size());
  all.judgements.resize(folders.size());
  if (!bad.empty()) {
    all.judgements.front().warnings.push_back(
        fmt::format("bad, and left out here: {}; 'check --all' tells why", fmt::join(bad, ", ")));
  }
  return all;
}

}  // namespace bench
