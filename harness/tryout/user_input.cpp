#include "tryout/user_input.hpp"

#include "catalog/modes.hpp"
#include "engines/outputs.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

/// The engine's limit on a run's primaries. One that asks for a tenth of it ends by a signal.
constexpr std::int64_t most_primaries = 1'000'000'000'000;

Json at(JsonNode const& root, char const* pointer) {
  Json::json_pointer const place(pointer);
  return root.value().contains(place) ? root.value()[place] : Json();
}

}  // namespace

UserInput::UserInput(std::string const& text, Path const& file)
    : file_(file), root_(JsonNode::parse(text, file)) {
  root_["geometry"].text();
  for (char const* key : {"events", "per_event", "passes", "first_event"}) {
    if (auto const count = root_["primaries"].find(key))
      count->integer(key == std::string_view("first_event") ? 0 : 1, most_primaries);
  }
  auto const run = root_.find("run");
  if (auto const mode = run ? run->find("mode") : std::nullopt) mode->one_of(mode_names);
  threads();
}

Words UserInput::folder_options() const {
  auto const given = root_.find("allow_folders");
  if (!given) return {};
  return list_of(
      given->is_text() ? Words{given->text()} : root_.texts("allow_folders"),
      [&](std::string const& name) { return "--allow-folder=" + (folder() / name).string(); });
}

bool UserInput::is_hadronic() const { return !at(root_, "/physics/hadronic").is_null(); }

bool UserInput::is_single() const { return at(root_, "/run/precision") == "single"; }

std::int64_t UserInput::per_event() const {
  return root_["primaries"].optional_count("per_event").value_or(1);
}

std::optional<int> UserInput::threads() const {
  if (at(root_, "/run/threads").is_null()) return std::nullopt;
  return static_cast<int>(root_["run"]["threads"].integer(1, 4096));
}

Json UserInput::sized(std::string const& mode, int threads, Amount const& amount) const {
  Json input = root_.value();
  Json& source = input["primaries"];
  source.erase("first_event");
  if (has_event_file()) {
    JsonNode const given = root_["primaries"];
    if (auto const events = given.optional_count("events"))
      source["events"] = given.optional_count("first_event").value_or(0) + *events;
    if (amount.events) source["events"] = *amount.events;
    source["passes"] = amount.passes;
  } else {
    source["events"] = amount.events.value_or(std::max(most_primaries / 10 / amount.per_event, 1L));
    source["per_event"] = amount.per_event;
  }
  Json& run = input["run"];
  run["mode"] = mode;
  run.erase("threads");
  if (mode == cpu_mode || needs_geant4(mode)) run["threads"] = threads;
  // Two cores feed the GPU.
  if (mode == "mixed") run["threads"] = std::max(threads - 2, 1);
  if (mode == geant4_mode) run = {{"mode", mode}, {"threads", threads}};
  return input;
}

Command UserInput::with_outputs(std::string const& mode, int threads, Amount const& amount) const {
  Json input = sized(mode, threads, amount);
  if (input.value("dose", Json()).is_string()) input["dose"] = Json::object();
  if (input.value("dose", Json()).is_object()) input["dose"].erase("file");
  Path const scratch = redirect_outputs(input, {});
  return {
      .arguments = {"run", "-"}, .folder = folder(), .input = json_text(input), .scratch = scratch};
}

Command UserInput::for_sums(std::string const& mode, int threads, Amount const& amount) const {
  Json input = sized(mode, threads, amount);
  for (char const* key : output_keys) input.erase(key);
  for (char const* key : {"dose", "scores"}) input.erase(key);
  // They suit one mode.
  for (char const* key : {"track_slots", "primary_batch", "secondary_factor", "streams"})
    input["run"].erase(key);
  if (mode == geant4_mode && !at(root_, "/physics/cross_section_scale").is_null())
    input["physics"].erase("cross_section_scale");
  return {{"run", "-"}, folder(), json_text(input)};
}

Words UserInput::remarks() const {
  Words remarks;
  Words outputs = outputs_of(root_.value());
  if (root_.find("dose")) outputs.emplace_back("dose");
  if (!outputs.empty()) {
    remarks.push_back(
        fmt::format("Your files ({}) were not written, and the rates are without them.",
                    joined(outputs, ", ")));
  }
  if (root_["primaries"].optional_count("first_event") > 0)
    remarks.emplace_back("The samples start at event 0, and not at first_event.");
  if (!at(root_, "/physics/cross_section_scale").empty())
    remarks.emplace_back("Geant4's cross sections were not scaled.");
  return remarks;
}

}  // namespace bench
