#pragma once

#include <G4UImessenger.hh>
#include <functional>
#include <memory>
#include <showerbench/offload.hpp>

namespace shower::g4 {

/// The macro commands under /showerbench/. They change the options for the runs to come.
class Commands final : public G4UImessenger {
 public:
  explicit Commands(showerbench::OffloadOptions& options);
  ~Commands() override;

  void SetNewValue(G4UIcommand* command, G4String text) override;

 private:
  using Words = std::vector<std::string>;
  using Setter = std::function<void(Words const&)>;

  /// The last parameter takes all the words that are left.
  void add(char const* name, char const* guidance, std::vector<G4UIparameter*> const& parameters,
           Setter set);

  std::unique_ptr<G4UIcommand> directory_;
  std::vector<std::pair<std::unique_ptr<G4UIcommand>, Setter>> commands_;
};

}  // namespace shower::g4
