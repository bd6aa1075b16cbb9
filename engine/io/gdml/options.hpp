#pragma once

#include <filesystem>
#include <vector>

namespace shower {

/// What a geometry is read for, which decides what it must have and may have.
enum class GdmlUse {
  shapes,   ///< A volume needs no material.
  engine,   ///< The engine transports in it.
  offload,  ///< Geant4 also builds it, with all that the world does not use.
  geant4    ///< Only Geant4 transports in it, so what the engine cannot take gets a stand-in.
};

inline bool involves_geant4(GdmlUse use) { return use >= GdmlUse::offload; }

struct GdmlOptions {
  GdmlUse use = GdmlUse::engine;
  /// Entities and modules may lie within these, besides the main file's folder.
  std::vector<std::filesystem::path> allowed_folders{};
};

}  // namespace shower
