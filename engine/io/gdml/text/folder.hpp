#pragma once

#include <filesystem>
#include <string_view>

#include "io/gdml/options.hpp"

namespace shower::gdml {

/// The folder of a geometry's main file. No module or entity is read from outside it and the
/// folders that the user allows.
class Folder {
 public:
  Folder(std::filesystem::path const& main_file, GdmlOptions const& options);

  /// The file that `referrer` calls `name`: beside `referrer` or else beside the main file, as it
  /// is or else with `.gz` added. Throws an `InputError` that gives the cause but no place.
  [[nodiscard]] std::filesystem::path find(std::string_view name,
                                           std::filesystem::path const& referrer) const;

 private:
  [[nodiscard]] bool allows(std::filesystem::path const& file) const;

  std::filesystem::path path_;
  GdmlOptions options_;
};

}  // namespace shower::gdml
