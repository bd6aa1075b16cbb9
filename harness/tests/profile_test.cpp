#include <fmt/format.h>

#include "profile/bounds.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

/// What Nsight Compute 2025.3 printed on an H100, for `showerbench profile` in double precision,
/// less the columns that describe the card and the launch, and the minima and maxima.
Path recording(std::string const& name) {
  return fmt::format(SHOWERBENCH_SOURCE_DIR "/harness/tests/data/ncu-h100-{}.csv", name);
}

Counters counters_in(std::string const& output, std::string const& symbol) {
  for (auto const& [name, counters] : read_counters(output)) {
    if (name.find(symbol) != name.npos) return counters;
  }
  throw std::runtime_error("no kernel is called " + symbol);
}

Counters recorded(std::string const& name, std::string const& symbol) {
  return counters_in(read_file(recording(name), mebibyte), symbol);
}

std::string recording_with(std::string const& from, std::string const& to) {
  std::string text = read_file(recording("testem3"), mebibyte);
  return text.replace(text.find(from), from.size(), to);
}

TEST(NsightCompute, RecordedLaunchesGiveAKernelsCounters) {
  Counters const step = recorded("testem3", "6ActionE0E");
  EXPECT_EQ(step.launches, 2);
  EXPECT_DOUBLE_EQ(step.seconds, (1100672 + 1091584) / 2e9);
  EXPECT_EQ(step.registers, 115);
  EXPECT_NEAR(step.theoretical_occupancy.value(), 0.25, 1e-9);
  EXPECT_NEAR(step.achieved_occupancy.value(), 0.24795, 1e-4);
  EXPECT_NEAR(step.active_lanes.value(), (19.88 * 1100672 + 19.87 * 1091584) / (1100672 + 1091584),
              1e-9);
  EXPECT_NEAR(step.fp64_use.value(), 0.34325, 1e-4);
  EXPECT_EQ(step.local_instructions, 0);
  // Of the 7.68 cycles that it gives for a warp's latency.
  EXPECT_NEAR(step.stalls.at("long_scoreboard"), 1.385 / 7.68, 0.002);

  Roofline const roof = step.roofline.value();
  EXPECT_EQ(roof.precision, "double");
  EXPECT_NEAR(roof.flops_per_s, 4.572e12, 1e9);
  EXPECT_NEAR(roof.flops_per_byte, 16.12, 0.01);
  // The card's data sheet has 34 TFLOP/s and 3.35 TB/s.
  EXPECT_NEAR(roof.peak_flops_per_s, 34e12, 1e12);
  EXPECT_NEAR(roof.peak_bytes_per_s, 3.35e12, 0.01e12);
  EXPECT_NEAR(step.memory_use.value(), 0.0846, 0.001);
}

TEST(NsightCompute, SentenceNamesWhatBoundsAKernel) {
  Counters const single = recorded("testem3-single", "6ActionE0E");
  EXPECT_EQ(single.roofline.value().precision, "single");
  EXPECT_EQ(describe_bound(single),
            "Bound by instruction issue, at 66% of its peak; only 18 of 32 lanes are active.");
  EXPECT_THAT(describe_bound(recorded("testem3", "6ActionE5E")).value(),
              AllOf(StartsWith("Bound by latency"), HasSubstr("waiting for loads from memory")));
  EXPECT_THAT(describe_bound(recorded("tilecal", "6ActionE5E")).value(),
              HasSubstr("; only 7 of 32 lanes are active; 128 registers hold occupancy to 25%; "
                        "spills and the stack take 11% of its instructions."));
}

