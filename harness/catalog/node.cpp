#include "catalog/node.hpp"

#include <algorithm>

namespace bench {

Division divide_node(System const& system, Hardware const& detected, std::vector<int> const& cpus) {
  // The driver that is asked is NVIDIA's, so the file may know of cards that were not detected.
  std::vector<Gpu> gpus = detected.gpus.empty() ? system.hardware.gpus : detected.gpus;
  gpus.resize(std::min(gpus.size(), system.hardware.gpus.size()));
  std::size_t const count = system.site.instances.value_or(std::max<std::size_t>(gpus.size(), 1));
  int const cores = std::min(system.hardware.cores, detected.cores);
  Division division{std::max<int>(cores / count, 1), std::vector<Slot>(count)};
  if (count == 1) return division;

  std::size_t const share = cpus.size() / count;
  for (std::size_t index = 0; index < count; ++index) {
    Slot& slot = division.slots[index];
    auto const first = cpus.begin() + index * share;
    if (system.site.bind) slot.cpus.assign(first, first + share);
    if (gpus.empty()) continue;
    // Where instances outnumber the cards, neighbours share one.
    std::size_t const mine = index * std::min(count, gpus.size()) / count;
    std::string const& id = gpus[mine].id;
    slot.environment["CUDA_VISIBLE_DEVICES"] = id.empty() ? std::to_string(mine) : id;
  }
  return division;
}

}  // namespace bench
