#pragma once

#include <algorithm>

#include "core/list.hpp"
#include "core/physics_list.hpp"
#include "physics/lepton/annihilation.hpp"
#include "physics/lepton/bremsstrahlung.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/photon/compton.hpp"
#include "physics/photon/pair_production.hpp"
#include "physics/photon/photoelectric.hpp"
#include "physics/photon/rayleigh.hpp"

/// The table of actions. Dispatch, queues, kernels, cross sections, tallies and the names in inputs
/// and results all follow from it.
namespace shower {

/// A step that the safety shows to meet no boundary.
struct ChargedInterior {
  static constexpr ActionRow row{.name = "charged_interior", .takes = charged_particles};
};

/// Any charged step.
struct ChargedBoundary {
  static constexpr ActionRow row{.name = "charged_boundary", .takes = charged_particles};
};

struct PhotonFlight {
  static constexpr ActionRow row{.name = "photon_flight", .takes = only(Particle::photon)};
};

/// A round on a GPU takes them in this order. Add a process at the end.
using ActionTable = List<ChargedInterior, ChargedBoundary, Bremsstrahlung, Ionisation, Annihilation,
                         PhotonFlight, Compton, Photoelectric, PairProduction, Rayleigh>;

inline constexpr int action_count = ActionTable::size;

/// The processes before this share a cache line of cross sections. Each *further* one has a table
/// of its own, which is made from its `cross_section`.
inline constexpr int first_further = ActionTable::index_of<PairProduction> + 1;
inline constexpr int further_count = action_count - first_further;

enum class Action : std::uint8_t {
  charged_interior = ActionTable::index_of<ChargedInterior>,
  charged_boundary = ActionTable::index_of<ChargedBoundary>,
  photon_flight = ActionTable::index_of<PhotonFlight>,
  none = action_count
};

template<class Process>
HOST_DEVICE constexpr Action action_of() {
  return static_cast<Action>(ActionTable::index_of<Process>);
}

inline constexpr auto action_rows = ActionTable::map([](auto row) { return decltype(row)::row; });

constexpr ActionRow const& row_of(Action action) { return action_rows[static_cast<int>(action)]; }

/// A column of the table in one word, since a GPU cannot index an array of the host.
constexpr std::uint64_t packed_column(int (*of)(ActionRow const&)) {
  static_assert(action_count <= 16);
  std::uint64_t word = 0;
  for (int i = 0; i < action_count; ++i) word |= std::uint64_t(of(action_rows[i])) << 4 * i;
  return word;
}

static_assert(std::ranges::all_of(action_rows,
                                  [](ActionRow const& row) {
                                    bool const one_kind = row.takes == only(Particle::photon) ||
                                                          (row.takes & ~charged_particles) == 0;
                                    return row.takes != 0 && one_kind && row.yields.charged < 16 &&
                                           row.yields.photons < 16;
                                  }),
              "a process takes charged particles or photons, and yields under 16 of each");

inline constexpr std::uint64_t moves_column =
    packed_column([](ActionRow const& row) { return row.is_move() ? 1 : 0; });
inline constexpr std::uint64_t for_photons_column =
    packed_column([](ActionRow const& row) { return row.takes == only(Particle::photon) ? 1 : 0; });
inline constexpr std::uint64_t charged_yields_column =
    packed_column([](ActionRow const& row) { return row.yields.charged; });
inline constexpr std::uint64_t photon_yields_column =
    packed_column([](ActionRow const& row) { return row.yields.photons; });

HOST_DEVICE constexpr int entry_in(std::uint64_t column, Action action) {
  return static_cast<int>(column >> 4 * static_cast<int>(action) & 15);
}

HOST_DEVICE constexpr bool is_for_photons(Action action) {
  return entry_in(for_photons_column, action) != 0;
}

/// The most tracks, its own included, that one call of `from` leaves waiting for `to`.
HOST_DEVICE constexpr int yield(Action from, Action to) {
  if (entry_in(moves_column, from) != 0) return is_for_photons(from) == is_for_photons(to) ? 1 : 0;
  if (to == Action::charged_interior) return entry_in(charged_yields_column, from);
  return to == Action::photon_flight ? entry_in(photon_yields_column, from) : 0;
}

/// Which processes a run has, by `Action`, and a factor on each one's cross section.
struct ProcessChoices {
  std::array<bool, action_count> on =
      ActionTable::map([](auto row) { return decltype(row)::row.option.empty(); });
  std::array<double, action_count> scales = ActionTable::map([](auto) { return 1.0; });
  PhysicsList list = PhysicsList::basic;

  template<class Process>
  [[nodiscard]] bool has() const {
    return on[ActionTable::index_of<Process>];
  }

  template<class Process>
  void turn_on() {
    on[ActionTable::index_of<Process>] = true;
  }

  template<class Process>
  [[nodiscard]] double scale() const {
    return scales[ActionTable::index_of<Process>];
  }
};

}  // namespace shower
