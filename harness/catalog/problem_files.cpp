// Finds the files that a problem names.

#include <strings.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "catalog/problem.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// So that 10000, 10000.0 and 1e4 hash alike.
Json with_whole_numbers_as_integers(Json value) {
  if (value.is_structured()) {
    for (Json& member : value) member = with_whole_numbers_as_integers(std::move(member));
  } else if (value.is_number_float()) {
    double const number = value;
    if (number == std::floor(number) && std::abs(number) < 0x1p63) return std::llround(number);
  }
  return value;
}

struct MissingFile {
  std::string message;
};

/// Finds a problem's files in turn, and gathers their checksums.
struct FileFinder {
  Path const& folder;
  std::vector<Path> const& data_folders;
  std::string checksums;

  /// Throws `MissingFile`.
  Path find(std::string const& name, std::optional<OutsideFile> const& outside, char const* shelf) {
    if (outside) return find_outside(name, *outside, shelf);
    if (!std::filesystem::is_regular_file(folder / name))
      throw MissingFile{name + " was not found"};
    checksums += sha256(read_file(folder / name, max_named_file_bytes));
    return std::filesystem::canonical(folder / name);
  }

  /// A MetaImage's header names the file that holds its voxels.
  void find_with_data(std::string const& name) {
    Path const file = find(name, {}, "");
    if (::strcasecmp(file.extension().c_str(), ".mhd") != 0) return;
    std::string const header = read_file(file, max_named_file_bytes);
    std::size_t const start = header.find_first_not_of("= \t", header.rfind('='));
    std::size_t const end = header.find_last_not_of(" \t\r\n") + 1;
    if (start >= end) return;
    Path const data = Path(name).parent_path() / header.substr(start, end - start);
    std::error_code absent;
    if (std::filesystem::is_regular_file(folder / data, absent)) find(data, {}, "");
  }

  /// The entities and modules that a GDML file names, and theirs in turn. The engine reports those
  /// that are absent.
  void find_included(Path const& file, Path const& main_folder, std::set<Path>& seen) {
    std::string const text = read_unzipped(file, max_named_file_bytes);
    for (char const* const lead : {"<!DOCTYPE", "<!ENTITY", "<file"}) {
      for (std::size_t at = 0; (at = text.find(lead, at)) != std::string::npos;) {
        std::size_t const close = text.find('>', at);
        while ((at = text.find_first_of("\"'", at)) < close) {
          std::size_t const end = std::min(text.find(text[at], at + 1), close);
          std::string const name = replaced(text.substr(at + 1, end - at - 1), "%20", " ");
          at = std::min(end, text.size() - 1) + 1;
          for (Path const& place : {file.parent_path() / name, file.parent_path() / (name + ".gz"),
                                    main_folder / name, main_folder / (name + ".gz")}) {
            std::error_code absent;
            if (!std::filesystem::is_regular_file(place, absent)) continue;
            if (!seen.insert(std::filesystem::canonical(place)).second) break;
            checksums += sha256(read_file(place, max_named_file_bytes));
            find_included(place, main_folder, seen);
            break;
          }
        }
        at = close;
      }
    }
  }

  Path find_outside(std::string const& name, OutsideFile const& outside, char const* shelf) {
    auto const [file, cause] = look_for(name, outside, shelf, data_folders);
    if (file) {
      checksums += outside.sha256;
      return *file;
    }
    if (outside.url) {
      throw MissingFile{fmt::format(
          "{} {}: run 'showerbench fetch --data DIR', and give DIR in --data or SHOWERBENCH_DATA",
          name, cause)};
    }
    throw MissingFile{
        fmt::format("{} {}: get {}, save it under that name, and give its folder in --data or "
                    "SHOWERBENCH_DATA; it has no url, and cannot be fetched",
                    name, cause, outside.source)};
  }
};

}  // namespace

OutsideLookup look_for(std::string const& name, OutsideFile const& outside, char const* shelf,
                       std::vector<Path> const& data_folders) {
  std::string cause = "was not found";
  for (Path const& data : data_folders) {
    for (Path const& place :
         {data / shelf / name, data / name, data / shelf / (name + ".gz"), data / (name + ".gz")}) {
      if (!std::filesystem::is_regular_file(place)) continue;
      auto const read = place.string().ends_with(name) ? read_file : read_unzipped;
      std::string const hash = sha256(read(place, max_named_file_bytes));
      if (hash == outside.sha256) return {std::filesystem::canonical(place), ""};
      cause = fmt::format("has the SHA-256 {:.12}..., not {:.12}...", hash, outside.sha256);
    }
  }
  return {std::nullopt, cause};
}

GeometryLookup find_geometry(Problem const& problem, std::vector<Path> const& data_folders) try {
  FileFinder finder{problem.folder, data_folders, ""};
  // A basic problem has the hash that it has in format 1, and so keeps all that is stored of it.
  Json const input =
      problem.list == PhysicsList::basic ? problem.input.value() : problem.input_with_list();
  auto const hash = [&] {
    return sha256(with_whole_numbers_as_integers(input).dump() + finder.checksums);
  };
  if (problem.command) {
    for (std::string const& name : problem.command->files) finder.find(name, {}, "");
    return {problem.folder, hash(), ""};
  }
  GeometryLookup found{finder.find(problem.geometry, problem.outside, outside_shelves[0]), "", ""};
  if (auto const& events = problem.event_file) {
    found.event_file = finder.find(events->file, events->outside, outside_shelves[1]);
  }
  // The engine reports an input that is malformed.
  for (char const* const key : {"/field/map", "/primaries/energy/spectrum", "/phantom/labels",
                                "/phantom/densities", "/phantom/hounsfield"}) {
    Json::json_pointer const place(key);
    if (input.contains(place) && input[place].is_string()) finder.find_with_data(input[place]);
  }
  std::string const bare = hash();
  std::set<Path> seen;
  finder.find_included(*found.file, found.file->parent_path(), seen);
  found.input_sha256 = hash();
  if (found.input_sha256 != bare) found.bare_input_sha256 = bare;
  return found;
} catch (MissingFile const& missing) {
  return {std::nullopt, "", missing.message};
}

}  // namespace bench
