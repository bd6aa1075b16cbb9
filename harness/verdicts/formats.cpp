#include "verdicts/formats.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

/// All that is known beyond the verdict's word. It may be empty.
std::string detail_of(Verdict const& verdict) {
  std::string text;
  auto const add = [&](std::string const& part) { text += (text.empty() ? "" : "; ") + part; };
  if (verdict.message) add(*verdict.message);
  if (verdict.ratio) add("ratio " + describe(*verdict.ratio));
  if (verdict.since) add("since " + describe(*verdict.since));
  if (verdict.bad && verdict.baseline) add("last good in " + describe(*verdict.baseline));
  return text;
}

std::string headline(Judgement const& judgement) {
  auto const bad = std::ranges::count_if(judgement.cases, &CaseVerdict::is_bad);
  std::string text = judgement.system + (judgement.is_bad() ? ": BAD" : ": good");
  if (!judgement.run) return text;
  return fmt::format("{}: {} of {} bad in run {}", text, bad,
                     format_count(judgement.cases.size(), "case"), describe(*judgement.run));
}

struct Remark {
  std::string subject;
  char const* aspect;
  Verdict const& verdict;
};

/// The bad verdicts, or else the others that have something to tell.
std::vector<Remark> remarks(Judgement const& judgement, bool bad) {
  std::vector<Remark> all;
  for (CaseVerdict const& each : judgement.cases) {
    for (auto const& [aspect, member] : aspects) {
      Verdict const& verdict = each.*member;
      if (verdict.bad != bad || verdict.is_quiet() || detail_of(verdict).empty()) continue;
      all.push_back({each.key.name(), aspect, verdict});
    }
  }
  return all;
}

std::string case_table(Judgement const& judgement) {
  Table table(
      {{"case"}, {"completion"}, {"physics"}, {"time"}, {"change", Align::right}, {"memory"}});
  for (CaseVerdict const& each : judgement.cases) {
    Words cells = {each.key.name()};
    Table::Tones tones;
    for (auto const& [aspect, member] : standing_aspects) {
      Verdict const& verdict = each.*member;
      if (verdict.bad) tones[cells.size()] = Tone::bad;
      cells.push_back(verdict.word == Verdict().word ? "-" : verdict.word);
      if (member == &CaseVerdict::time)
        cells.push_back(verdict.ratio ? fmt::format("{:+.1f}%", 100 * (verdict.ratio->value - 1))
                                      : "-");
    }
    table.add_row(cells, tones);
  }
  return table.text();
}

std::string markdown_table(std::vector<Remark> const& all) {
  if (all.empty()) return "";
  Table table({{"Case"}, {"Aspect"}, {"Verdict"}, {"Detail"}});
  for (auto const& [subject, aspect, verdict] : all)
    table.add_row({subject, aspect, verdict.word, detail_of(verdict)});
  return table.markdown() + "\n";
}

std::string xml(std::string const& text) {
  constexpr std::string_view special = R"(<>&"')";
  std::string escaped;
  // The way through JSON replaces bytes that are not UTF-8.
  for (char const letter : one_line(Json::parse(json_text(text)).get<std::string>())) {
    escaped += special.find(letter) == special.npos ? std::string(1, letter)
                                                    : fmt::format("&#{};", int{letter});
  }
  return escaped;
}

struct JunitSuite {
  std::string text;
  int tests = 0;
  int failures = 0;
  int skipped = 0;

  void add(std::string const& subject, std::string_view aspect, Verdict const& verdict) {
    std::string const detail = detail_of(verdict);
    std::string const said = xml(detail.empty() ? verdict.word : verdict.word + ": " + detail);
    std::string content = "<system-out>" + said + "</system-out>";
    ++tests;
    if (verdict.bad) {
      ++failures;
      content = fmt::format(R"(<failure type="{}" message="{}"/>)", verdict.word, said);
    } else if (verdict.word == Verdict().word || verdict.word == "missing" ||
               verdict.word == "unsupported") {
      ++skipped;
      content = fmt::format(R"(<skipped message="{}"/>)", said);
    }
    text += fmt::format("  <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml(subject),
                        aspect, content);
  }
};

}  // namespace

std::string describe(Ratio const& ratio) {
  if (ratio.low == ratio.high) return fmt::format("{:.3f}", ratio.value);
  return fmt::format("{:.3f} ({:.3f} to {:.3f})", ratio.value, ratio.low, ratio.high);
}

std::string describe(RunName const& name) {
  if (!name.commit) return name.run;
  return fmt::format("{} (commit {:.12}{})", name.run, *name.commit, name.is_dirty ? "-dirty" : "");
}

