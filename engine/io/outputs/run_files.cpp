#include "io/outputs/run_files.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/files/text_file.hpp"
#include "io/outputs/writers.hpp"
#include "io/result/dose_files.hpp"

namespace shower {
namespace {

namespace fs = std::filesystem;

struct Output {
  std::string key;
  fs::path path;
};

std::vector<Output> outputs_of(WrittenFiles const& names) {
  std::vector<Output> outputs;
  for (auto const& [key, name] : names) {
    for (fs::path const& path : key == "dose" ? dose_files(name) : std::vector{name})
      outputs.push_back({key, path});
  }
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
fs::path interrupted(fs::path const& path, int number) {
  fs::path const plain = path.extension() == ".gz" ? path.stem() : path.filename();
  std::string name = path.filename().string();
  name.insert(plain.stem().string().size(),
              number == 1 ? "-interrupted" : fmt::format("-interrupted-{}", number));
  return destination_of(path).parent_path() / name;
}

}  // namespace

RunFiles::RunFiles(Input const& input, model::Detector const& detector)
    : input_(input), detector_(detector) {
  Problem const& problem = input.problem;
  std::vector<std::pair<std::string, MakeWriter*>> makers;
  auto const plan = [&](char const* key, auto const& request, MakeWriter* make) {
    if (!request) return;
    requested_[key] = request->file;
    makers.emplace_back(key, make);
  };
  plan("deposits", problem.deposits,
       problem.deposits && is_hdf5_name(problem.deposits->file) ? make_hits_hdf5 : make_hits_csv);
  plan("shower_grid", problem.shower_grid, make_showers_hdf5);
  plan("crossings", problem.crossings, make_crossings_hdf5);
  if (problem.dose && problem.dose->file) requested_["dose"] = *problem.dose->file;
  check(requested_);
  for (auto const& [key, make] : makers) {
    writers_.emplace_back(key, make(files_.emplace_back(requested_[key], key), problem, detector));
  }
}

void RunFiles::write(EventBlock const& block) {
  for (auto const& [key, writer] : writers_) writer->write(block);
  for (CrossingRow const& row : block.crossings) ++crossings_[row.code];
}

void RunFiles::close() {
  for (auto const& [key, writer] : writers_) writer->close();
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
    for (auto const& [key, path] : requested_) names[key] = interrupted(path, number);
  }
  return names;
}

void RunFiles::finish(RunReport const& report,
                      std::function<void(WrittenFiles const&)> const& announce) {
  WrittenFiles const names = names_for(report);
  if (names.empty()) return announce(names);
  if (names.contains("dose")) {
    DoseRequest request = input_.problem.dose.value();
    request.file = names.at("dose");
    write_dose_files(request, detector_, report.scores, files_);
  }
  for (OutputFile& file : files_) file.close();
  Replacement replacement;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    replacement.add(files_[i],
                    i < writers_.size() ? names.at(writers_[i].first) : files_[i].path());
  }
  announce(names);
  replacement.keep();
}

void RunFiles::discard() const {
  for (std::size_t i = 0; i < writers_.size(); ++i) files_[i].discard();
}

}  // namespace shower
