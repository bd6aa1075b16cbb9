#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/choices.hpp"
#include "catalog/modes.hpp"
#include "catalog/site.hpp"
#include "support/json.hpp"

namespace bench {

struct Gpu {
  std::string name;
  std::optional<std::int64_t> memory_bytes;
  std::string id{};     ///< Its name to its vendor's runtime, if it was detected. Never stored.
  bool is_amd = false;  ///< Likewise.
  std::optional<unsigned> number{};  ///< Likewise: its index in NVML, or its node in KFD.
};

struct Hardware {
  std::string cpu_model;
  int cores = 0;
  std::vector<Gpu> gpus;

  bool has_amd_gpu() const { return !gpus.empty() && gpus.front().is_amd; }
};

/// One line, such as `AMD EPYC, 16 cores, NVIDIA H100`. Machines that it does not tell apart
/// count as the same hardware; a GPU's memory is left out because it moves with the driver.
std::string describe(Hardware const& hardware);

/// A machine, under the name that its results are stored by.
struct System {
  std::string name;
  std::string description;
  Hardware hardware;
  std::vector<std::string> modes;
  Site site{};        ///< Results do not hold it: it names accounts and folders.
  Choices choices{};  ///< For `shower-sim`. The cases of a run show them.
};

/// A system with every mode that the hardware allows. An empty name is made from the hardware.
System make_system(std::string name, Hardware hardware);

/// Sets `modes` to the node's, if it gives any.
void read_modes(JsonNode const& parent, std::vector<std::string>& modes);

System load_system(Path const& file);
std::string system_file_text(System const& system);

/// For the copies that results hold.
Hardware read_hardware(JsonNode const& node);
System read_system(JsonNode const& node);
void to_json(Json& json, Hardware const& hardware);
void to_json(Json& json, System const& system);

}  // namespace bench
