#include "tests/workspace.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "results/run_folder.hpp"

namespace bench {
namespace {

Path make_scratch_folder() {
  // The space catches any argument that is split as a shell would.
  std::string name = std::filesystem::canonical(testing::TempDir()) / "harness test XXXXXX";
  if (!::mkdtemp(name.data())) throw std::runtime_error("cannot make " + name);
  return name;
}

std::string name_of_row(Json const& row) {
  return row.at("problem").get<std::string>() + "/" + row.at("mode").get<std::string>();
}

}  // namespace

Workspace::Workspace() : root(make_scratch_folder()) {
  ::setenv("FAKE_ENGINE_FOLDER", root.c_str(), 1);
  ::unsetenv("SHOWERBENCH_DATA");
  add_problem("alpha");
  add_problem("beta");
  patch("problems/alpha.json", R"({"suites": ["quick", "full"]})");
  write("systems/rig.json", R"({"format": 1, "cpu": {"model": "Test CPU", "cores": 1},
      "gpus": [{"name": "Test GPU"}], "modes": ["cpu", "gpu"]})");
  write("engine.json", R"({
      "info": {"build": {"commit": "abc"}, "modes": ["cpu", "gpu", "gpu+sync", "mixed"]},
      "rates": {"cpu": 100, "gpu": 5000, "gpu+sync": 4000, "mixed": 5100}, "faults": {}})");
}

Workspace::~Workspace() { std::filesystem::remove_all(root); }

void Workspace::write(Path const& file, std::string const& text) const {
  std::filesystem::create_directories((root / file).parent_path());
  std::ofstream(root / file) << text;
}

Json Workspace::read(Path const& file) const {
  return Json::parse(read_file(root / file, mebibyte));
}

void Workspace::patch(Path const& file, std::string const& changes) const {
  Json content = read(file);
  content.merge_patch(Json::parse(changes));
  write(file, content.dump());
}

void Workspace::add_problem(std::string const& name) const {
  write("problems/" + name + ".gdml", "<gdml/>");
  Json problem = Json::parse(R"({"format": 1, "digest_primaries": 4,
      "input": {"primaries": {"particle": "e-", "energy": 10, "per_event": 50}}})");
  problem["geometry"] = name + ".gdml";
  write("problems/" + name + ".json", problem.dump());
}

void Workspace::set_fault(std::string const& case_name, std::string const& fault) const {
  patch("engine.json", Json{{"faults", {{case_name, fault}}}}.dump());
}

ProcessResult Workspace::showerbench(Words arguments) const {
  arguments.insert(arguments.begin(), SHOWERBENCH_PROGRAM);
  return run_process({arguments, root, ""});
}

ProcessResult Workspace::run(Words const& arguments) const {
  Words all = {"run", "--system", "rig", "--problems", "problems", "--engine", FAKE_ENGINE};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return showerbench(all);
}

std::vector<Path> Workspace::runs() const { return runs_in(root / "results" / "rig"); }

Json Workspace::summary() const { return read(runs().at(0) / summary_file_name); }

Json Workspace::row(std::string const& case_name) const {
  Json const rows = summary().at("cases");
  for (Json const& candidate : rows) {
    if (name_of_row(candidate) == case_name) return candidate;
  }
  throw std::runtime_error("the summary has no " + case_name);
}

Words Workspace::statuses() const {
  Json const rows = summary().at("cases");
  Words lines;
  for (Json const& each : rows) {
    lines.push_back(name_of_row(each) + " " + each.at("status").get<std::string>());
  }
  return lines;
}

std::vector<Json> Workspace::take_inputs() const {
  std::vector<Json> inputs;
  std::ifstream log(root / "inputs.jsonl");
  for (std::string line; std::getline(log, line);) inputs.push_back(Json::parse(line));
  std::filesystem::remove(root / "inputs.jsonl");
  return inputs;
}

bool Workspace::engine_survived() const {
  Descriptor const lock = lock_folder(root, WhenLocked::wait);
  return std::filesystem::exists(root / "survived");
}

void expect_refusal(ProcessResult const& process, std::string const& cause) {
  EXPECT_EQ(process.code, 2) << cause;
  EXPECT_EQ(process.output, "");
  EXPECT_EQ(std::ranges::count(process.log, '\n'), 1) << process.log;
  EXPECT_THAT(process.log, testing::HasSubstr(cause));
}

}  // namespace bench
