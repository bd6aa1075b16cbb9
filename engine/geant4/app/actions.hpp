#pragma once

#include <G4VExceptionHandler.hh>
#include <G4VUserActionInitialization.hh>

#include "geant4/app/scorer.hpp"

namespace shower::g4 {

/// Throws for each of Geant4's exceptions that would end a run or drop an event, and prints the
/// first few warnings. It serves the thread that makes it.
class ThrowingHandler final : public G4VExceptionHandler {
 public:
  G4bool Notify(char const* origin, char const* code, G4ExceptionSeverity severity,
                char const* description) override;
};

/// Connects each worker thread to the feed and to a scorer of its own.
class Actions final : public G4VUserActionInitialization {
 public:
  Actions(Feed& feed, std::uint64_t seed, std::function<Scorer()> make_scorer)
      : feed_(feed), seed_(seed), make_scorer_(std::move(make_scorer)) {}

  void Build() const override;

  /// The calling worker's.
  static Scorer& scorer();

 private:
  Feed& feed_;
  std::uint64_t seed_;
  std::function<Scorer()> make_scorer_;
};

}  // namespace shower::g4
