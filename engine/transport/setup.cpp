#include "transport/setup.hpp"

#include "physics/tables/single_tables.hpp"
#include "transport/volume_names.hpp"

namespace shower {
namespace {

Geometry make_geometry(model::Detector detector, Problem const& problem, Gun const& gun,
                       Demands const& demands) {
  if (auto const cut = problem.physics.range_cut) {
    for (model::Volume& volume : detector.volumes) volume.cuts = {*cut, *cut};
  }
  Geometry geometry(detector, demands.navigator);
  GeometryView const view = geometry.view();
  if (!demands.event_energy && problem.beam.volume.empty()) {
    gun.check_places(
        [&](Vec3d place) { return distance_to(view, view.world, place) > view.solids.push; },
        detector.volumes.back().name);
  }
  return geometry;
}

std::vector<MediumRequest> requests(model::Detector const& detector, Geometry const& geometry) {
  std::vector<MediumRequest> media;
  for (auto const& [material, cuts] : geometry.media()) {
    media.push_back({&detector.materials[material], cuts.electron, cuts.photon});
  }
  if (auto const& phantom = detector.phantom) {
    auto const cuts = geometry.media()[geometry.view().volumes[phantom->volume].medium].cuts;
    for (Material const& material : phantom->materials) {
      media.push_back({&material, cuts.electron, cuts.photon});
    }
  }
  return media;
}

Contents contents_of(model::Detector const& detector, Geometry const& geometry, Vec3d axis) {
  Contents contents{never, -never};
  for (model::Placement const& daughter : detector.volumes.back().daughters) {
    Bounds const box =
        geometry.bounds(detector.volumes[daughter.volume].solid).transformed(daughter.transform);
    double const middle = dot(box.centre(), axis);
    double const half = dot(0.5 * box.size(), abs(axis));
    contents = {math::min(contents.low, middle - half), math::max(contents.high, middle + half)};
  }
  return contents;
}

}  // namespace

std::vector<Within> field_extent(model::Detector const& detector, Problem const& problem) {
  if (problem.field_volumes.empty()) return {};
  std::vector<bool> const named = select_volumes(detector, problem.field_volumes, "field.volumes");
  if (named.back()) return {};
  std::vector<Within> within(named.size(), Within::none);
  std::vector<bool> placed(named.size());
  for (std::size_t mother = named.size(); mother-- > 0;) {
    if (named[mother]) within[mother] = Within::all;
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      bool const differs = placed[daughter.volume] && within[daughter.volume] != within[mother];
      within[daughter.volume] = differs ? Within::some : within[mother];
      placed[daughter.volume] = true;
    }
  }
  return within;
}

Setup::Setup(model::Detector const& detector, Problem const& problem, int threads,
             Demands const& demands)
    : problem_(problem),
      gun_(problem.beam),
      geometry_(make_geometry(detector, problem, gun_, demands)),
      field_within_(demands.field_within.empty() ? field_extent(detector, problem)
                                                 : demands.field_within),
      readout_(demands.sensitive.empty()
                   ? std::nullopt
                   : std::optional(Readout(detector, geometry_, demands.sensitive))),
      physics_(requests(detector, geometry_), demands.event_energy.value_or(problem.beam.energy),
               threads, problem.physics.processes),
      voxels_(detector, threads),
      volume_source_(detector, geometry_, voxels_, demands.event_energy ? "" : problem.beam.volume),
      voxel_majorants_(highest_bounds(physics_, geometry_.media().size(), voxels_.densest())),
      majorants_(detector, geometry_, physics_, voxel_majorants_),
      dose_(demands.dose),
      volume_count_(static_cast<std::uint32_t>(detector.volumes.size())),
      cell_count_(first_volume_cell + static_cast<std::uint32_t>(detector.tally_count())),
      scores_(lay_out_scores(detector, problem.scores)),
      features_{geometry_.view().solids.repertoire, problem.field_map || !field_within_.empty(),
                !voxel_majorants_.empty(), 0, demands.columns},
      hands_back_(demands.hands_back),
      hands_back_at_rest_(demands.hands_back_at_rest) {
  if (problem.phantom && !detector.phantom) {
    throw std::invalid_argument("the problem's phantom is not in the detector; use read_detector");
  }
  if (demands.precision == Precision::single_precision) {
    single_physics_ = rounded(physics_.arrays());
  }
  Field const field = make_field(problem.field_scale * problem.field);
  bool const is_empty =
      physics_.view().media[geometry_.view().volumes[volume_count_ - 1].medium].vacuum &&
      !(detector.phantom && detector.phantom->volume == volume_count_ - 1);
  if (is_empty && field.strength != 0 && !features_.local_field && hands_back_.empty())
    contents_ = contents_of(detector, geometry_, field.axis);
  add_scorer(ScorerTable::index_of<VolumeSums>);
  if (!hands_back_.empty()) {
    features_ = features_ | step_output;
    last_range_ = 10 * units::um;  // The reader's cells may be of any size. This is option 4's.
  }
  if (readout_) add_scorer(ScorerTable::index_of<HitDeposits>);
  if (readout_ && problem.deposits) {
    if (problem.deposits->time) add_scorer(ScorerTable::index_of<HitTimes>);
    birks_ = birks_constants(detector, *problem.deposits);
    if (!birks_.empty()) add_scorer(ScorerTable::index_of<HitLight>);
  }
  if (problem.shower_grid) {
    grid_.emplace(detector, *problem.shower_grid);
    add_scorer(ScorerTable::index_of<ShowerGrid>);
    resolve(grid_->view().finest);
  }
  if (problem.crossings) {
    screens_ = screens_of(detector, problem.crossings->volumes);
    add_scorer(ScorerTable::index_of<Crossings>);
  }
  if (dose_.cells != nullptr) {
    add_scorer(ScorerTable::index_of<DoseMesh>);
    resolve(1 / max_component(dose_.grid.inverse));
  }
  for (auto const& [row, first_cell, bins] : scores_) {
    add_scorer(row);
    scorers_.first_cells[row] = first_cell;
    cell_count_ += scorers_.bin_counts[row] = static_cast<std::uint32_t>(bins.size());
  }
}

void Setup::resolve(double cell) { resolution_ = math::min(resolution_, 0.4 * cell); }

void Setup::add_scorer(int row) {
  scorers_.on |= 1U << row;
  features_ = features_ | scorer_rows[row].needs();
}

}  // namespace shower
