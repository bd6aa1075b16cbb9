#include "tests/workspace.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "results/run_folder.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

Path make_scratch_folder() {
  // The space catches any argument that is split as a shell would.
  static Path const parent = std::filesystem::canonical(testing::TempDir());
  std::string name = parent / "harness test XXXXXX";
  if (!::mkdtemp(name.data())) throw std::runtime_error("cannot make " + name);
  return name;
}

std::string name_of_row(Json const& row) {
  Case const key{row.at("problem"), row.at("mode"), Case().engine, row.at("navigator"),
                 row.at("precision")};
  return row.at("engine") == key.engine ? key.name() : key.problem + "/" + key.mode;
}

}  // namespace

Workspace::Workspace() : root(make_scratch_folder()) {
  ::setenv("FAKE_ENGINE_FOLDER", root.c_str(), 1);
  // Tests that run at once must not wait for their turns on the cores.
  ::setenv("TMPDIR", root.c_str(), 1);
  for (char const* name : {"SHOWERBENCH_DATA", "SLURM_JOB_ID", "CUDA_VISIBLE_DEVICES",
                           "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"})
    ::unsetenv(name);
  add_problem("alpha");
  add_problem("beta");
  patch("problems/alpha.json", R"({"suites": ["quick", "full"]})");
  write("systems/rig.json", R"({"format": 1, "cpu": {"model": "Test CPU", "cores": 1},
      "gpus": [{"name": "Test GPU"}], "modes": ["cpu", "gpu"], "precisions": ["double"]})");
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

Command Workspace::on_rig(std::string const& command, Words const& arguments) const {
  Words all = {SHOWERBENCH_PROGRAM, command, "--system", "rig", "--problems", "problems"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return {all, root};
}

ProcessResult Workspace::run(Words const& arguments) const {
  Command command = on_rig("run", arguments);
  command.arguments.insert(command.arguments.end(), {"--engine", FAKE_ENGINE});
  return run_process(command);
}

void Workspace::write_program(Path const& file, std::string const& text) const {
  write(file, "#!/bin/sh\n" + text + "\n");
  std::filesystem::permissions(root / file, std::filesystem::perms::owner_all);
}

void Workspace::write_engine(Path const& file, std::string const& changes) const {
  write_program(
      file, "FAKE_ENGINE_PATCH=" + shell_word(changes) + " " + shell_word(FAKE_ENGINE) + " \"$@\"");
}

Path Workspace::night(Words const& arguments) {
  run(arguments);
  return date_back();
}

Path Workspace::date_back() {
  Path const folder =
      root / "results/rig" / ("2001-01-01T" + std::to_string(100000 + ++nights) + "Z");
  std::filesystem::rename(runs().at(0), folder);
  patch(folder / summary_file_name, Json{{"run", folder.filename().string()}}.dump());
  return folder;
}

Words Workspace::bad_verdicts(Words arguments) const {
  arguments.emplace_back("--json");
  auto const process = showerbench(arguments);
  Json const system = Json::parse(process.output).at("systems").at(0);
  Words bad = system.at("faults");
  for (Json const& each : system.at("cases")) {
    for (std::string const aspect : {"completion", "physics", "time", "memory"}) {
      if (each.at(aspect).at("bad") == false) continue;
      bad.push_back(name_of_row(each) + " " + aspect + " " +
                    each[aspect].at("verdict").get<std::string>());
    }
  }
  EXPECT_EQ(process.code, bad.empty() ? 0 : 1) << process.log;
  return bad;
}

Json Workspace::verdict(std::string const& case_name, std::string const& aspect) const {
  Json const all = Json::parse(showerbench({"check", "--json"}).output);
  for (Json const& each : all.at("systems").at(0).at("cases")) {
    if (each.at("name") == case_name) return each.at(aspect);
  }
  throw std::runtime_error("there is no verdict on " + case_name);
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

std::vector<Json> Workspace::take_lines(Path const& file) const {
  std::vector<Json> inputs;
  std::ifstream log(root / file);
  for (std::string line; std::getline(log, line);) inputs.push_back(Json::parse(line));
  std::filesystem::remove(root / file);
  return inputs;
}

bool Workspace::engine_survived() const {
  Descriptor const lock = lock_folder(root, WhenLocked::wait);
  return std::filesystem::exists(root / "survived");
}

Words Workspace::processes_left() const {
  Words left;
  for (int attempt = 0; attempt < 200; ++attempt) {
    left.clear();
    for (Path const& process : std::filesystem::directory_iterator("/proc")) {
      std::error_code gone;
      Path const folder = std::filesystem::read_symlink(process / "cwd", gone);
      if (folder.string().starts_with(root.string()))
        left.push_back(std::filesystem::read_symlink(process / "exe", gone));
    }
    if (left.empty()) break;
    pause_for(Seconds(0.05));
  }
  return left;
}

void expect_refusal(ProcessResult const& process, std::string const& cause) {
  EXPECT_EQ(process.code, 2) << cause;
  EXPECT_EQ(process.output, "");
  EXPECT_EQ(std::ranges::count(process.log, '\n'), 1) << process.log;
  EXPECT_THAT(process.log, testing::HasSubstr(cause));
}

}  // namespace bench
