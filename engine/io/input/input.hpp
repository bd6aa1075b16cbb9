#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "io/gdml/options.hpp"
#include "transport/problem.hpp"
#include "transport/run_options.hpp"

namespace shower {

/// What `shower-sim run` is asked to do.
struct Input {
  std::filesystem::path geometry;  ///< Absolute.
  GdmlOptions gdml{};
  Problem problem;
  RunOptions options;
  std::filesystem::path file{};                          ///< That it was read from.
  std::shared_ptr<nlohmann::ordered_json const> echo{};  ///< Its keys, with their defaults.
};

inline constexpr std::array<std::string_view, 2> hdf5_endings = {".h5", ".hdf5"};

bool is_hdf5_name(std::filesystem::path const& path);

/// Each takes the modes and the physics that it has.
enum class Program { shower_sim, shower_g4 };

/// Reads a JSON input with its field map and spectrum; `-` is standard input. Throws `InputError`,
/// naming the file and the key.
Input read_input(std::filesystem::path const& path);
Input read_input(std::filesystem::path const& path, Program program);

/// The two halves of that, for a text that one process reads and several parse.
std::string read_input_text(std::filesystem::path const& path);
Input parse_input(std::string const& text, std::filesystem::path const& path, Program program);

}  // namespace shower
