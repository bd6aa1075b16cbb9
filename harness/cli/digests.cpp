#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/table.hpp"
#include "tasks/digest_runs.hpp"

namespace bench {
namespace {

int exit_code_of(std::vector<DigestFinding> const& findings) {
  auto const has = [&](Likeness status) {
    return contains(findings, status, &DigestFinding::status);
  };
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
    long const count =
        std::ranges::count(findings, static_cast<Likeness>(status), &DigestFinding::status);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, likeness_names[status]));
  }
  fmt::print("{}\n{}: {}.\n", table.text(), format_count(std::ssize(findings), "case"),
             joined(counts, ", "));
}

}  // namespace

static void to_json(Json& json, DigestFinding const& finding) {
  json = finding.key;
  json.update({{"status", finding.word()},
               {"message", finding.message},
               {"stored", finding.stored},
               {"digest", finding.digest}});
}

int digests_command(DigestsOptions const& options) {
  DigestRuns runs(options);
  auto const findings = runs.run();
  int const code = exit_code_of(findings);
  if (options.json) {
    fmt::print("{}", document_text({{"passes", code == exit_success},
                                    {"build", runs.build()},
                                    {"cases", findings}}));
  } else {
    print_findings(findings);
  }
  return code;
}

}  // namespace bench
