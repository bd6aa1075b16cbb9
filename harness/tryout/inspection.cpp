#include "tryout/inspection.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr std::size_t most_overlaps_listed = 3;

Point read_point(JsonNode const& node) {
  auto const parts = node.elements();
  if (parts.size() != 3) node.expected("three numbers");
  return {parts[0].number(), parts[1].number(), parts[2].number()};
}

Box read_box(JsonNode const& node) { return {read_point(node["low"]), read_point(node["high"])}; }

std::string describe_overlap(JsonNode const& overlap) {
  auto const sibling = overlap.find("sibling");
  auto const [x, y, z] = read_point(overlap["point"]);
  return fmt::format("'{}' {} '{}' by {:.3g} cm at ({:.6g}, {:.6g}, {:.6g})",
                     overlap["daughter"]["volume"].text(), sibling ? "overlaps" : "pokes out of",
                     (sibling ? (*sibling)["volume"] : overlap["mother"]).text(),
                     overlap["depth"].number(), x, y, z);
}

Words describe_deepest(JsonNode const& list) {
  Words lines = list_of(list.elements(), describe_overlap);
  lines.resize(std::min(lines.size(), most_overlaps_listed));
  return lines;
}

Inspection read_inspection(JsonNode const& report) {
  JsonNode const counts = report["counts"];
  JsonNode const bounds = report["bounds"];
  Inspection found{.logical_volumes = counts["logical_volumes"].integer(0),
                   .touchables = counts["touchables"].number(),
                   .has_sensitive_volumes = counts["sensitive_volumes"].number() > 0,
                   .world = read_box(bounds["world"]),
                   .contents = read_box(bounds.find("contents").value_or(bounds["world"])),
                   .setup_seconds = report["time"]["setup"].number()};
  if (auto const list = report.find("overlaps")) {
    found.overlaps = {std::ssize(list->elements()), report["search"]["complete"].flag(),
                      describe_deepest(*list)};
  }
  return found;
}

}  // namespace

Inspection inspect(Path const& program, Path const& geometry, Words const& options,
                   Seconds for_overlaps) {
  Command command{.arguments = {program, "check", "--json"}, .timeout = for_overlaps};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  command.arguments.push_back(geometry);
  ProcessResult process = run_process(command);
  if (process.ending == Ending::timed_out) {
    command.arguments.emplace_back("--no-overlaps");
    command.timeout = Command().timeout;
    process = run_process(command);
  }
  if (has_refused(process)) return {refusal_of(process)};
  // An overlap gives exit code 1, and a report.
  if (process.ending != Ending::exited || process.code > 1 || process.output.empty())
    throw std::runtime_error(fmt::format("cannot check the geometry ({})", process.describe()));
  return read_inspection(JsonNode::parse(process.output, "the check of the geometry"));
}

std::optional<Overlaps> overlaps_in_result(JsonNode const& result) {
  auto const overlaps = result.find("overlaps");
  if (!overlaps) return std::nullopt;
  return Overlaps{(*overlaps)["found"].integer(0), false, describe_deepest((*overlaps)["deepest"])};
}

std::string refusal_of(ProcessResult const& process) {
  Words const lines = lines_of(process.log);
  if (lines.empty()) return process.describe();
  std::string const& line = lines.back();
  std::size_t const end = line.find(": ");
  return line.starts_with("shower-") && end != line.npos ? line.substr(end + 2) : line;
}

}  // namespace bench
