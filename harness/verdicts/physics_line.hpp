#pragma once

#include <deque>
#include <functional>
#include <set>

#include "results/history.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Throws `InputError` if the case's file is lost or damaged.
CaseResult load_physics(Sighting sighting);

/// A case's night, and what its physics is judged with.
struct PhysicsEvidence {
  Sighting tonight;
  std::string input;  ///< See `Inputs`.
  Verdict const& before;
  std::string first_word;  ///< For a case with no baseline.
  bool is_newest;
  bool may_be_presumed_good;  ///< If nothing stands against it, so that its file is not read.
  bool was_found_good;        ///< When it was made.
  /// The newest digest of another case, by its name, if that had this input.
  std::function<std::optional<std::string>(std::string const&)> digest_of;
};

/// One case's physics through a history. Each input has an *anchor*, its first sound result, so
/// that small changes cannot add up unseen.
class PhysicsLine {
 public:
  /// Files that cannot be read are named in `warnings`.
  Verdict judge(PhysicsEvidence const& evidence, Words& warnings);

  /// Whether the last `judge` lacked a file.
  bool was_blind() const { return was_blind_; }

  /// Replaces the last verdict by one that was reached with more to go on.
  void overrule(PhysicsEvidence const& evidence, Verdict const& verdict);

  /// Forgets all but this night, if one is given.
  void restart(std::optional<Sighting> from, std::string const& input);

  bool has_anchor(std::string const& input) const;

  /// The nights that a later one may be set against.
  std::vector<Sighting> witnesses() const;

  /// That of the last good night.
  std::optional<std::string> good_program() const {
    return last_good_ ? last_good_->program() : std::nullopt;
  }

 private:
  struct Anchor {
    Sighting sighting;
    bool is_reference = false;
  };

  struct Baseline {
    std::deque<Anchor> anchors;  ///< The first that can be read serves.
    std::optional<CaseResult> first;
    std::set<std::string> digests;
  };

  Verdict against_anchor(PhysicsEvidence const& evidence, CaseResult const& result,
                         Words& warnings);
  Verdict with_standing(PhysicsEvidence const& evidence, CaseResult const& result,
                        Verdict const& verdict) const;
  CaseResult const* load_anchor(Baseline& baseline, Words& warnings);
  void keep(PhysicsEvidence const& evidence, CaseResult const* result);
  Verdict convicted(PhysicsEvidence const& evidence, Verdict verdict, Verdict const& before) const;

  std::map<std::string, Baseline> baselines_;  ///< By input.
  std::optional<Sighting> last_good_;
  std::optional<Sighting> good_before_last_;
  /// The standing verdict against the anchor, which a graver one may hide.
  Verdict drift_;
  bool was_blind_ = false;
  bool has_warned_ = false;
};

}  // namespace bench
