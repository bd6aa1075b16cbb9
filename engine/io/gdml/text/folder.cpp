#include "io/gdml/text/folder.hpp"

#include <algorithm>
#include <system_error>

#include "io/gdml/text/xml.hpp"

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

Folder::Folder(fs::path const& main_file, GdmlOptions const& options)
    : path_(main_file.parent_path()), options_(options) {}

bool Folder::allows(fs::path const& file) const {
  auto const holds = [&](fs::path const& folder) { return lies_within(file, folder); };
  return holds(path_) || std::ranges::any_of(options_.allowed_folders, holds);
}

fs::path Folder::find(std::string_view name, fs::path const& referrer) const {
  if (name.find("://") != std::string_view::npos || name.starts_with("file:")) {
    throw InputError("'{:.200}' is a URL; name a file in the geometry's folder", name);
  }
  fs::path const beside = referrer.parent_path() / name;
  // An entity's name is a URI, in which "%20" is a space.
  fs::path const unescaped = referrer.parent_path() / replace_each(name, "%20", " ");
  std::error_code unreadable;
  for (fs::path const& plain : {beside, unescaped, path_ / name}) {
    for (fs::path const& file : {plain, fs::path(plain) += ".gz"}) {
      if (allows(file) && fs::is_regular_file(file, unreadable)) return file;
    }
  }
  if (allows(beside))
    throw InputError("there is no file '{:.400}'", beside.lexically_normal().string());
  std::string const folder = fs::weakly_canonical("." / beside, unreadable).parent_path().string();
  throw InputError("'{:.200}' is outside the geometry's folder; to read it, {}", name,
                   options_.use == GdmlUse::shapes
                       ? fmt::format("add --allow-folder '{:.400}'", folder)
                       : fmt::format(R"(add "allow_folders": ["{:.400}"] to the input)", folder));
}

}  // namespace shower::gdml
