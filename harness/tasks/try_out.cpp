#include "tasks/try_out.hpp"

#include <fmt/ranges.h>

#include "catalog/detect.hpp"
#include "support/error.hpp"
#include "support/scratch_folder.hpp"
#include "support/words.hpp"
#include "tasks/locations.hpp"
#include "tryout/beam.hpp"

namespace bench {
namespace {

/// The most of the time that the search for overlaps may take, and that is kept for the pictures.
constexpr double side_share = 0.25;
constexpr double python_seconds = 3;

Path without_gz(Path const& file) {
  return file.extension() == ".gz" ? file.stem() : file.filename();
}

bool is_geometry(Path const& file) {
  Words const endings = {".gdml", ".GDML", ".xml"};
  return contains(endings, without_gz(file).extension().string());
}

/// Under a name that is free or has just this text, since the user may have edited an earlier one.
Path save_input(std::string const& text, Path const& folder, std::string const& name) {
  make_writable_folder(folder);
  for (int count = 1;; ++count) {
    Path const file =
        folder / (count == 1 ? name + ".json" : fmt::format("{}-{}.json", name, count));
    if (!std::filesystem::exists(file)) write_atomically(file, text);
    if (std::filesystem::file_size(file) == text.size() && read_file(file, text.size()) == text)
      return file;
  }
}

/// A plane that holds the beam, or else the origin.
Words slice_options(UserInput const& input) {
  auto const point = [&](char const* key, Point const& usual) {
    Json const given = input.primaries().value(key, Json());
    return given.is_array() ? given.get<Point>() : usual;
  };
  Point const direction = point("direction", {0, 0, 1});
  std::array axes = {2, 0, 1};
  std::ranges::stable_sort(axes, std::greater(),
                           [&](int axis) { return std::abs(direction[axis]); });
  return {fmt::format("--plane={}{}", "xyz"[axes[0]], "xyz"[axes[1]]),
          fmt::format("--at={}", point("position", {})[axes[2]]), "--pixels=600"};
}

void draw(Answer& answer, UserInput const& input, Path const& program, Path const& folder) {
  ScratchFolder const scratch(std::filesystem::temp_directory_path());
  std::vector<Command> commands;
  Words names;
  auto const add = [&](std::string const& name, std::initializer_list<Words> parts) {
    Words words = {plot_program(), "--format=png",
                   "--output=" + std::filesystem::absolute(folder).string(), "--" + name};
    for (Words const& part : parts) words.insert(words.end(), part.begin(), part.end());
    commands.push_back({words, scratch.path()});
    names.push_back(name);
  };
  Words results;  // Their names are the legend.
  for (ModeAnswer const& each : answer.modes) {
    ModeRun const& run = each.run;
    if (run.primaries == 0 || (*run.result)["per_primary"]["total_deposit"]["mean"].number() <= 0)
      continue;
    write_output(scratch.path() / results.emplace_back(run.mode), run.result->value().dump());
  }
  if (!results.empty()) add("profile", {results});
  if (!answer.geometry.refusal) {
    add("slice", {{input.geometry(), "--engine=" + program.string()},
                  slice_options(input),
                  input.folder_options()});
  }
  auto processes = run_processes(commands);
  for (std::size_t i = 0; i < names.size(); ++i) {
    ProcessResult& process = processes[i];
    if (process.ending == Ending::abandoned) process = run_process(commands[i]);
    if (process.code == 127) {
      answer.remarks.emplace_back(
          "Nothing was drawn: showerbench-plot is not in PATH; docs/guides/building.md tells how "
          "to install it.");
      return;
    }
    if (process.succeeded()) {
      answer.pictures.push_back(folder / (names[i] + ".png"));
    } else {
      answer.remarks.push_back(
          fmt::format("The {} was not drawn ({}).", names[i], process.describe()));
    }
  }
}

/// Chooses a beam for a geometry, and says which. Returns the file of the input that has it.
Path make_input(Answer& answer, TryOptions const& options, Path const& program,
                Path const& folder) {
  if (answer.geometry.refusal) throw InputError("{}", *answer.geometry.refusal);
  Path const geometry = std::filesystem::absolute(options.input).lexically_normal();
  auto const [position, direction] =
      choose_beam(program, geometry, answer.geometry, answer.threads);
  // All the set-ups together, Geant4's above all, take some 30 times as long as that of the check.
  double const energy =
      choose_energy((options.seconds - 30 * answer.geometry.setup_seconds) * answer.threads);
  answer.chosen_beam = fmt::format("e- of {} MeV from ({}) cm along ({})", energy,
                                   fmt::join(position, ", "), fmt::join(direction, ", "));
  std::string const text = fmt::format(R"({{
  "geometry": {},
  "primaries": {{
    "particle": "e-",
    "energy": {},
    "position": [{}],
    "direction": [{}],
    "events": 1000
  }}
}}
)",
                                       Json(geometry.string()).dump(), energy,
                                       fmt::join(position, ", "), fmt::join(direction, ", "));
  return save_input(text, folder, without_gz(geometry).stem());
}

