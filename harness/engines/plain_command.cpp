#include <nlohmann/json.hpp>
#include <sstream>

#include "engines/engine.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

/// The last JSON object that begins a line. Programs print much else, before it and after.
JsonNode last_object_in(std::string_view text) {
  // So that a long log full of braces is refused quickly.
  constexpr int most_tries = 64;
  int tries = 0;
  for (std::size_t start = text.size(); start > 0 && tries < most_tries;) {
    start = text.rfind('{', start - 1);
    if (start == text.npos) break;
    if (start > 0 && text[start - 1] != '\n') continue;
    ++tries;
    std::istringstream stream{std::string(text.substr(start))};
    try {
      Json object;
      stream >> object;
      return JsonNode::parse(text.substr(start, stream.tellg()), "the program's output");
    } catch (Json::exception const&) {
      continue;
    }
  }
  throw InputError("the program's output has no JSON object that begins a line");
}

JsonNode value_at(JsonNode const& object, std::string const& pointer) try {
  return JsonNode::parse(object.value().at(Json::json_pointer(pointer)).dump(),
                         "the program's output at " + pointer);
} catch (Json::exception const&) {
  throw InputError("the program's output has nothing at {}", pointer);
}

/// Drives any program. Its problems are the catalogue's `command`s or, with none, one run with no
/// arguments. A repeat is one process.
class PlainCommand : public Engine {
 public:
  explicit PlainCommand(EngineEntry const& entry)
      : Engine(entry), whole_(own_problem(entry.name, "One run of " + entry.name)) {
    whole_.command.emplace();
  }

  bool simulates_showers() const override { return false; }

  std::vector<Problem const*> problems(std::vector<Problem> const& catalogue) const override {
    std::vector<Problem const*> const listed = Engine::problems(catalogue);
    return listed.empty() ? std::vector{&whole_} : listed;
  }

  Command command(Job const& job, Work const&) const override {
    bool const has_file = job.problem.input.value() != whole_.input.value();
    return {job.problem.command.value().arguments, has_file ? job.problem.folder : entry().folder};
  }

  Reading read(Job const& job, Work const&, ProcessResult const& process) const override {
    CommandProblem const& problem = job.problem.command.value();
    JsonNode const output =
        problem.reads_output() ? last_object_in(process.output) : parse_result("{}");
    auto const at = [&](std::string const& pointer) { return value_at(output, pointer); };
    Sample sample;
    sample.primaries =
        problem.primaries_at.empty() ? problem.primaries : at(problem.primaries_at).integer(1);
    sample.transport_seconds = problem.seconds_at.empty()
                                   ? process.wall.count()
                                   : at(problem.seconds_at).positive_number();
    sample.host_peak_bytes = process.peak_bytes;
    if (!problem.digest_at.empty()) {
      JsonNode const digest = at(problem.digest_at);
      sample.digest = digest.is_text() ? digest.text() : digest.value().dump();
    }
    Json kept = {{"primaries", sample.primaries}};
    for (auto const& [name, mean, sem] : problem.tallies) {
      kept["per_primary"][name] = {{"mean", at(mean).number()},
                                   {"sem", sem.empty() ? 0 : at(sem).number()}};
    }
    return {sample, parse_result(kept.dump())};
  }

 private:
  Problem whole_;
};

}  // namespace

std::unique_ptr<Engine> make_plain_command(EngineEntry const& entry) {
  return std::make_unique<PlainCommand>(entry);
}

}  // namespace bench
