#include "io/result/run_files.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/files/text_file.hpp"
#include "io/result/dose_files.hpp"

namespace shower {
namespace {

namespace fs = std::filesystem;

struct Output {
  char const* key;
  fs::path path;
};

std::vector<Output> outputs_of(WrittenFiles const& names) {
  std::vector<Output> outputs;
  if (names.deposits) outputs.push_back({"deposits", *names.deposits});
  if (!names.dose) return outputs;
  for (fs::path const& path : dose_files(*names.dose)) outputs.push_back({"dose", path});
  return outputs;
}

std::vector<fs::path> sources_of(Input const& input, model::Detector const& detector) {
  Problem const& problem = input.problem;
  std::vector<fs::path> sources = detector.files;
  sources.insert(sources.end(), {input.file == "-" ? "/dev/stdin" : input.file, input.geometry,
                                 problem.field_map_file});
  if (problem.events) sources.push_back(problem.events->file);
  if (problem.beam.spectrum) sources.push_back(problem.beam.spectrum->file);
  return sources;
}

bool is_same_file(fs::path const& a, fs::path const& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

bool is_taken(WrittenFiles const& names) {
  return std::ranges::any_of(outputs_of(names),
                             [](Output const& output) { return fs::exists(output.path); });
}

/// `hits.csv.gz` becomes `hits-interrupted.csv.gz`, and then `hits-interrupted-2.csv.gz`.
std::optional<fs::path> interrupted(std::optional<fs::path> const& path, int number) {
  if (!path) return std::nullopt;
  fs::path const plain = path->extension() == ".gz" ? path->stem() : path->filename();
  std::string name = path->filename().string();
  name.insert(plain.stem().string().size(),
              number == 1 ? "-interrupted" : fmt::format("-interrupted-{}", number));
  return destination_of(*path).parent_path() / name;
}

}  // namespace

RunFiles::RunFiles(Input const& input, model::Detector const& detector)
    : input_(input), detector_(detector) {
  Problem const& problem = input.problem;
  if (problem.deposits) requested_.deposits = problem.deposits->file;
  if (problem.dose) requested_.dose = problem.dose->file;
  check(requested_);
  if (requested_.deposits) {
    deposits_.emplace(files_.emplace_back(*requested_.deposits, "deposits"), detector);
  }
}

void RunFiles::check(WrittenFiles const& names) const {
  std::vector<fs::path> const sources = sources_of(input_, detector_);
  std::vector<fs::path> destinations;
  for (auto const& [key, path] : outputs_of(names)) {
    auto const refuse = [&, key = key, path = path](char const* cause) {
      throw InputError("{}: {}: it would replace {}, {}; give another name",
                       display_name(input_.file), key, cause, path.string());
    };
    for (fs::path const& source : sources) {
      if (is_same_file(path, source)) refuse("a file that the run reads");
      // A geometry's plain name goes before the gzipped one.
      if (is_same_file(path.string() + ".gz", source)) refuse("a gzipped file that the run reads");
    }
    if (std::ranges::count(destinations, destination_of(path)) > 0)
      refuse("another of the run's outputs");
    if (is_same_file(path, "/dev/stdout")) refuse("the file that gets the result");
    destinations.push_back(destination_of(path));
    OutputFile const trial(path, key);
  }
}

WrittenFiles RunFiles::names_for(RunReport const& report) const {
  if (!report.partial) return requested_;
  if (report.scores.primaries == 0) return {};
  WrittenFiles names = requested_;
  for (int number = 1; is_taken(names); ++number) {
    names = {interrupted(requested_.deposits, number), interrupted(requested_.dose, number)};
  }
  return names;
}

void RunFiles::finish(RunReport const& report,
                      std::function<void(WrittenFiles const&)> const& announce) {
  WrittenFiles const names = names_for(report);
  if (!names.deposits && !names.dose) return announce(names);
  if (deposits_) deposits_->flush();
  if (names.dose) {
    DoseRequest request = input_.problem.dose.value();
    request.file = names.dose;
    write_dose_files(request, detector_, report.scores, files_);
  }
  for (OutputFile& file : files_) file.close();
  Replacement replacement;
  for (OutputFile const& file : files_) {
    replacement.add(file, deposits_ && &file == &files_.front() ? *names.deposits : file.path());
  }
  announce(names);
  replacement.keep();
}

void RunFiles::discard() const {
  if (deposits_) files_.front().discard();
}

}  // namespace shower
