#include "transport/masses/cell_masses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <utility>

#include "core/parallel.hpp"
#include "geometry/dissection/dissector.hpp"
#include "transport/masses/ray_scales.hpp"
#include "transport/masses/voxel_scales.hpp"

namespace shower {
namespace {

/// What one cell's dissection may take. A unit of work is some tens of nanoseconds.
struct Effort {
  std::size_t terms;
  std::int64_t work;
};

/// Any cell may have this much: about 150 boxes, or a few beads.
constexpr Effort usual_effort{1 << 10, 1 << 20};
/// Or so many pieces, when time is short.
constexpr int hurried_pieces = 256;
/// The cells that need more share this.
constexpr Effort spare_effort{1 << 22, 1 << 28};
constexpr std::size_t most_terms_in_cell = 1 << 20;
/// Those that still fail share these steps of rays, though each gets the second number.
constexpr std::int64_t spare_ray_steps = 1 << 25;
constexpr std::int64_t usual_ray_steps = 1 << 14;
constexpr double promised_error = 0.01;

/// Cells from `first` up to `end`.
struct CellBlock {
  Vec3<int> first;
  Vec3<int> end;

  template<class Visit>
  void for_each_cell(Visit const& visit) const {
    for (int z = first.z; z < end.z; ++z) {
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) visit(Vec3<int>{x, y, z});
      }
    }
  }

  [[nodiscard]] int width() const { return max_component(end - first); }

  [[nodiscard]] std::array<CellBlock, 2> halves() const {
    Vec3<int> const size = end - first;
    int const axis = size.z == width() ? 2 : size.y == width() ? 1 : 0;
    Vec3<int> const step{axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
    int const half = width() / 2;
    return {{{first, end - (width() - half) * step}, {first + half * step, end}}};
  }
};

class GridScales {
 public:
  /// Takes a cell's index and mass. Threads call it at once.
  using Take = std::function<void(std::size_t, MassParts const&)>;

  /// With `wanted` empty, all cells are.
  GridScales(model::Detector const& detector, std::size_t root, VoxelGrid const& grid,
             std::vector<bool> const& wanted, bool by_tally, Take take)
      : detector_(detector),
        geometry_(detector),
        root_(static_cast<std::uint32_t>(root)),
        grid_(grid),
        wanted_(wanted),
        empty_(by_tally),
        take_(std::move(take)) {}

  /// Returns `CellMasses::errors`.
  std::map<std::size_t, double> weigh(Weighing const& weighing) {
    int const threads = weighing.threads;
    if (weighing.is_hurried) is_hurried_ = weighing.is_hurried;
    std::vector<CellBlock> blocks;
    share_out({{0, 0, 0}, grid_.counts}, blocks);
    for_each_index(blocks.size(), threads, [&](std::size_t i) {
      dissection::Dissector dissector(detector_, geometry_, root_);
      weigh_block(dissector, blocks[i]);
    });
    if (!crowded_.empty() && !is_hurried_()) try_harder(threads);
    return crowded_.empty() ? std::map<std::size_t, double>{} : weigh_by_rays(threads);
  }

 private:
  void share_out(CellBlock const& block, std::vector<CellBlock>& blocks) const {
    if (block.width() <= std::clamp(max_component(grid_.counts) / 8, 1, 16))
      return blocks.push_back(block);
    for (CellBlock const& half : block.halves()) share_out(half, blocks);
  }

  [[nodiscard]] Bounds bounds_of(CellBlock const& block) const {
    return {grid_.low + scaling(grid_.size) * vec3_cast<double>(block.first),
            grid_.low + scaling(grid_.size) * vec3_cast<double>(block.end)};
  }

  [[nodiscard]] Bounds bounds_of(Vec3<int> cell) const {
    return bounds_of(CellBlock{cell, cell + Vec3<int>{1, 1, 1}});
  }

  [[nodiscard]] bool is_wanted(Vec3<int> cell) const {
    return wanted_.empty() || wanted_[grid_.index(cell)];
  }

