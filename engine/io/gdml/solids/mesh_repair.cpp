#include "io/gdml/solids/mesh_repair.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>

#include "geometry/tree/bounds.hpp"

namespace shower::gdml {
namespace {

using Facet = std::array<std::uint32_t, 3>;
/// For each vertex on the rim of a hole, its neighbours along the rim.
using Rims = std::map<std::uint32_t, std::set<std::uint32_t>>;

class MeshCloser {
 public:
  explicit MeshCloser(model::Mesh const& mesh) {
    for (auto const& corners : mesh.triangles) {
      vertices_.insert(vertices_.end(), corners.begin(), corners.end());
    }
    auto const before = [](Vec3d a, Vec3d b) {
      return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
    };
    // Stable, so that of 0 and -0 the same one is kept with every standard library.
    std::stable_sort(vertices_.begin(), vertices_.end(), before);
    vertices_.erase(std::unique(vertices_.begin(), vertices_.end()), vertices_.end());
    for (auto const& corners : mesh.triangles) {
      Facet& facet = facets_.emplace_back();
      for (int i = 0; i < 3; ++i) {
        facet[i] = static_cast<std::uint32_t>(
            std::lower_bound(vertices_.begin(), vertices_.end(), corners[i], before) -
            vertices_.begin());
      }
    }
    find_rims();
  }

  /// Moves each vertex of a rim to an earlier one nearby, if there is one.
  void weld() {
    if (rims_.empty()) return;
    Bounds bounds;
    for (Vec3d const vertex : vertices_) bounds.include(vertex);
    // A few times the rounding of the single precision in which CAD programs write.
    double const tolerance = 0x1p-21 * bounds.reach();
    std::map<std::array<double, 3>, std::uint32_t> cells;
    std::vector<std::uint32_t> targets(vertices_.size());
    std::iota(targets.begin(), targets.end(), 0);
    for (auto const& [vertex, neighbours] : rims_) {
      auto const [x, y, z] = (1 / tolerance) * vertices_[vertex];
      std::array const cell{std::floor(x), std::floor(y), std::floor(z)};
      for (int i = 0; i < 27 && targets[vertex] == vertex; ++i) {
        int const shifts[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        auto const found =
            cells.find({cell[0] + shifts[0], cell[1] + shifts[1], cell[2] + shifts[2]});
        if (found != cells.end()) targets[vertex] = found->second;
      }
      if (targets[vertex] == vertex) cells[cell] = vertex;
    }
    for (Facet& facet : facets_) {
      for (std::uint32_t& vertex : facet) vertex = targets[vertex];
    }
    find_rims();
  }

  /// Cuts corners off the rims, the smallest first: where a vertex lies on another facet's edge,
  /// that is a triangle of no area. Each leaves fewer open edges.
  void patch() {
    using Candidate = std::pair<double, Facet>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    auto const offer = [&](std::uint32_t vertex) {
      constexpr std::size_t most_compared = 6;
      std::set<std::uint32_t> const& all = rims_[vertex];
      std::vector const ends(
          all.begin(),
          std::next(all.begin(), static_cast<std::ptrdiff_t>(std::min(all.size(), most_compared))));
      for (std::size_t i = 0; i < ends.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          Facet const facet{vertex, ends[i], ends[j]};
          candidates.emplace(area(facet), facet);
        }
      }
    };
    for (auto const& [vertex, neighbours] : rims_) offer(vertex);
    while (!candidates.empty()) {
      Facet const facet = candidates.top().second;
      candidates.pop();
      if (!rims_[facet[0]].contains(facet[1]) || !rims_[facet[0]].contains(facet[2])) continue;
      facets_.push_back(facet);
      for (int i = 0; i < 3; ++i) toggle(facet[i], facet[(i + 1) % 3]);
      for (std::uint32_t const vertex : facet) offer(vertex);
    }
  }

  [[nodiscard]] double area() const {
    double sum = 0;
    for (Facet const& facet : facets_) sum += area(facet);
    return sum;
  }

  [[nodiscard]] bool is_one_surface() const {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
    std::vector<std::uint32_t> parents(vertices_.size());
    std::iota(parents.begin(), parents.end(), 0);
    auto const root = [&](std::uint32_t vertex) {
      while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
      return vertex;
    };
    std::size_t parts = vertices_.size();
    for (Facet const& facet : facets_) {
      for (int i = 0; i < 3; ++i) {
        if (++uses[std::minmax(facet[i], facet[(i + 1) % 3])] > 2) return false;
        std::uint32_t const one = root(facet[i]);
        std::uint32_t const other = root(facet[(i + 1) % 3]);
        parents[one] = other;
        if (one != other) --parts;
      }
    }
    return parts == 1 && rims_.empty();
  }

  [[nodiscard]] model::Mesh mesh() const {
    model::Mesh mesh;
    for (auto const& [a, b, c] : facets_) {
      mesh.triangles.push_back({vertices_[a], vertices_[b], vertices_[c]});
    }
    return mesh;
  }

 private:
  [[nodiscard]] double area(Facet const& facet) const {
    Vec3d const corner = vertices_[facet[0]];
    return norm(cross(vertices_[facet[1]] - corner, vertices_[facet[2]] - corner)) / 2;
  }

  void toggle(std::uint32_t from, std::uint32_t to) {
    if (rims_[from].erase(to) == 0) rims_[from].insert(to);
    if (rims_[to].erase(from) == 0) rims_[to].insert(from);
  }

  void find_rims() {
    std::erase_if(facets_, [](Facet const& facet) {
      return facet[0] == facet[1] || facet[1] == facet[2] || facet[2] == facet[0];
    });
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (Facet const& facet : facets_) {
      for (int i = 0; i < 3; ++i) edges.emplace_back(std::minmax(facet[i], facet[(i + 1) % 3]));
    }
    std::sort(edges.begin(), edges.end());
    rims_.clear();
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (i + 1 < edges.size() && edges[i] == edges[i + 1]) {
        ++i;
      } else {
        toggle(edges[i].first, edges[i].second);
      }
    }
  }

  std::vector<Vec3d> vertices_;
  std::vector<Facet> facets_;
  Rims rims_;
};

}  // namespace

bool is_one_closed_surface(model::Mesh const& mesh) { return MeshCloser(mesh).is_one_surface(); }

double close_mesh(model::Mesh& mesh) {
  MeshCloser closer(mesh);
  closer.weld();
  double const given = closer.area();
  closer.patch();
  mesh = closer.mesh();
  return given > 0 ? closer.area() / given - 1 : 1;
}

}  // namespace shower::gdml
