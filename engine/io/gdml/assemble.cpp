#include "io/gdml/assemble.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "io/gdml/copies/slices.hpp"
#include "io/gdml/limits.hpp"

// Every definition follows those that it refers to. One sweep backwards therefore finds all that
// is in use, and one sweep forwards renumbers it, with no recursion.
namespace shower::gdml {
namespace {

model::Transform compose(model::Transform const& outer, model::Transform const& inner) {
  return {outer.rotation * inner.rotation, outer.rotation * inner.translation + outer.translation};
}

/// The volumes that the world reaches, with assemblies and slices as plain placements. A volume
/// appears once for each set of cuts and each solid that it is given, and once more if a mirror
/// renumbers slices in it. Solids and materials keep the file's indices.
class Expansion {
 public:
  Expansion(Structure const& structure, Regions const& regions, Solids& solids, std::size_t world)
      : structure_(structure), solids_(solids), root_cuts_(regions.root_cuts(structure, world)) {
    instance(world, structure[world].solid, {}, false);
  }

  /// A definition follows those that it places, so one sweep backwards finds every instance.
  std::vector<model::Volume> volumes() && {
    for (auto entry = instances_.end(); entry != instances_.begin();) {
      --entry;
      mother_is_mirrored_ = std::get<bool>(entry->first);
      fill(structure_[std::get<0>(entry->first)], found_[entry->second]);
    }
    check_paths();
    std::vector<model::Volume> ordered;
    ordered.reserve(found_.size());
    std::vector<std::size_t> renumbered(found_.size());
    for (auto const& [key, index] : instances_) {
      renumbered[index] = ordered.size();
      for (auto& daughter : found_[index].daughters) daughter.volume = renumbered[daughter.volume];
      ordered.push_back(std::move(found_[index]));
    }
    return ordered;
  }

 private:
  /// The index in `found_` of a definition with this solid, in a mother with these cuts.
  std::size_t instance(std::size_t index, std::size_t solid, model::RangeCuts cuts, bool mirrored) {
    if (auto const root = root_cuts_.find(index); root != root_cuts_.end()) cuts = root->second;
    auto const [entry, is_new] = instances_.try_emplace(
        {index, cuts.photon, cuts.electron, solid, mirrored && structure_[index].has_z_slices},
        found_.size());
    if (is_new) {
      VolumeDefinition const& volume = structure_[index];
      volume.source.spend(Resource::volumes, 1);
      volume.source.spend(Resource::bytes, static_cast<double>(volume.name.size()));
      volume.source.spend(Resource::placements, volume.imprints);
      if (std::size_t const operands = solids_.operands(solid);
          operands > 0 && booleans_.insert(solid).second) {
        volume.source.spend(Resource::operands, static_cast<double>(operands));
      }
      found_.push_back({std::string(structure_.plain_name(index)),
                        solid,
                        volume.material,
                        cuts,
                        {},
                        volume.sensitive});
    }
    return entry->second;
  }

  /// The navigator would refuse these too, but with no line, and only after it has taken its
  /// memory.
  void check_paths() const {
    std::vector<std::uint32_t> times_placed(found_.size());
    std::vector<int> bits_above(found_.size());
    times_placed.front() = 1;
    for (auto entry = instances_.rbegin(); entry != instances_.rend(); ++entry) {
      auto const& [key, mother] = *entry;
      int const bits =
          bits_above[mother] + static_cast<int>(std::bit_width(times_placed[mother] - 1));
      for (model::Placement const& daughter : found_[mother].daughters) {
        if (bits > max_path_bits) {
          structure_[std::get<0>(key)].source.fail(
              "it lies under so many placements that its path exceeds {} bits", max_path_bits);
        }
        ++times_placed[daughter.volume];
        bits_above[daughter.volume] = std::max(bits_above[daughter.volume], bits);
      }
    }
  }

  void fill(VolumeDefinition const& definition, model::Volume& mother) {
    mother.daughters.reserve(static_cast<std::size_t>(definition.imprints));
    for (Daughter const& daughter : definition.daughters) {
      place(daughter, daughter.transform(), daughter.copy, 0, mother);
    }
    for (SlicedDaughter const& daughter : definition.sliced) place_slices(daughter, mother);
  }

