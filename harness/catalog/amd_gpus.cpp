#include "catalog/amd_gpus.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

namespace bench {
namespace {

constexpr char kfd_nodes[] = "sys/class/kfd/kfd/topology/nodes";

struct AmdCard {
  Gpu gpu;
  std::string uuid;  ///< Empty if it has none.
};

/// What a file lacks reads as 0.
using KfdProperties = std::map<std::string, std::uint64_t>;

/// Empty for a card that the process's control group hides: the kernel refuses to show it.
KfdProperties read_kfd_properties(Path const& folder) {
  KfdProperties properties;
  std::ifstream file(folder / "properties");
  std::string key;
  for (std::uint64_t value = 0; file >> key >> value;) properties[key] = value;
  return properties;
}

/// The subfolders `0`, `1` and so on.
std::vector<Path> numbered_folders(Path const& parent) {
  std::vector<Path> folders;
  for (std::error_code absent;;) {
    Path const next = parent / std::to_string(folders.size());
    if (!std::filesystem::is_directory(next, absent)) return folders;
    folders.push_back(next);
  }
}

std::optional<std::int64_t> frame_buffer_bytes(Path const& node) {
  constexpr std::uint64_t public_heap = 1;  // HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC
  constexpr std::uint64_t private_heap = 2;
  std::uint64_t bytes = 0;
  for (Path const& folder : numbered_folders(node / "mem_banks")) {
    KfdProperties bank = read_kfd_properties(folder);
    std::uint64_t const heap = bank["heap_type"];
    if (heap == public_heap || heap == private_heap) bytes += bank["size_in_bytes"];
  }
  if (bytes == 0 || bytes > INT64_MAX) return std::nullopt;
  return bytes;
}

/// Only some server cards have a product name. The PCI device's number tells the others apart.
std::string amd_name(KfdProperties& node, Path const& device) {
  std::uint64_t const version = node["gfx_target_version"];  // 90010 is gfx90a.
  std::string const architecture = version == 0 ? "GPU"
                                                : fmt::format("gfx{}{:x}{:x}", version / 10000,
                                                              version / 100 % 100, version % 100);
  std::string product;
  std::ifstream file(device / "product_name");
  std::getline(file >> std::ws, product);
  product.erase(product.find_last_not_of(" \t\r") + 1);
  if (product.empty())
    return fmt::format("AMD {} (device {:#06x})", architecture, node["device_id"]);
  return fmt::format("{}{} ({})", product.starts_with("AMD") ? "" : "AMD ", product, architecture);
}

/// As ROCm numbers them: in the order of the nodes, without those that cannot be opened.
std::vector<AmdCard> usable_cards(Path const& root) {
  auto const can_open = [&](Path const& device) {
    return ::access((root / "dev" / device).c_str(), R_OK | W_OK) == 0;
  };
  if (!can_open("kfd")) return {};
  std::vector<AmdCard> cards;
  for (Path const& folder : numbered_folders(root / kfd_nodes)) {
    KfdProperties node = read_kfd_properties(folder);
    Path const render = fmt::format("renderD{}", node["drm_render_minor"]);
    if (node["simd_count"] == 0 || !can_open("dri" / render)) continue;
    unsigned const number = std::stoi(folder.filename());
    Gpu const gpu{amd_name(node, amd_files(root, number).device), frame_buffer_bytes(folder),
                  std::to_string(cards.size()), true, number};
    std::uint64_t const unique_id = node["unique_id"];
    cards.push_back({gpu, unique_id == 0 ? "" : fmt::format("GPU-{:016x}", unique_id)});
  }
  return cards;
}

/// A list has indices or the starts of UUIDs, and ends at the first that names no further card.
std::vector<AmdCard> cards_named_in(char const* list, std::vector<AmdCard> const& cards) {
  std::vector<AmdCard> named;
  std::istringstream words(list);
  for (std::string word; std::getline(words >> std::ws, word, ',');) {
    word.erase(word.find_last_not_of(' ') + 1);
    auto const found = std::ranges::find_if(cards, [&](AmdCard const& card) {
      return word == std::to_string(&card - cards.data()) ||
             (word.size() > std::size("GPU") &&
              ::strncasecmp(word.c_str(), card.uuid.c_str(), word.size()) == 0);
    });
    auto const is_found = [&](AmdCard const& card) { return card.gpu.id == found->gpu.id; };
    if (found == cards.end() || std::ranges::any_of(named, is_found)) break;
    named.push_back(*found);
  }
  return named;
}

}  // namespace

AmdFiles amd_files(Path const& root, unsigned node) {
  Path const folder = root / kfd_nodes / std::to_string(node);
  std::string id;
  std::ifstream(folder / "gpu_id") >> id;
  auto const minor = read_kfd_properties(folder)["drm_render_minor"];
  return {root / fmt::format("sys/class/drm/renderD{}/device", minor),
          root / "sys/class/kfd/kfd/proc", "vram_" + id};
}

std::vector<Gpu> amd_gpus(Path const& root) {
  std::vector<AmdCard> cards = usable_cards(root);
  if (char const* const list = std::getenv("ROCR_VISIBLE_DEVICES"))
    cards = cards_named_in(list, cards);
  // HIP chooses among what the runtime beneath it has left, by the first of these that is not
  // empty.
  for (char const* const variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    char const* const list = std::getenv(variable);
    if (!list || *list == '\0') continue;
    cards = cards_named_in(list, cards);
    break;
  }
  return list_of(cards, &AmdCard::gpu);
}

}  // namespace bench
