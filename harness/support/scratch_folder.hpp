#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "support/files.hpp"

namespace bench {

/// A new folder, which goes with all that it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(Path const& parent) {
    make_writable_folder(parent);
    std::string name = std::filesystem::absolute(parent) / "showerbench-XXXXXX";
    if (!::mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
  }
  /// Under a name that nothing there has.
  ScratchFolder(Path const& parent, Path const& name) : path_(parent / name) {
    make_writable_folder(parent);
    if (::mkdir(path_.c_str(), S_IRWXU) != 0)
      throw std::system_error(errno, std::generic_category(), path_);
  }
  ScratchFolder(ScratchFolder const&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  Path const& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace bench
