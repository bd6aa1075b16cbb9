#pragma once

#include <algorithm>

#include "core/list.hpp"
#include "core/physics_list.hpp"
#include "physics/lepton/annihilation.hpp"
#include "physics/lepton/bremsstrahlung.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/photon/bound_compton.hpp"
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

/// In the list `precise`, each of these `Replaces` the final state of a row, and has its own
/// `yields`.
using PreciseModels = List<BoundCompton, RelaxingPhotoelectric>;

/// What performs a process in a list.
template<class Process, PhysicsList Chosen, int Index = 0>
constexpr auto model_of() {
  if constexpr (Chosen == PhysicsList::basic || Index == PreciseModels::size) {
    return Process{};
  } else if constexpr (std::is_same_v<typename PreciseModels::At<Index>::Replaces, Process>) {
    return PreciseModels::At<Index>{};
  } else {
    return model_of<Process, Chosen, Index + 1>();
  }
}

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

inline constexpr auto precise_rows = [] {
  auto rows = action_rows;
  PreciseModels::for_each([&]<class Model>(Model) {
    rows[ActionTable::index_of<typename Model::Replaces>].yields = Model::yields;
  });
  return rows;
}();

/// The first list that has the same code for an action. The charged steps differ too.
template<Action Kind, PhysicsList Chosen>
inline constexpr PhysicsList list_for = [] {
  using Row = ActionTable::At<static_cast<int>(Kind)>;
  bool const steps = Row::row.is_move() && Row::row.takes == charged_particles;
  return steps || !std::is_same_v<decltype(model_of<Row, Chosen>()), Row> ? Chosen
                                                                          : PhysicsList::basic;
}();

constexpr ActionRow const& row_of(Action action) { return action_rows[static_cast<int>(action)]; }

/// A column of the table in one word, since a GPU cannot index an array of the host.
constexpr std::uint64_t packed_column(int (*of)(ActionRow const&),
                                      decltype(action_rows) const& rows = action_rows) {
  static_assert(action_count <= 16);
  std::uint64_t word = 0;
  for (int i = 0; i < action_count; ++i) word |= std::uint64_t(of(rows[i])) << 4 * i;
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
inline constexpr std::uint64_t precise_charged_yields_column =
    packed_column([](ActionRow const& row) { return row.yields.charged; }, precise_rows);
inline constexpr std::uint64_t precise_photon_yields_column =
    packed_column([](ActionRow const& row) { return row.yields.photons; }, precise_rows);

HOST_DEVICE constexpr int entry_in(std::uint64_t column, Action action) {
  return static_cast<int>(column >> 4 * static_cast<int>(action) & 15);
}

HOST_DEVICE constexpr bool is_for_photons(Action action) {
  return entry_in(for_photons_column, action) != 0;
}

/// Whether an action moves a track, and so may be the next that it needs.
HOST_DEVICE constexpr bool is_move(Action action) { return entry_in(moves_column, action) != 0; }

/// The most tracks, its own included, that one call of `from` leaves waiting for `to`.
HOST_DEVICE constexpr int yield(PhysicsList list, Action from, Action to) {
  if (is_move(from)) return is_for_photons(from) == is_for_photons(to) ? 1 : 0;
  bool const precise = list == PhysicsList::precise;
  if (to == Action::charged_interior) {
    return entry_in(precise ? precise_charged_yields_column : charged_yields_column, from);
  }
  if (to != Action::photon_flight) return 0;
  return entry_in(precise ? precise_photon_yields_column : photon_yields_column, from);
}

/// Which processes a run has, by `Action`, and a factor on each one's cross section.
struct ProcessChoices {
  std::array<bool, action_count> on =
      ActionTable::map([](auto row) { return decltype(row)::row.option.empty(); });
  std::array<double, action_count> scales = ActionTable::map([](auto) { return 1.0; });
  PhysicsList list = PhysicsList::basic;
  RelaxationRule relaxation{};

  bool operator==(ProcessChoices const&) const = default;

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