  void weigh_block(dissection::Dissector& dissector, CellBlock const& block) {
    constexpr std::size_t terms_of_uniform_block = 64;
    bool any_wanted = false;
    block.for_each_cell([&](Vec3<int> cell) { any_wanted = any_wanted || is_wanted(cell); });
    if (!any_wanted) return;
    if (block.width() == 1) return weigh_cell(dissector, grid_.index(block.first), usual_effort);
    if (!dissector.look_into(bounds_of(block), terms_of_uniform_block) ||
        dissector.filling() == nullptr) {
      for (CellBlock const& half : block.halves()) weigh_block(dissector, half);
      return;
    }
    dissection::Filling const& filling = *dissector.filling();
    MassParts parts = empty_;
    block.for_each_cell([&](Vec3<int> cell) {
      if (!is_wanted(cell)) return;
      parts.clear();
      add(bounds_of(cell), grid_.voxel_volume(), filling, parts);
      take_(grid_.index(cell), parts);
    });
  }

  template<class Region>
  void add(Region const& region, double volume, dissection::Filling const& filling,
           MassParts& parts) const {
    if (filling.volume == no_index) return;
    if (detector_.phantom && filling.volume == detector_.phantom->volume)
      return weigh_voxels(detector_, filling.frame, region, parts);
    Material const& material = detector_.materials[detector_.volumes[filling.volume].material];
    parts.add(filling.volume, material.density * volume);
  }

  void weigh_cell(dissection::Dissector& dissector, std::size_t cell, Effort effort) {
    auto const parts = weigh_box(dissector, bounds_of(grid_.voxel_at(cell)), effort);
    if (parts) return take_(cell, *parts);
    std::scoped_lock const lock(mutex_);
    crowded_.push_back(cell);
  }

  /// Follows curved faces four times as closely each round, until the masses settle.
  std::optional<MassParts> weigh_box(dissection::Dissector& dissector, Bounds const& box,
                                     Effort effort) const {
    constexpr int most_rounds = 5;
    constexpr double first_coarseness = 0.02;
    if (!dissector.look_into(box, effort.terms)) return std::nullopt;
    MassParts before = empty_;
    int pieces = 0;
    double coarseness = first_coarseness;
    for (int round = 1;; ++round) {
      MassParts parts = empty_;
      auto const reached = dissector.dissect(
          coarseness, effort.work, [&](auto const& piece, dissection::Filling const& filling) {
            add(piece, piece.volume(), filling, parts);
            return ++pieces < hurried_pieces || !is_hurried_();
          });
      if (!reached) return std::nullopt;
      if (*reached == 0) return parts;
      if (round == most_rounds || (round > 1 && have_settled(before, parts))) {
        // The error falls with the coarseness, so a third of the last change is still to come.
        MassParts limit = empty_;
        limit.add(parts, 4.0 / 3);
        limit.add(before, -1.0 / 3);
        return have_settled(before, parts) ? limit : parts;
      }
      before = parts;
      coarseness = *reached / 4;
    }
  }

  /// Each volume's mass must, and a label's as a share of the whole.
  [[nodiscard]] bool have_settled(MassParts const& before, MassParts const& after) const {
    return std::ranges::all_of(after.parts(), [&](MassParts::Part const& part) {
      double const scale = part.tally < detector_.volumes.size() ? part.grams : after.total();
      return math::abs(part.grams - before.of(part.tally)) <= promised_error / 2 * scale;
    });
  }

  void try_harder(int threads) {
    Effort const effort{std::min(std::max(spare_effort.terms / crowded_.size(), usual_effort.terms),
                                 most_terms_in_cell),
                        spare_effort.work / std::ssize(crowded_)};
    if (effort.terms == usual_effort.terms && effort.work <= usual_effort.work) return;
    std::vector<std::size_t> const cells = std::exchange(crowded_, {});
    for_each_index(cells.size(), threads, [&](std::size_t i) {
      dissection::Dissector dissector(detector_, geometry_, root_);
      weigh_cell(dissector, cells[i], effort);
    });
  }

