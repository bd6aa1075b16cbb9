#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <iterator>
#include <nlohmann/json.hpp>

#include "io/tests/scratch.hpp"

namespace shower {

using nlohmann::json;

inline constexpr std::string_view slab = R"(<gdml>
<solids>
  <box name="hall" x="100" y="100" z="100" lunit="cm"/>
  <box name="slab" x="20" y="20" z="2" lunit="cm"/>
</solids>
<structure>
  <volume name="slab0x1f"><materialref ref="G4_Pb"/><solidref ref="slab"/></volume>
  <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
    <physvol><volumeref ref="slab0x1f"/></physvol>
  </volume>
</structure>
<setup name="Default" version="1.0"><world ref="world"/></setup>
</gdml>)";

inline constexpr std::string_view input = R"({
  "geometry": "slab.gdml",
  "primaries": {"particle": "e-", "energy": 100, "position": [0, 0, -5], "direction": [0, 0, 1],
                "per_event": 5, "events": 4}
})";

struct Outcome {
  int exit_code = 0;
  std::string output;
  std::string messages;
};

/// Runs a program as a user does, in a folder that holds `slab.gdml` and `in.json`.
class ProgramTest : public ScratchTest {
 protected:
  explicit ProgramTest(std::string program) : program_(std::move(program)) {
    write("slab.gdml", slab);
    write("in.json", input);
  }

  /// Both are shell text. No GPU is visible.
  Outcome start(std::string_view arguments, std::string_view variables = "") const {
    int const status = std::system(
        fmt::format(R"(cd "{}" && CUDA_VISIBLE_DEVICES= {} "{}" </dev/null >output 2>messages {})",
                    folder.string(), variables, program_, arguments)
            .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content("output"), content("messages")};
  }

  /// Runs the input after a JSON merge patch.
  Outcome run(std::string_view patch) const {
    json patched = json::parse(input);
    patched.merge_patch(json::parse(patch));
    write("in.json", patched.dump());
    return start("run in.json");
  }

  std::string content(char const* name) const {
    std::ifstream file(folder / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string program_;
};

inline json result_of(Outcome const& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.messages;
  return json::parse(outcome.output);
}

inline testing::AssertionResult refuses(Outcome outcome, std::string_view cause) {
  if (outcome.exit_code != 2 || !outcome.output.empty() || !outcome.messages.ends_with('\n')) {
    return testing::AssertionFailure()
           << "exit code " << outcome.exit_code << ": " << outcome.messages << outcome.output;
  }
  outcome.messages.pop_back();
  return says(outcome.messages, cause);
}

}  // namespace shower
