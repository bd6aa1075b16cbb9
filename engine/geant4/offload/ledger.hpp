#pragma once

#include <cstdint>
#include <string>

#include "geant4/offload/plan/plan.hpp"

/// What the library tells of a run: a table as it starts, and one as it ends.
namespace shower::g4 {

/// Of the electrons, positrons and photons of some events. Times are summed over the threads.
struct Ledger {
  struct Side {
    std::uint64_t steps = 0;
    double deposit = 0;
    double seconds = 0;
  };

  std::uint64_t events = 0;
  double event_seconds = 0;
  Side engine;  ///< Its time is that of transport, and of waiting for the card.
  Side geant4;
  double replay_seconds = 0;
  std::uint64_t tracks = 0;  ///< Handed to the engine.
  double energy = 0;
  double energy_on_card = 0;
  double escaped_energy = 0;
  std::uint64_t nuclear_reactions = 0;

  Ledger& operator+=(Ledger const& other);
};

std::string opening_table(Plan const& plan, std::string const& device);
std::string closing_table(Plan const& plan, Ledger const& ledger);

}  // namespace shower::g4
