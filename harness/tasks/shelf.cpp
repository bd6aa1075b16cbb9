#include "tasks/shelf.hpp"

#include <fstream>

#include "engines/shower_sim.hpp"

namespace bench {
namespace {

void write_copy(Path const& copy, std::string const& bytes, Path const& original) {
  write_atomically(copy, bytes);
  std::filesystem::permissions(copy, std::filesystem::status(original).permissions());
}

}  // namespace

Path Shelf::keep(Path const& program) const {
  std::string const bytes = read_program(program);
  Path const copy = std::filesystem::absolute(folder_) / sha256(bytes) / program.filename();
  make_writable_folder(copy.parent_path());
  if (Path const geant4 = geant4_program_beside(program); std::filesystem::exists(geant4)) {
    write_copy(geant4_program_beside(copy), read_program(geant4), geant4);
  }
  write_copy(copy, bytes, program);
  return copy;
}

std::optional<Path> Shelf::find(std::optional<std::string> const& sha256) const {
  if (!sha256 || !is_file_name(*sha256)) return std::nullopt;
  for (Path const& file : entries_in(folder_ / *sha256)) {
    if (file.extension() != ".draft" && file.filename() != geant4_program_name) return file;
  }
  return std::nullopt;
}

std::optional<Path> Shelf::find_first(Words const& hashes) const {
  for (std::string const& hash : hashes) {
    if (auto kept = find(hash)) return kept;
  }
  return std::nullopt;
}

void Shelf::prune(History const& history, std::set<std::string> const& wanted) const {
  for (Night const& night : history.nights) {
    std::filesystem::remove(mark(night.folder));
    for (EngineRecord const& engine : night.header().engines) {
      if (!find(engine.sha256) || wanted.contains(*engine.sha256) ||
          history.nights.back().header().sha256_of(engine.name) == engine.sha256) {
        continue;
      }
      std::filesystem::remove_all(folder_ / *engine.sha256);
    }
  }
}

bool is_script(Path const& program) {
  std::ifstream file(program);
  return file.get() == '#' && file.get() == '!';
}

bool loads_from(Path const& program, Path const& folder) {
  std::string const libraries = run_process({{"ldd", std::filesystem::absolute(program)}}).output;
  return libraries.find((std::filesystem::canonical(folder) / "").string()) != libraries.npos;
}

}  // namespace bench
