#include "catalog/node.hpp"

#include <algorithm>

namespace bench {
namespace {

/// Leaves a process this card alone. One that was not detected goes by its index, in the variable
/// that both CUDA and HIP read.
Environment environment_for(Gpu const& gpu, std::size_t index) {
  if (!gpu.is_amd)
    return {{"CUDA_VISIBLE_DEVICES", gpu.id.empty() ? std::to_string(index) : gpu.id}};
  // The other two choose among what the first leaves, and Slurm may have set them.
  return {{"ROCR_VISIBLE_DEVICES", gpu.id},
          {"HIP_VISIBLE_DEVICES", "0"},
          {"CUDA_VISIBLE_DEVICES", "0"}};
}

/// CUDA counts the fastest card first, and the meter as the bus does. UUIDs mean the same to both.
void pin_cards(std::vector<Gpu> const& detected, Slot& slot) {
  std::string list;
  for (Gpu const& gpu : detected) {
    if (gpu.is_amd || !(gpu.id.starts_with("GPU-") || gpu.id.starts_with("MIG-"))) return;
    list += (list.empty() ? "" : ",") + gpu.id;
  }
  if (!list.empty()) slot.environment = {{"CUDA_VISIBLE_DEVICES", list}};
  slot.yields = true;
}

}  // namespace

Division divide_node(System const& system, Hardware const& detected, std::vector<int> const& cpus) {
  // The file may know of cards that were not detected.
  std::vector<Gpu> gpus = detected.gpus.empty() ? system.hardware.gpus : detected.gpus;
  gpus.resize(std::min(gpus.size(), system.hardware.gpus.size()));
  std::size_t const count = system.site.instances.value_or(std::max<std::size_t>(gpus.size(), 1));
  int const cores = std::min(system.hardware.cores, detected.cores);
  Division division{std::max<int>(cores / count, 1), std::vector<Slot>(count)};
  if (!gpus.empty()) division.slots[0].gpu = gpus[0];
  if (count == 1) {
    pin_cards(detected.gpus, division.slots[0]);
    return division;
  }

  std::size_t const share = cpus.size() / count;
  for (std::size_t index = 0; index < count; ++index) {
    Slot& slot = division.slots[index];
    auto const first = cpus.begin() + index * share;
    if (system.site.bind) slot.cpus.assign(first, first + share);
    if (gpus.empty()) continue;
    // Where instances outnumber the cards, neighbours share one.
    std::size_t const mine = index * std::min(count, gpus.size()) / count;
    slot.gpu = gpus[mine];
    slot.environment = environment_for(gpus[mine], mine);
  }
  return division;
}

}  // namespace bench