TEST(NsightCompute, MissingMetricIsNullAndDamagedTableIsRefused) {
  Counters const partial = counters_in(recording_with(R"("312415744")", R"("n/a")"), "6ActionE0E");
  EXPECT_EQ(partial.memory_use, std::nullopt);
  EXPECT_FALSE(partial.roofline);
  EXPECT_EQ(describe_bound(partial), std::nullopt);
  EXPECT_EQ(partial.registers, 115);
  Counters const grouped = counters_in(recording_with("312415744", "312,415,744"), "6ActionE0E");
  EXPECT_NEAR(grouped.roofline.value().flops_per_byte, 16.12, 0.01);

  EXPECT_THAT(read_counters("==WARNING== No kernels were profiled.\n"), IsEmpty());
  EXPECT_THAT([] { read_counters(recording_with(R"("312415744",)", "")); },
              ThrowsMessage<InputError>(HasSubstr("line 8 of Nsight Compute's output: expected")));
  EXPECT_THAT([] { read_counters(recording_with(R"("ns","ns")", R"("ms","ms")")); },
              ThrowsMessage<InputError>(HasSubstr("expected times in ns, found ms")));
}

class Profiling : public Workspace {
 protected:
  Profiling() {
    patch("engine.json", R"({
        "actions": {"flight": 0.3, "step": 0.5, "start": 0.1},
        "system": {"kernels": [
          {"name": "start", "symbol": "start", "registers": 32, "local_bytes": 0, "occupancy": 1},
          {"name": "step", "symbol": "6ActionE0E", "registers": 117, "local_bytes": 0,
           "occupancy": 0.25},
          {"name": "flight", "symbol": "6ActionE5E", "registers": 96, "local_bytes": 8,
           "occupancy": 0.3}]},
        "trace": {"population": [[1, 5, 1], [2, 900, 40], [4, 0, 3000]],
                  "cpu_actions": {"compton": 1, "step": 3}}})");
    write_program("ncu",
                  "echo \"$@\" > ../ncu.log; cat " + shell_word(recording("testem3").string()));
    write_program("nsys",
                  R"(echo "$SHOWERBENCH_RANGES $@" > ../nsys.log; touch "${6#*=}.nsys-rep")");
  }

  ProcessResult profile(Words arguments) const {
    arguments.insert(arguments.end(), {"--engine", FAKE_ENGINE});
    Command command = on_rig("profile", arguments);
    command.environment["PATH"] = root.string() + ":/usr/bin:/bin";
    return run_process(command);
  }

  Json stored(std::string const& name) const {
    return read(runs().at(0) / "profiles" / (name + ".json"));
  }
};

TEST_F(Profiling, GpuCaseGetsKernelsPopulationAndTheTopKernelsCounters) {
  Path const folder = night();
  take_inputs();
  auto const process = profile({"alpha", "--top", "2"});
  ASSERT_EQ(process.code, 0) << process.log;
  EXPECT_THAT(process.output, HasSubstr("\nflight: Bound by latency"));
  EXPECT_THAT(runs(), ElementsAre(folder));
  Words modes;
  for (Json const& input : take_inputs()) modes.push_back(input["run"]["mode"]);
  EXPECT_THAT(modes, ElementsAre("gpu", "gpu+sync"));

  Json const found = stored("alpha/gpu");
  EXPECT_EQ(found["primaries"], row("alpha/gpu")["primaries"]);
  EXPECT_EQ(found["population"], Json::parse(R"({"seconds": [0, 1, 3], "tracks": [5, 900, 0]})"));
  EXPECT_NEAR(found["time_in_kernels"], 0.9, 1e-9);
  Json const& kernels = found["kernels"];
  EXPECT_EQ(kernels[0]["name"], "step");
  EXPECT_NEAR(kernels[0]["share"], 5.0 / 9, 1e-9);
  EXPECT_EQ(kernels[0]["counters"]["registers"], 115);
  EXPECT_EQ(kernels[1]["local_bytes"], 8);
  EXPECT_EQ(kernels[2]["counters"], nullptr);
  EXPECT_THAT(read_file(root / "ncu.log", mebibyte),
              AllOf(StartsWith("--clock-control none "),
                    HasSubstr("regex:6ActionE0E|6ActionE5E --launch-skip 80 --launch-count 4 ")));
  EXPECT_THAT(read_file(root / "nsys.log", mebibyte), StartsWith("1 profile --trace=cuda,nvtx "));
  for (Json const& profiler : found["profilers"]) EXPECT_EQ(profiler["status"], "ok");
  EXPECT_THAT(found.dump(), Not(HasSubstr(root.string())));
  EXPECT_THAT(bad_verdicts({"check"}), IsEmpty());
}

TEST_F(Profiling, FailedProfilersLeaveTheRestStanding) {
  auto const reasons = [&] {
    EXPECT_EQ(profile({"alpha/gpu"}).code, 0);
    Json const found = stored("alpha/gpu");
    EXPECT_EQ(found["kernels"].size(), 3U);
    EXPECT_EQ(found["kernels"][0]["counters"], nullptr);
    return Words{found["profilers"][0]["reason"], found["profilers"][1]["reason"]};
  };
  write_program("ncu", "echo '==ERROR== ERR_NVGPUCTRPERM - The user has no permission'; exit 1");
  write_program("nsys", "echo 'no room' >&2; exit 3");
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("refuses this user"), "exit code 3: no room"));
  write_program("ncu",
                "echo '==ERROR== The application returned an error code (1).'\n"
                "echo '==ERROR== No driver' >&2; exit 1");
  EXPECT_EQ(reasons()[0], "==ERROR== No driver");
  write_program("ncu", "echo '==WARNING== Note: Running with unmodified GPU clocks.'");
  write_program("nsys", "true");
  EXPECT_THAT(reasons(), ElementsAre("it profiled none of the kernels", "it wrote no report"));

  for (char const* name : {"ncu", "nsys"}) {
    if (std::filesystem::exists(Path("/usr/local/cuda/bin") / name) ||
        std::filesystem::exists(Path("/usr/bin") / name))
      return;
    std::filesystem::remove(root / name);
  }
  EXPECT_THAT(reasons(), ElementsAre(StartsWith("ncu is not in PATH"), StartsWith("nsys is not")));
}

