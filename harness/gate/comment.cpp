#include "gate/comment.hpp"

#include <set>
#include <sstream>

#include "support/error.hpp"
#include "support/table.hpp"
#include "support/words.hpp"
#include "verdicts/formats.hpp"

namespace bench {
namespace {

struct Trailer {
  std::set<std::string> names;  ///< Of aspects.
  Words globs;
};

Trailer parse_trailer(std::string const& text) {
  Trailer trailer;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    Words const names = split(word, ',');
    auto const is_aspect = [](std::string const& name) {
      return contains(aspects, name, &Aspect::name);
    };
    if (trailer.globs.empty() && std::ranges::all_of(names, is_aspect)) {
      trailer.names.insert(names.begin(), names.end());
    } else {
      trailer.globs.push_back(word);
    }
  }
  return trailer;
}

std::string cell_of(Verdict const& verdict) {
  if (verdict.word == Verdict().word) return "-";
  std::string const word = verdict.bad ? "**" + verdict.word + "**" : verdict.word;
  return verdict.ratio ? fmt::format("{} {:+.1f}%", word, 100 * (verdict.ratio->value - 1)) : word;
}

bool is_quiet(CaseVerdict const& verdicts) {
  return std::ranges::all_of(
      aspects, [&](Aspect const& each) { return (verdicts.*each.verdict).is_quiet(); });
}

/// Of a long list, only the cases that have something to tell.
std::string table_of(std::vector<CaseVerdict> const& cases) {
  constexpr std::size_t few = 12;
  std::string rows;
  std::size_t quiet = 0;
  for (CaseVerdict const& each : cases) {
    if (cases.size() > few && is_quiet(each)) {
      ++quiet;
      continue;
    }
    rows += fmt::format("| {} | {} | {} | {} | {} | {} |\n", markdown(each.key.name()),
                        cell_of(each.completion), cell_of(each.physics), cell_of(each.work),
                        cell_of(each.time), cell_of(each.memory));
  }
  if (!rows.empty())
    rows = "| Case | Run | Physics | Work | Time | Memory |\n|---|---|---|---|---|---|\n" + rows +
           "\n";
  return quiet == 0 ? rows : rows + format_count(quiet, "case") + " had no change.\n\n";
}

/// As code, so that a function's name stays whole and nothing in it is acted on.
std::string as_code(std::string text) {
  std::ranges::replace(text, '`', '\'');
  return "`" + one_line(text) + "`";
}

}  // namespace

void apply_trailers(Words const& trailers, Judgement& judgement) {
  for (std::string const& text : trailers) {
    auto const [names, globs] = parse_trailer(text);
    bool is_used = false;
    for (CaseVerdict& each : judgement.cases) {
      for (auto const& [name, member] : aspects) {
        if (!names.contains(name) || !matches(globs, each.key)) continue;
        is_used = true;
        Verdict& verdict = each.*member;
        if (!verdict.bad || !verdict.can_be_accepted()) continue;
        verdict.message = verdict.word + ": " + verdict.message.value_or("");
        verdict.word = "accepted";
        verdict.bad = false;
      }
    }
    if (is_used || judgement.cases.empty()) continue;
    judgement.warnings.push_back(
        fmt::format("the trailer '{}: {:.80}' names no aspect or no case, and accepts nothing",
                    accept_trailer, text));
  }
}

std::string gate_comment(Judgement const& judgement, std::string const& range) {
  std::string text = fmt::format("## showerbench: {} {}\n\n", range,
                                 judgement.is_bad() ? "does not pass" : "passes");
  for (std::string const& fault : judgement.faults) text += "**Fault:** " + as_code(fault) + "\n\n";
  text += table_of(judgement.cases);
  std::string remarks;
  std::set<std::string> acceptable;
  for (CaseVerdict const& each : judgement.cases) {
    for (auto const& [name, member] : aspects) {
      Verdict const& verdict = each.*member;
      if (verdict.bad && verdict.can_be_accepted()) acceptable.insert(name);
      if (!verdict.message || verdict.word == "inconclusive" || verdict.word == "compatible")
        continue;
      remarks += fmt::format("- {}, {}: {}{}\n", markdown(each.key.name()), name,
                             as_code(*verdict.message),
                             verdict.ratio ? "; new over old is " + describe(*verdict.ratio) : "");
    }
  }
  for (std::string const& warning : judgement.warnings) remarks += "- " + markdown(warning) + "\n";
  if (!remarks.empty()) text += remarks + "\n";
  if (!acceptable.empty()) {
    text += fmt::format("If that is intended, end a commit's message with `{}: {}`.\n",
                        accept_trailer, joined(acceptable, ","));
  }
  return text;
}

}  // namespace bench
