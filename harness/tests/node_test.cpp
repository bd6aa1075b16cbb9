#include "catalog/node.hpp"

#include "catalog/detect.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Node : public Workspace {
 protected:
  /// On a machine with three cards.
  ProcessResult with_cards(Command command, std::optional<std::string> const& visible) const {
    command.environment = {{"LD_LIBRARY_PATH", FAKE_NVML_FOLDER}, {"FAKE_NVML_CARDS", "4"}};
    if (visible) command.environment["CUDA_VISIBLE_DEVICES"] = *visible;
    return run_process(command);
  }
};

TEST_F(Node, EachInstanceGetsACardAndItsShareOfTheCores) {
  Hardware const detected{"CPU", 9, {{"A", {}, "GPU-a"}, {"A", {}, "GPU-b"}}};
  System system = make_system("node", detected);
  system.site.instances.reset();
  std::vector const cpus = {0, 8, 1, 9, 2, 10, 3, 11, 4};
  Division division = divide_node(system, detected, cpus);
  EXPECT_EQ(division.cores, 4);
  ASSERT_EQ(division.slots.size(), 2U);
  EXPECT_THAT(division.slots[1].cpus, ElementsAre(2, 10, 3, 11));
  EXPECT_EQ(division.slots[1].environment.at("CUDA_VISIBLE_DEVICES"), "GPU-b");

  system.site.instances = 4;
  system.site.bind = false;
  division = divide_node(system, detected, cpus);
  EXPECT_THAT(division.slots.at(1).cpus, IsEmpty());
  EXPECT_EQ(division.slots[1].environment.at("CUDA_VISIBLE_DEVICES"), "GPU-a");
}

TEST_F(Node, QuotaOfAnyGroupAboveTheProcessLimitsTheCores) {
  auto const cores = [&] { return cores_within_quota(64, root / "cgroup", root / "fs"); };
  EXPECT_EQ(cores(), 64);
  write("cgroup", "0::/slurm/job\n");
  write("fs/slurm/job/cpu.max", "max 100000\n");
  EXPECT_EQ(cores(), 64);
  write("fs/slurm/cpu.max", "250000 100000\n");
  EXPECT_EQ(cores(), 3);
  write("cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
  write("fs/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  write("fs/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cores(), 64);
  write("fs/cpu,cpuacct/job/cpu.cfs_quota_us", "800000\n");
  EXPECT_EQ(cores(), 8);
}

TEST_F(Node, DetectSeesOnlyTheVisibleCards) {
  auto const detect = [&](std::optional<std::string> const& visible) {
    return Json::parse(
        with_cards({{SHOWERBENCH_PROGRAM, "system", "detect", "--json", "--force"}, root}, visible)
            .output);
  };
  EXPECT_EQ(detect(std::nullopt)["gpus"].size(), 3U);
  EXPECT_EQ(detect(std::nullopt)["instances"], "per-gpu");
  EXPECT_EQ(detect("GPU-3,0")["gpus"].size(), 2U);
  EXPECT_EQ(detect("1,-1,2")["gpus"].size(), 1U);
  EXPECT_EQ(detect("")["modes"], Json({"cpu", "g4", "cpu+g4"}));
}

TEST_F(Node, OneInstanceGetsTheMeteredCardByItsUuid) {
  ASSERT_EQ(with_cards(on_rig("run", {"--engine", FAKE_ENGINE}), "1").code, 0);
  EXPECT_EQ(take_lines("places.jsonl").back()["CUDA_VISIBLE_DEVICES"], "GPU-2-uuid");
}

TEST_F(Node, InstancesRunAtOnceAndAddUpToTheNode) {
  patch("systems/rig.json", R"({"cpu": {"cores": 2}, "instances": "per-gpu",
      "gpus": [{"name": "A"}, {"name": "A"}, {"name": "A"}], "environment": {"SITE_SETTING": 7}})");
  // Each instance waits until it has seen the other start.
  write_program("engine", R"(cd "$FAKE_ENGINE_FOLDER"; touch "on-$CUDA_VISIBLE_DEVICES"
[ "$1" = info ] || until [ -e on-GPU-3-uuid ] && [ -e on-GPU-1-uuid ]; do sleep 0.01; done
exec ')" FAKE_ENGINE R"(' "$@")");
  auto const process = with_cards(
      on_rig("run", {"--engine", "engine", "--filter", "alpha/gpu", "--timeout", "60"}), "2,0");
  ASSERT_EQ(process.code, 0) << process.log;
  Json const gpu = row("alpha/gpu");
  EXPECT_EQ(gpu["instances"], 2);
  EXPECT_EQ(gpu["rates"].size(), 5U);
  EXPECT_DOUBLE_EQ(gpu["primaries_per_s"].get<double>(), 5000);
  EXPECT_DOUBLE_EQ(gpu["node_primaries_per_s"].get<double>(), 10000);
  EXPECT_THAT(process.output, HasSubstr("node's events/s"));
  std::map<std::string, Json> cpus;
  for (Json const& place : take_lines("places.jsonl")) {
    cpus[place.at("CUDA_VISIBLE_DEVICES")] = place.at("cpus");
    EXPECT_EQ(place.at("SITE_SETTING"), "7");
  }
  EXPECT_EQ(cpus["GPU-1-uuid"] != cpus["GPU-3-uuid"], allowed_cpus().size() > 1);
}

