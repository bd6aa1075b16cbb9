#pragma once

#include <string_view>

namespace shower {

/// How this program was built. CMake writes the definition.
struct BuildInfo {
  std::string_view version;
  std::string_view commit;  ///< Empty outside a git checkout.
  bool dirty = false;       ///< Whether tracked files differ from the commit.
  std::string_view compiler;
  std::string_view cuda;  ///< Its version. Empty if the build has none.
  std::string_view type;
  std::string_view hip{};  ///< As `cuda`.

  [[nodiscard]] bool has_gpu_modes() const { return !cuda.empty() || !hip.empty(); }
};

extern BuildInfo const build_info;

}  // namespace shower