  /// An assembly's members are numbered as by Geant4's G4AssemblyVolume::MakeImprint: on from
  /// `base`, or if that is 0 from the mother's daughters so far. Their own numbers do not count.
  void place(Daughter const& daughter, model::Transform const& transform, std::int64_t copy,
             std::int64_t base, model::Volume& mother) {
    VolumeDefinition const& placed = structure_[daughter.volume];
    if (!placed.is_assembly()) {
      std::size_t const solid =
          daughter.solid == Daughter::own_solid ? placed.solid : daughter.solid;
      bool const mirrored = mother_is_mirrored_ != (transform.rotation.determinant() < 0);
      mother.daughters.push_back({instance(daughter.volume, solid, mother.cuts, mirrored),
                                  transform, static_cast<int>(copy)});
      return;
    }
    std::int64_t const first = 1 + (base == 0 ? std::ssize(mother.daughters) : base);
    std::int64_t rank = 0;
    for (Daughter const& member : placed.daughters) {
      place(member, compose(transform, member.transform()), first + rank, base + 100 * rank,
            mother);
      ++rank;
    }
  }

  void place_slices(SlicedDaughter const& daughter, model::Volume& mother) {
    Element const source = daughter.slicing.source;
    Slices const slices = cut(daughter.slicing, mother.solid, solids_);
    source.spend(Resource::placements, slices.count);
    // Geant4 mirrors a mother in z and then cuts it, so its slices count from the other end.
    bool const reversed = mother_is_mirrored_ && daughter.slicing.axis == Axis::z;
    std::size_t volume = 0;
    for (int copy = 0; copy < slices.count; ++copy) {
      auto [shape, transform] = slices.make(copy);
      if (copy == 0 || !slices.alike) {
        volume = instance(daughter.volume, solids_.add(source, std::move(shape)), mother.cuts,
                          mother_is_mirrored_);
      }
      mother.daughters.push_back({volume, transform, reversed ? slices.count - 1 - copy : copy});
    }
  }

  Structure const& structure_;
  Solids& solids_;
  std::unordered_map<std::size_t, model::RangeCuts> root_cuts_;
  /// By the definition, the photon's cut, the electron's cut, the solid, and a mirroring that
  /// changes copy numbers.
  std::map<std::tuple<std::size_t, double, double, std::size_t, bool>, std::size_t> instances_;
  std::deque<model::Volume> found_;
  std::unordered_set<std::size_t> booleans_;
  bool mother_is_mirrored_ = false;
};

void gather_solids(Solids const& solids, model::Detector& detector) {
  std::vector<bool> used(solids.size());
  for (model::Volume const& volume : detector.volumes) used[volume.solid] = true;
  for (std::size_t index = solids.size(); index-- > 0;) {
    if (!used[index]) continue;
    model::for_each_operand(solids[index].shape,
                            [&](model::Operand const& operand) { used[operand.solid] = true; });
  }

  std::vector<std::size_t> renumbered(solids.size());
  for (std::size_t index = 0; index < solids.size(); ++index) {
    if (!used[index]) continue;
    renumbered[index] = detector.solids.size();
    model::Solid& solid = detector.solids.emplace_back(solids[index]);
    model::for_each_operand(
        solid.shape, [&](model::Operand& operand) { operand.solid = renumbered[operand.solid]; });
  }
  for (model::Volume& volume : detector.volumes) volume.solid = renumbered[volume.solid];
}

void gather_materials(Materials const& materials, model::Detector& detector) {
  std::map<std::size_t, std::size_t> renumbered;
  for (model::Volume& volume : detector.volumes) {
    auto const [entry, is_new] = renumbered.try_emplace(volume.material, renumbered.size());
    if (is_new) detector.materials.push_back(materials.make(volume.material));
    volume.material = entry->second;
  }
}

}  // namespace

model::Detector assemble(Element world, Materials const& materials, Solids& solids,
                         Structure const& structure, Regions const& regions) {
  model::Detector detector;
  detector.volumes =
      Expansion(structure, regions, solids, structure.resolve_world(world)).volumes();
  gather_solids(solids, detector);
  gather_materials(materials, detector);
  return detector;
}

}  // namespace shower::gdml