TEST_F(Node, InstanceThatFailsEndsTheOthers) {
  patch("systems/rig.json",
        R"({"cpu": {"cores": 2}, "instances": 2, "gpus": [{"name": "A"}, {"name": "A"}]})");
  write_program(
      "engine",
      R"([ "$CUDA_VISIBLE_DEVICES" = GPU-1-uuid ] && sleep 600; echo "lost the card" >&2; exit 1)");
  EXPECT_EQ(with_cards(on_rig("run", {"--engine", "engine", "--filter", "alpha/gpu"}), "0,1").code,
            1);
  EXPECT_EQ(row("alpha/gpu")["message"], "digest run: instance 1: exit code 1: lost the card");
  EXPECT_THAT(processes_left(), IsEmpty());
}

TEST_F(Node, ModulesAreLoadedAndTheSiteIsNotStored) {
  write(".bash_profile", R"(module() { export LOADED="$LOADED[$2]"; })");
  patch(
      "systems/rig.json",
      R"json({"modules": ["cuda/13", "a b'; $(exit)"], "launcher": "local", "slurm": {"account": "secret"}})json");
  Command command = on_rig("run", {"--engine", FAKE_ENGINE, "--filter", "alpha/cpu"});
  command.environment["HOME"] = root;
  auto const process = run_process(command);
  ASSERT_EQ(process.code, 0) << process.log;
  EXPECT_EQ(take_lines("places.jsonl").at(0)["LOADED"], "[cuda/13][a b'; $(exit)]");
  EXPECT_THAT(summary().dump(), Not(HasSubstr("secret")));
}

TEST_F(Node, BadSiteIsRefusedByItsPlace) {
  Json const good = read("systems/rig.json");
  for (auto const& [change, cause] : std::map<std::string, std::string>{
           {R"({"slurm": {"account": "a\nrm x"}})",
            "slurm.account: expected some text, on one line"},
           {R"({"slurm": {"partiton": "p"}})", "did you mean \"partition\""},
           {R"({"slurm": {"options": ["exclusive"]}})", "slurm.options[0]: expected an option"},
           {R"({"environment": {"A;B": "x"}})", "a variable's name"},
           {R"({"instances": 2})", "instances: more than the cores"},
           {R"({"launcher": "pbs"})", "one of local, slurm"},
           {R"({"engines": [{"adapter": "celer-sim"}]})", "\"program\" is missing"}}) {
    write("systems/rig.json", good.dump());
    patch("systems/rig.json", change);
    expect_refusal(run(), cause);
  }
}

}  // namespace
}  // namespace bench
