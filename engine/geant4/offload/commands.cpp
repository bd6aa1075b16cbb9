#include "geant4/offload/commands.hpp"

#include <G4UIdirectory.hh>
#include <iomanip>
#include <sstream>

namespace shower::g4 {
namespace {

G4UIparameter* parameter(char const* name, char type, char const* fallback = nullptr) {
  auto* const made = new G4UIparameter(name, type, fallback != nullptr);
  if (fallback != nullptr) made->SetDefaultValue(fallback);
  return made;
}

}  // namespace

Commands::Commands(showerbench::OffloadOptions& options)
    : directory_(
          std::make_unique<G4UIdirectory>("/showerbench/", /*commandsToBeBroadcasted=*/false)) {
  directory_->SetGuidance(
      "Lets the showerbench engine transport electrons, positrons and photons.");
  auto const flag = [](bool& target) {
    return [&target](Words const& words) { target = G4UIcommand::ConvertToBool(words[0].c_str()); };
  };
  add("enable", "Turns the offload on or off.", {parameter("on", 'b', "true")},
      flag(options.enabled));
  add("summedHits",
      "Gives each sensitive touchable one step an event, with the sum of its deposits.",
      {parameter("on", 'b', "true")}, flag(options.summed_hits));
  G4UIparameter* const kind = parameter("kind", 's');
  kind->SetParameterCandidates("cpu gpu");
  G4UIparameter* const index = parameter("index", 'i', "0");
  index->SetParameterRange("index >= 0");
  add("device", "Where the engine runs: cpu, or gpu and its index.", {kind, index},
      [&](Words const& words) {
        options.gpu = words[0] == "gpu";
        options.device = G4UIcommand::ConvertToInt(words[1].c_str());
      });
  add("regions", "The only regions that the engine takes, or all.", {parameter("names", 's')},
      [&](Words const& words) { options.regions = words == Words{"all"} ? Words() : words; });
  add("ignoreProcess",
      "Processes that the engine may leave out, besides those named before; or none.",
      {parameter("names", 's')}, [&](Words const& words) {
        Words& names = options.ignored_processes;
        names.insert(names.end(), words.begin(), words.end());
        if (words == Words{"none"}) names.clear();
      });
}

Commands::~Commands() = default;

void Commands::add(char const* name, char const* guidance,
                   std::vector<G4UIparameter*> const& parameters, Setter set) {
  auto command = std::make_unique<G4UIcommand>((std::string("/showerbench/") + name).c_str(), this,
                                               /*tBB=*/false);
  command->SetGuidance(guidance);
  for (G4UIparameter* const each : parameters) command->SetParameter(each);
  command->AvailableForStates(G4State_PreInit, G4State_Idle);
  commands_.emplace_back(std::move(command), std::move(set));
}

void Commands::SetNewValue(G4UIcommand* command, G4String text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  for (auto const& [own, set] : commands_) {
    if (own.get() == command) set(words);
  }
}

}  // namespace shower::g4
