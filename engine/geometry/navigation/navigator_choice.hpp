#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace shower {

/// How a volume's own shape is tracked. The placement tree is the same for both.
enum class Navigator { solids, surfaces };

/// Names in inputs and results, in the order of `Navigator`.
inline constexpr std::array<std::string_view, 2> navigator_names = {"solids", "surfaces"};

/// What a geometry is made of. A GPU has kernels for each, with no code for the rest.
enum class Repertoire : std::uint32_t {
  aligned_boxes,  ///< Boxes, none of them rotated.
  simple_solids,  ///< Boxes, polytopes and cones.
  all_solids,
  plain_regions,  ///< Regions without holes, and nothing else.
  surfaces        ///< Any regions, and nothing else.
};

/// Whether some of its solids are answered by calls, which cost a GPU's kernel its registers.
constexpr bool makes_calls(Repertoire repertoire) {
  return repertoire == Repertoire::all_solids || repertoire == Repertoire::surfaces;
}

/// The most that a file of kernels serves. A GPU's code holds one navigator, so that neither costs
/// the other its registers, and in a large kernel the compiler loses track of a constant that is
/// only stored in the geometry's view. The file specialises this before it includes any other
/// header of the geometry.
template<class = void>
inline constexpr Repertoire device_repertoire = Repertoire::all_solids;

}  // namespace shower
