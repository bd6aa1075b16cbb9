#pragma once

#include <filesystem>
#include <string_view>

namespace shower::gdml {

/// The folder of a geometry's main file, outside which no module or entity is read.
class Folder {
 public:
  explicit Folder(std::filesystem::path const& main_file);

  /// The file that `referrer` calls `name`: beside `referrer` or else beside the main file, as it
  /// is or else with `.gz` added. Throws an `InputError` that gives the cause but no place.
  [[nodiscard]] std::filesystem::path find(std::string_view name,
                                           std::filesystem::path const& referrer) const;

 private:
  std::filesystem::path path_;
};

}  // namespace shower::gdml
