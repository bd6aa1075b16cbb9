#include "io/gdml/folder.hpp"

#include <algorithm>
#include <system_error>

#include "core/error.hpp"

namespace shower::gdml {
namespace {

namespace fs = std::filesystem;

/// Follows `..` and symbolic links. Neither path need exist.
bool lies_within(fs::path const& file, fs::path const& folder) {
  std::error_code file_error;
  std::error_code folder_error;
  fs::path const inner = fs::weakly_canonical("." / file, file_error);
  fs::path const outer = fs::canonical("." / folder, folder_error);
  return !file_error && !folder_error && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

Folder::Folder(fs::path const& main_file) : path_(main_file.parent_path()) {}

fs::path Folder::find(std::string_view name, fs::path const& referrer) const {
  if (name.find("://") != std::string_view::npos || name.starts_with("file:")) {
    throw InputError("'{:.200}' is a URL; name a file in the geometry's folder", name);
  }
  fs::path const beside = referrer.parent_path() / name;
  for (fs::path const& plain : {beside, path_ / name}) {
    for (fs::path const& file : {plain, fs::path(plain) += ".gz"}) {
      std::error_code unreadable;
      if (lies_within(file, path_) && fs::is_regular_file(file, unreadable)) return file;
    }
  }
  if (!lies_within(beside, path_)) {
    throw InputError("'{:.200}' is outside the geometry's folder", name);
  }
  throw InputError("there is no file '{:.200}' in the geometry's folder", name);
}

}  // namespace shower::gdml