TEST_F(Profiling, CpuCaseGetsItsActionsAndARunOfItsOwn) {
  Json const printed = Json::parse(profile({"beta/cpu", "--json"}).output);
  EXPECT_EQ(printed, stored("beta/cpu"));
  EXPECT_THAT(statuses(), ElementsAre("beta/cpu ok"));
  EXPECT_EQ(printed["kernels"][0]["name"], "step");
  EXPECT_EQ(printed["kernels"][0]["share"], 0.75);
  EXPECT_EQ(printed["profilers"], Json::array());

  patch("engine.json", R"({"trace": null})");
  EXPECT_THAT(profile({"beta/cpu"}).output, HasSubstr("the engine wrote no trace"));
  EXPECT_EQ(stored("beta/cpu")["population"], nullptr);
  set_fault("beta/cpu", "no-memory");
  auto const failed = profile({"beta/cpu"});
  EXPECT_EQ(failed.code, 1);
  EXPECT_THAT(failed.log, HasSubstr("beta/cpu: out-of-memory: "));
}

TEST_F(Profiling, DryRunPrintsAScriptThatWorksAndRunsNothing) {
  add_problem("it's $(odd)");
  auto const dry = profile({"it's $(odd)/gpu", "--dry-run"});
  EXPECT_THAT(take_inputs(), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(root / "results"));
  auto const shell = run_process({{"sh", "-e"}, root, dry.output});
  EXPECT_EQ(shell.code, 0) << shell.log;
  EXPECT_EQ(take_inputs().at(1)["geometry"], "it's $(odd).gdml");
  EXPECT_THAT(read_file(root / "ncu.log", mebibyte), StartsWith("--clock-control none "));

  write_program("rocprofv3", "");
  EXPECT_THAT(profile({"alpha", "--dry-run", "--timeline", "rocprofv3"}).output,
              HasSubstr("rocprofv3' --kernel-trace --marker-trace "));
  expect_refusal(profile({"*/gpu"}), "matches both alpha/gpu and beta/gpu");
  expect_refusal(profile({"gamma"}), "'gamma' matches no case");
  expect_refusal(profile({"alpha", "--ncu", "nowhere"}), "--ncu nowhere: no program");
}

}  // namespace
}  // namespace bench
