#pragma once

#include <optional>
#include <vector>

#include "geometry/dissection/curved_face.hpp"

namespace shower::dissection {

/// A node of a tree that is stored with each node before its parts.
struct Term {
  enum class Kind : std::uint8_t {
    plane,   ///< Below `Formula::planes[index]`.
    curved,  ///< Below `Formula::curved[index]`.
    facet,   ///< `Formula::facets[index]`, which is part of a mesh.
    mesh,    ///< Within `Formula::meshes[index]`. Its parts are the facets that are near.
    all,
    any,
    odd,
    volume  ///< `Formula::fillings[index]`. Its parts: its solid, then its daughters, last first.
  };

  Kind kind;
  bool negated = false;
  std::uint32_t index = 0;
  std::uint32_t size = 1;  ///< With all its parts.
};

struct Facet {
  std::array<Vec3d, 3> corners;
  Plane plane;
};

struct PlacedMesh {
  std::uint32_t root;
  Frame frame;
};

struct Filling {
  std::uint32_t volume;  ///< `no_index` outside all.
  Frame frame;
};

enum class Truth { no, yes, in_part };

/// Where a piece was last cut, which it lies below.
struct Cut {
  Plane plane;
  std::uint32_t cleared = no_index;  ///< A curved face that the piece is known to lie above.
};

/// What lies where within some box, as logic over faces.
struct Formula {
  SolidsView solids;
  std::vector<Term> terms{};
  std::vector<Plane> planes{};
  std::vector<CurvedFace> curved{};
  std::vector<Facet> facets{};
  std::vector<PlacedMesh> meshes{};
  std::vector<Filling> fillings{};

  /// Whether a term holds in a piece. If only in part, appends a copy of it that lacks all that is
  /// the same throughout the piece. So it does for a volume that holds the whole piece.
  Truth reduce(std::size_t term, Piece const& piece, std::optional<Cut> const& cut = {});

  /// Appends a term. Its parts follow, until it is closed.
  std::size_t open(Term::Kind kind, bool negated = false, std::size_t index = 0) {
    terms.push_back({kind, negated, static_cast<std::uint32_t>(index)});
    return terms.size() - 1;
  }
  void close(std::size_t term) {
    terms[term].size = static_cast<std::uint32_t>(terms.size() - term);
  }

  /// What fills the piece that the terms from `first` on were reduced for, if it is uniform.
  [[nodiscard]] Filling const* filling(std::size_t first) const;
};

}  // namespace shower::dissection