  /// Given enough `steps`, the rays keep to those parts of the cell that cannot be dissected.
  /// Returns the relative standard error.
  double weigh_by_rays(RayScales const& scales, Bounds const& cell, std::int64_t steps,
                       MassParts& parts) const {
    int const cuts = is_hurried_() || steps < 1 << 20 ? 1 : steps < 1 << 24 ? 3 : 7;
    Vec3d const size = (1.0 / cuts) * cell.size();
    dissection::Dissector dissector(detector_, geometry_, root_);
    std::vector<Bounds> left;
    CellBlock{{0, 0, 0}, {cuts, cuts, cuts}}.for_each_cell([&](Vec3<int> place) {
      Vec3d const low = cell.low + scaling(size) * vec3_cast<double>(place);
      Bounds const box{low, low + size};
      auto const exact = cuts == 1 ? std::nullopt : weigh_box(dissector, box, usual_effort);
      exact ? parts.add(*exact, 1) : left.push_back(box);
    });
    double variance = 0;
    for (Bounds const& box : left) {
      MassParts own = empty_;
      double const error =
          scales.weigh(box, promised_error / 4, steps / std::ssize(left), is_hurried_, own);
      if (own.total() > 0) variance += math::square(error * own.total());
      parts.add(own, 1);
    }
    return parts.total() > 0 ? math::sqrt(variance) / parts.total() : 0;
  }

  std::map<std::size_t, double> weigh_by_rays(int threads) {
    RayScales const scales(detector_, geometry_, root_, threads);
    std::int64_t const steps = std::max(spare_ray_steps / std::ssize(crowded_), usual_ray_steps);
    std::vector<double> errors(crowded_.size());
    for_each_index(crowded_.size(), threads, [&](std::size_t i) {
      MassParts parts = empty_;
      errors[i] = weigh_by_rays(scales, bounds_of(grid_.voxel_at(crowded_[i])), steps, parts);
      take_(crowded_[i], parts);
    });
    auto const rough =
        std::ranges::count_if(errors, [](double error) { return error > promised_error / 2; });
    if (rough > 0) {
      fmt::print(stderr,
                 "warning: dose: {} cells could not be weighed to 1% in good time. Their masses' "
                 "errors, of up to {:.2g}%, are part of their uncertainties\n",
                 rough, 100 * std::ranges::max(errors));
    }
    std::map<std::size_t, double> by_cell;
    for (std::size_t i = 0; i < errors.size(); ++i) by_cell[crowded_[i]] = errors[i];
    return by_cell;
  }

  model::Detector const& detector_;
  Geometry geometry_;
  std::uint32_t root_;
  VoxelGrid grid_;
  std::vector<bool> const& wanted_;
  MassParts empty_;
  Take take_;
  std::function<bool()> is_hurried_ = [] { return false; };
  std::mutex mutex_;
  std::vector<std::size_t> crowded_;
};

}  // namespace

CellMasses cell_masses(model::Detector const& detector, std::size_t root, VoxelGrid const& grid,
                       std::vector<bool> const& wanted, Weighing const& weighing) {
  CellMasses masses{std::vector<float>(grid.count()), {}};
  auto const take = [&](std::size_t cell, MassParts const& parts) {
    masses.grams[cell] = static_cast<float>(parts.total());
  };
  masses.errors = GridScales(detector, root, grid, wanted, false, take).weigh(weighing);
  return masses;
}

std::vector<double> masses_in_phantom(model::Detector const& detector) {
  // Cells of a few voxels each keep the oblique cuts through voxels short.
  constexpr int most_cells = 64;
  model::Phantom const& phantom = *detector.phantom;
  Vec3d const half =
      std::get<model::Box>(detector.solids[detector.volumes[phantom.volume].solid].shape).half;
  auto const count = [&](int axis) {
    return std::clamp(phantom.voxels->grid.counts[axis] / 8, 1, most_cells);
  };
  VoxelGrid const grid =
      VoxelGrid::around({0, 0, 0}, {count(0), count(1), count(2)},
                        {2 * half.x / count(0), 2 * half.y / count(1), 2 * half.z / count(2)});
  std::vector<double> masses(detector.tally_count());
  // One thread, so that the order of the sums is fixed.
  GridScales(detector, phantom.volume, grid, {}, true, [&](std::size_t, MassParts const& parts) {
    for (auto const [tally, grams] : parts.parts()) masses[tally] += grams;
  }).weigh({});
  return masses;
}

}  // namespace shower
