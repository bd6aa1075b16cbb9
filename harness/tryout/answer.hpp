#pragma once

#include "tryout/inspection.hpp"
#include "tryout/mode_runner.hpp"
#include "validation/agreement.hpp"

namespace bench {

/// The worse come later.
enum class Ruling { undecided, agrees, failed, disagrees };

/// In the order of `Ruling`.
inline constexpr std::array ruling_names = {"undecided", "agrees", "failed", "disagrees"};

/// One mode beside Geant4.
struct ModeAnswer {
  ModeRun run;
  std::optional<Ruling> ruling{};  ///< Unset for Geant4 itself, and for a mode that cannot run.
  std::optional<std::string> reason{};  ///< Unless it agrees.
  std::optional<double> speedup{};
  std::vector<Comparison> comparisons{};  ///< The total deposit comes first.
};

/// What `showerbench try` has found.
struct Answer {
  Path input;
  std::optional<std::string> chosen_beam{};  ///< In words, if only a geometry was given.
  Inspection geometry{};
  int threads = 1;
  std::vector<ModeAnswer> modes{};  ///< Geant4's first.
  Words remarks{};
  Words pictures{};
  double seconds = 0;

  /// The first mode with the worst ruling. Null if only Geant4 ran.
  ModeAnswer const* decisive() const;
  Ruling ruling() const { return decisive() ? *decisive()->ruling : Ruling::undecided; }
};

/// Judges each against the first, which is Geant4's, and by the digest of its family.
std::vector<ModeAnswer> judge_modes(std::vector<ModeRun> const& runs);

/// The least difference that counts as one, as a fraction of Geant4's figure.
double least_visible(Comparison const& comparison);

Json answer_as_json(Answer const& answer);
std::string answer_as_text(Answer const& answer);

}  // namespace bench