UserInput load_input(Path const& file) { return {read_unzipped(file, max_problem_bytes), file}; }

std::string describe_overrun(Answer const& answer, double allowed) {
  double const transport =
      sum_of(answer.modes, [](ModeAnswer const& each) { return each.run.transport_seconds; });
  double const rest = answer.seconds - transport;
  return fmt::format(
      "It took {:.1f} s, not {:g}: {} {:.1f} s, and each mode needs some time to run.",
      answer.seconds, allowed,
      answer.pictures.empty() ? "set-up alone took" : "set-up and pictures alone took", rest);
}

}  // namespace

Answer try_out(TryOptions const& options) {
  auto const start = Clock::now();
  std::optional<UserInput> input;
  if (!is_geometry(options.input)) input = load_input(options.input);
  Path const folder = options.plots.empty()
                          ? Path("plots") / ("try-" + without_gz(options.input).stem().string())
                          : Path(options.plots);
  auto const engine = make_engine(
      {Case().engine, Adapter::shower_sim,
       options.engine.empty() ? programs_folder() / Case().engine : Path(options.engine)});
  engine->prepare(no_timeout);
  Path const& program = engine->entry().program;
  Hardware const hardware = detect_hardware();

  Answer answer{options.input};
  answer.threads =
      options.threads.value_or((input ? input->threads() : std::nullopt).value_or(hardware.cores));
  answer.geometry =
      inspect(program, input ? input->geometry() : std::filesystem::absolute(options.input),
              input ? input->folder_options() : Words(),
              Seconds(std::max(side_share * options.seconds, 1.0)));
  if (!input) input = load_input(answer.input = make_input(answer, options, program, folder));

  // A slice reads the geometry several times.
  double const for_pictures = options.no_plots
                                  ? 0
                                  : std::min(python_seconds + 6 * answer.geometry.setup_seconds,
                                             side_share * options.seconds);
  auto const deadline =
      start + std::chrono::duration_cast<Clock::duration>(Seconds(options.seconds - for_pictures));
  auto const runs =
      ModeRunner(*engine, *input, answer.threads, !hardware.gpus.empty()).run(deadline);
  answer.modes = judge_modes(runs);
  for (ModeRun const& run : runs) {
    if (run.result && !answer.geometry.overlaps)
      answer.geometry.overlaps = overlaps_in_result(*run.result);
  }
  answer.remarks = input->remarks();
  bool const is_accepted = std::ranges::any_of(runs, &ModeRun::is_ok);
  if (!options.no_plots && is_accepted) draw(answer, *input, program, folder);
  answer.seconds = Seconds(Clock::now() - start).count();
  if (answer.seconds > 1.1 * options.seconds)
    answer.remarks.push_back(describe_overrun(answer, options.seconds));
  return answer;
}

}  // namespace bench
