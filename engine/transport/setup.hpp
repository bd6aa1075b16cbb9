#pragma once

#include <optional>

#include "geometry/geometry.hpp"
#include "geometry/voxels/voxel_store.hpp"
#include "physics/physics.hpp"
#include "transport/actions/majorants.hpp"
#include "transport/problem.hpp"
#include "transport/world.hpp"

namespace shower {

/// What a run asks of its set-up, beyond its problem.
struct Demands {
  /// For primaries that come from events, and not from the problem's gun: their highest energy.
  std::optional<double> event_energy;
  /// If not empty: by volume, whether its deposits are kept for each event.
  std::vector<bool> sensitive;
  /// If not empty: by volume, whether it has the field. It replaces `Problem::field_volumes`.
  std::vector<Within> field_within{};
  Navigator navigator = Navigator::solids;
  Precision precision = Precision::double_precision;
  DoseView dose{};  ///< The host's mesh. A GPU makes its own.
  /// Beyond those that the scorers need. With `weight_column`, each slice brings its events'
  /// weights.
  Columns columns = 0;
  /// If not empty, each step is recorded. By volume: whether a track that enters it ends there.
  std::vector<std::uint8_t> hands_back{};
  bool hands_back_at_rest = false;
};

/// By volume, where the problem's field is. Empty if it fills the world.
std::vector<Within> field_extent(model::Detector const& detector, Problem const& problem);

/// Builds and owns all that transport reads for one problem.
class Setup {
 public:
  /// Throws `InputError` if the gun is outside the world, or the field names an unknown volume.
  Setup(model::Detector const& detector, Problem const& problem, int threads,
        Demands const& demands = {});
  Setup(Setup const&) = delete;
  Setup& operator=(Setup const&) = delete;
  ~Setup() = default;

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] World world(Place&& place = {}) const {
    return world_with(physics_.arrays(), place);
  }

  /// Calls `visit` with the world in the precision that was demanded.
  template<class Visit, class Place = InHostMemory>
  auto visit_world(Visit const& visit, Place&& place = {}) const {
    return single_physics_ ? visit(world_with(*single_physics_, place)) : visit(world(place));
  }

  [[nodiscard]] std::vector<NamedScore> const& named_scores() const { return scores_; }

  [[nodiscard]] Geometry const& geometry() const { return geometry_; }

  /// Null without sensitive volumes.
  [[nodiscard]] Readout const* readout() const { return readout_ ? &*readout_ : nullptr; }

 private:
  void add_scorer(int row);
  /// Keeps the last steps from blurring cells of this size.
  void resolve(double cell);

  template<class Real, class Place>
  [[nodiscard]] BasicWorld<Real> world_with(PhysicsArrays<Real> const& physics,
                                            Place& place) const {
    Beam const& beam = problem_.beam;
    return {geometry_.view(place),
            physics.view(place),
            {place(beam.particles), static_cast<std::uint32_t>(beam.particles.size()), beam.energy,
             beam.position, gun_.direction(), !beam.direction, beam.per_event, 0, nullptr,
             gun_.view(place), volume_source_.view(place)},
            field_cast<Real>(make_field(problem_.field_scale * problem_.field)),
            problem_.seed,
            cell_count_,
            problem_.physics.msc,
            problem_.physics.fluctuations,
            {problem_.field_map ? problem_.field_map->view(place) : FieldMapView{},
             problem_.field_scale, field_within_.empty() ? nullptr : place(field_within_)},
            readout_ ? readout_->view(place) : ReadoutView{},
            phantom_view(place),
            dose_,
            majorants_.view(place),
            scorers_,
            features_,
            birks_.empty() ? nullptr : place(birks_),
            grid_ ? grid_->view(place) : CylinderView{},
            screens_.empty() ? nullptr : place(screens_),
            contents_,
            static_cast<Real>(math::min(last_range_, resolution_)),
            static_cast<Real>(resolution_),
            hands_back_.empty() ? nullptr : place(hands_back_),
            hands_back_at_rest_};
  }

  template<class Place>
  [[nodiscard]] PhantomView phantom_view(Place& place) const {
    if (voxel_majorants_.empty()) return {};
    return {voxels_.view(place), static_cast<std::uint32_t>(geometry_.media().size()),
            volume_count_, place(voxel_majorants_)};
  }

  Problem problem_;
  Gun gun_;
  Geometry geometry_;
  std::vector<Within> field_within_;
  std::optional<Readout> readout_;
  Physics physics_;
  std::optional<PhysicsArrays<float>> single_physics_;
  VoxelStore voxels_;
  VolumeSource volume_source_;
  std::vector<float> voxel_majorants_;
  Majorants majorants_;
  DoseView dose_;
  std::uint32_t volume_count_;
  std::uint32_t cell_count_;
  std::vector<NamedScore> scores_;
  ScorersView scorers_;
  Features features_;
  std::vector<double> birks_;
  std::optional<Cylinder> grid_;
  std::vector<Screen> screens_;
  Contents contents_;
  double last_range_ = final_range;
  double resolution_ = final_range;  ///< What a mesh's or a grid's cells ask of a step.
  std::vector<std::uint8_t> hands_back_;
  bool hands_back_at_rest_;
};

}  // namespace shower