void to_json(Json& json, RunName const& name) {
  json = {{"run", name.run}, {"commit", name.commit}};
}

void write_ratio(Json& json, std::optional<Ratio> const& ratio) {
  json["ratio"] = ratio ? Json(ratio->value) : Json();
  json["interval"] = ratio ? Json{ratio->low, ratio->high} : Json();
}

static void to_json(Json& json, Verdict const& verdict) {
  json = {{"verdict", verdict.word},
          {"bad", verdict.bad},
          {"message", verdict.message},
          {"baseline", verdict.baseline},
          {"since", verdict.since}};
  write_ratio(json, verdict.ratio);
}

static void to_json(Json& json, CaseVerdict const& verdicts) {
  json = verdicts.key;
  json.update({{"name", verdicts.key.name()}, {"bad", verdicts.is_bad()}});
  if (auto const& origin = verdicts.origin)
    json.update({{"run", origin->header.run}, {"folder", origin->folder.string()}});
  for (auto const& [aspect, member] : aspects) json[aspect] = verdicts.*member;
}

static void to_json(Json& json, Judgement const& judgement) {
  auto const& run = judgement.run;
  json = {{"system", judgement.system},
          {"run", run ? Json(run->run) : Json()},
          {"folder", run ? Json(judgement.folder.string()) : Json()},
          {"started", run ? Json(run->started) : Json()},
          {"commit", run ? Json(run->commit()) : Json()},
          {"hardware", run ? Json(describe(run->detected)) : Json()},
          {"bad", judgement.is_bad()},
          {"stale", judgement.is_stale},
          {"faults", judgement.faults},
          {"warnings", judgement.warnings},
          {"cases", judgement.cases}};
}

std::string verdicts_as_text(std::vector<Judgement> const& judgements, bool brief) {
  std::string text;
  auto const add_remarks = [&](Judgement const& judgement, bool bad) {
    for (auto const& [subject, aspect, verdict] : remarks(judgement, bad)) {
      text += paragraph(fmt::format("{}{}: {} {}: {}", bad ? "BAD " : "", subject, aspect,
                                    verdict.word, detail_of(verdict)),
                        bad ? Tone::bad : Tone::plain);
    }
  };
  for (Judgement const& judgement : judgements) {
    if (brief && !judgement.is_bad()) continue;
    if (!text.empty()) text += "\n";
    if (!brief && !judgement.cases.empty()) text += case_table(judgement) + "\n";
    if (!brief) add_remarks(judgement, false);
    add_remarks(judgement, true);
    for (std::string const& fault : judgement.faults) text += paragraph("BAD " + fault, Tone::bad);
    text += paragraph(headline(judgement), judgement.is_bad() ? Tone::bad : Tone::good);
  }
  return text;
}

Json verdicts_as_json(std::vector<Judgement> const& judgements) {
  return {{"format", file_format},
          {"bad", std::ranges::any_of(judgements, &Judgement::is_bad)},
          {"systems", judgements}};
}

std::string verdicts_as_markdown(std::vector<Judgement> const& judgements) {
  std::string text;
  for (Judgement const& judgement : judgements) {
    text += "## " + markdown(headline(judgement)) + "\n\n";
    for (std::string const& fault : judgement.faults)
      text += "**Fault:** " + markdown(fault) + "\n\n";
    text += markdown_table(remarks(judgement, true));
    for (std::string const& warning : judgement.warnings)
      text += "Warning: " + markdown(warning) + "\n\n";
    if (auto const others = remarks(judgement, false); !others.empty()) {
      text += "### Not bad, but changed or not run\n\n" + markdown_table(others);
    }
  }
  return text;
}

std::string verdicts_as_junit(std::vector<Judgement> const& judgements) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (Judgement const& judgement : judgements) {
    JunitSuite suite;
    if (judgement.faults.empty()) suite.add(judgement.system, "run", {"ok"});
    for (std::string const& fault : judgement.faults)
      suite.add(judgement.system, "run", {"fault", true, fault});
    for (CaseVerdict const& each : judgement.cases) {
      for (auto const& [aspect, member] : aspects) {
        bool const is_extra = member == &CaseVerdict::kernels || member == &CaseVerdict::work;
        if (!is_extra || (each.*member).word != Verdict().word)
          suite.add(each.key.name(), aspect, each.*member);
      }
    }
    text += fmt::format(
        " <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{} "
        "</testsuite>\n",
        xml(judgement.system), suite.tests, suite.failures, suite.skipped, suite.text);
  }
  return text + "</testsuites>\n";
}

}  // namespace bench
