#include "geant4/offload/ledger.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace shower::g4 {
namespace {

std::string volumes_row(std::string_view who, std::size_t count, std::string_view text) {
  return fmt::format("  {:<7}{:>6} {:<8} {}\n", who, count, count == 1 ? "volume" : "volumes",
                     text);
}

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t most = 3;
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return fmt::format("{}{}", fmt::join(std::span(names).first(std::min(names.size(), most)), ", "),
                     names.size() > most ? ", ..." : "");
}

double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

}  // namespace

Ledger& Ledger::operator+=(Ledger const& other) {
  for (Side Ledger::*const side : {&Ledger::engine, &Ledger::geant4}) {
    (this->*side).steps += (other.*side).steps;
    (this->*side).deposit += (other.*side).deposit;
    (this->*side).seconds += (other.*side).seconds;
  }
  events += other.events;
  event_seconds += other.event_seconds;
  replay_seconds += other.replay_seconds;
  tracks += other.tracks;
  energy += other.energy;
  energy_on_card += other.energy_on_card;
  escaped_energy += other.escaped_energy;
  nuclear_reactions += other.nuclear_reactions;
  return *this;
}

std::string opening_table(Plan const& plan, std::string const& device) {
  constexpr int most_causes = 8;
  std::string text =
      plan.shares.empty()
          ? "showerbench: nothing is offloaded in this run\n"
          : fmt::format("showerbench: e-, e+ and photons are offloaded to {}\n", device);
  for (Share const& share : plan.shares) {
    text += volumes_row("Engine", std::ranges::count(share.hands_back, 0),
                        fmt::format("{}; {}", share.physics.describe(), share.field.describe()));
  }
  std::size_t untold = 0;
  for (int row = 0; auto const& [cause, names] : plan.kept) {
    if (row++ < most_causes) {
      text += volumes_row("Geant4", names.size(), fmt::format("{}: {}", some_of(names), cause));
    } else {
      untold += names.size();
    }
  }
  if (untold > 0) text += volumes_row("Geant4", untold, "further causes");
  for (std::string const& remark : plan.remarks) text += fmt::format("  {}\n", remark);
  return text;
}

std::string closing_table(Plan const& plan, Ledger const& ledger) {
  std::string text =
      fmt::format("showerbench: in {} events the engine took {} tracks with {:.4g} GeV",
                  ledger.events, ledger.tracks, ledger.energy / CLHEP::GeV);
  if (ledger.energy_on_card > 0) {
    text +=
        fmt::format(", {:.0f}% of it on the GPU", percent(ledger.energy_on_card, ledger.energy));
  }
  text += fmt::format("\n  {:<32}{:>14}{:>10}{:>8}\n", "", "Steps", "Deposit", "Time");
  auto const time = [&](double seconds) {
    return fmt::format("{:.1f}%", percent(seconds, ledger.event_seconds));
  };
  auto const add = [&](std::string_view name, std::string_view steps, std::string_view deposit,
                       double seconds) {
    text += fmt::format("  {:<32}{:>14}{:>10}{:>8}\n", name, steps, deposit, time(seconds));
  };
  auto const add_side = [&](std::string_view name, Ledger::Side const& side) {
    add(name, std::to_string(side.steps),
        fmt::format("{:.1f}%",
                    percent(side.deposit, ledger.engine.deposit + ledger.geant4.deposit)),
        side.seconds);
  };
  add_side("e-, e+ and photons in the engine", ledger.engine);
  if (!plan.sums_hits) add("  their steps in your code", "", "", ledger.replay_seconds);
  add_side("e-, e+ and photons in Geant4", ledger.geant4);
  add("All else", "", "",
      std::max(ledger.event_seconds - ledger.engine.seconds - ledger.replay_seconds -
                   ledger.geant4.seconds,
               0.0));
  if (ledger.nuclear_reactions > 0) {
    text += fmt::format("  {} nuclear reactions went back to Geant4\n", ledger.nuclear_reactions);
  }
  return text;
}

}  // namespace shower::g4
