#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/table.hpp"
#include "tasks/digest_runs.hpp"

namespace bench {
namespace {

long count_of(Likeness status, std::vector<DigestFinding> const& findings) {
  return std::ranges::count(findings, status, &DigestFinding::status);
}

int exit_code_of(std::vector<DigestFinding> const& findings) {
  auto const has = [&](Likeness status) { return count_of(status, findings) > 0; };
  if (has(Likeness::differs) || has(Likeness::failed)) return exit_failure;
  if (has(Likeness::stale)) return exit_bad_input;
  return has(Likeness::same) || has(Likeness::stored) ? exit_success : exit_failure;
}

void print_findings(std::vector<DigestFinding> const& findings) {
  Table table({{"case"}, {"status"}, {"stored"}, {"digest"}, {"why"}});
  for (DigestFinding const& each : findings) {
    table.add_row({each.key.name(), each.word(), one_line(each.stored.value_or("-")),
                   one_line(each.digest.value_or("-")), one_line(each.message.value_or(""))});
  }
  Words counts;
  for (std::size_t status = 0; status < likeness_names.size(); ++status) {
    long const count = count_of(static_cast<Likeness>(status), findings);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, likeness_names[status]));
  }
  fmt::print("{}\n{}: {}.\n", table.text(), format_count(std::ssize(findings), "case"),
             fmt::join(counts, ", "));
}

Json findings_as_json(std::vector<DigestFinding> const& findings) {
  Json cases = Json::array();
  for (DigestFinding const& each : findings) {
    cases.emplace_back(each.key).update({{"status", each.word()},
                                         {"message", each.message},
                                         {"stored", each.stored},
                                         {"digest", each.digest}});
  }
  return cases;
}

}  // namespace

int digests_command(DigestsOptions const& options) {
  DigestRuns runs(options);
  auto const findings = runs.run();
  int const code = exit_code_of(findings);
  if (options.json) {
    fmt::print("{}", json_text({{"format", file_format},
                                {"passes", code == exit_success},
                                {"build", runs.build()},
                                {"cases", findings_as_json(findings)}}));
  } else {
    print_findings(findings);
  }
  return code;
}

}  // namespace bench
