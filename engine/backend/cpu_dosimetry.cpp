#include "backend/depth_first.hpp"
#include "backend/host_dose.hpp"

namespace shower::depth_first {
namespace {

/// Also knows the phantom's tallies, and feeds the dose mesh.
class DosimetryTallies : public ExtendedTallies {
 public:
  explicit DosimetryTallies(auto const& world)
      : ExtendedTallies(world),
        geometry_(world.geometry),
        phantom_(world.phantom),
        mesh_(world.dose),
        dose_(mesh_.cells) {}

  void hit(auto const& track, std::uint32_t tally, std::uint64_t amount) {
    ExtendedTallies::hit(track, phantom_.volume_of(tally), amount);
  }

  void dose(Location const& location, std::uint64_t amount) {
    if (mesh_.cells != nullptr) dose_.add(mesh_.cell_of(geometry_, location), with_weight(amount));
  }

  void drain(Totals& totals) {
    dose_.drain();
    ExtendedTallies::drain(totals);
  }

 private:
  GeometryView const& geometry_;
  PhantomView const& phantom_;
  DoseView const& mesh_;
  HostDose dose_;
};

}  // namespace

template<class Real>
std::uint64_t work_with_dosimetry(BasicWorld<Real> const& world, CpuShare share,
                                  Primaries& primaries, Totals& totals) {
  return work<Worker<DosimetryTallies, Real>>(world, share, primaries, totals);
}

void finish_with_dosimetry(World const& world, std::span<WaitingTrack const> tracks,
                           Totals& totals) {
  finish<Worker<DosimetryTallies, double>>(world, tracks, totals);
}

template std::uint64_t work_with_dosimetry(BasicWorld<double> const&, CpuShare, Primaries&,
                                           Totals&);
template std::uint64_t work_with_dosimetry(BasicWorld<float> const&, CpuShare, Primaries&, Totals&);

}  // namespace shower::depth_first
