#include "catalog/system.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

constexpr std::string_view name_rule =
    "a system's name is also a folder's: 1 to 120 bytes, no \"/\" and no leading \".\"";

/// Such as `nvidia-h100-16c`. The host's name would not do: it may hold a user's name, and it
/// differs between the equal nodes of a cluster.
std::string name_from(Hardware const& hardware) {
  std::string const& part = hardware.gpus.empty() ? hardware.cpu_model : hardware.gpus[0].name;
  std::string name;
  bool in_brackets = false;  // They hold trade marks.
  for (unsigned char const letter : part.substr(0, std::min<std::size_t>(part.find('@'), 80))) {
    if (letter == '(' || letter == ')') in_brackets = letter == '(';
    if (std::isalnum(letter) && !in_brackets) {
      name += static_cast<char>(std::tolower(letter));
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  return fmt::format("{}{}{}c", name, name.ends_with('-') ? "" : "-", hardware.cores);
}

System read_named_system(JsonNode const& node, std::string const& name) {
  if (!is_file_name(name)) node.fail(name_rule);
  System system = make_system(name, read_hardware(node));
  system.description = node.optional_text("description").value_or("");
  return system;
}

/// Empty if there is no such list.
Words read_names(JsonNode const& parent, std::string const& noun,
                 std::span<std::string_view const> known) {
  auto const list = parent.find(noun + "s");
  if (!list) return {};
  Words names;
  for (JsonNode const& entry : list->elements()) {
    std::string const name(known[entry.one_of(known)]);
    if (contains(names, name)) entry.fail("this " + noun + " is given twice");
    names.push_back(name);
  }
  if (names.empty()) list->fail("expected at least one " + noun);
  return names;
}

}  // namespace

std::string describe(Hardware const& hardware) {
  std::string text = hardware.cpu_model + ", " + format_count(hardware.cores, "core");
  std::map<std::string, int> counts;
  for (Gpu const& gpu : hardware.gpus) ++counts[gpu.name];
  for (auto const& [name, count] : counts) {
    text += count == 1 ? ", " + name : fmt::format(", {} x {}", count, name);
  }
  return hardware.gpus.empty() ? text + ", no GPU" : text;
}

System make_system(std::string name, Hardware hardware) {
  if (name.empty()) name = name_from(hardware);
  if (!is_file_name(name)) throw InputError("{}", name_rule);
  std::vector<std::string> modes(mode_names.begin(), mode_names.end());
  if (hardware.gpus.empty()) std::erase_if(modes, needs_gpu);
  return {std::move(name), "", std::move(hardware), modes};
}

void read_modes(JsonNode const& parent, std::vector<std::string>& modes) {
  if (parent.find("modes")) modes = read_names(parent, "mode", mode_names);
}

System load_system(Path const& file) {
  JsonNode const root = load_json(file, mebibyte);
  root.allow_only({"format", "name", "description", "cpu", "gpus", "modes", "instances", "bind",
                   "launcher", "slurm", "modules", "environment", "engines", "navigators",
                   "precisions"});
  System system = read_named_system(root, root.optional_text("name").value_or(file.stem()));
  read_modes(root, system.modes);
  for (std::size_t index = 0; index < system.modes.size(); ++index) {
    if (!needs_gpu(system.modes[index]) || !system.hardware.gpus.empty()) continue;
    root["modes"].elements()[index].fail("this mode needs a GPU, and \"gpus\" lists none");
  }
  system.choices = {read_names(root, "navigator", navigator_names),
                    read_names(root, "precision", precision_names)};
  system.site = read_site(root, file.parent_path());
  if (system.site.instances > system.hardware.cores) root["instances"].fail("more than the cores");
  return system;
}

std::string system_file_text(System const& system) {
  Json json = system;
  if (!system.site.instances) json["instances"] = per_gpu;
  if (!system.choices.navigators.empty()) json["navigators"] = system.choices.navigators;
  if (!system.choices.precisions.empty()) json["precisions"] = system.choices.precisions;
  return document_text(json);
}

Hardware read_hardware(JsonNode const& node) {
  JsonNode const cpu = node["cpu"];
  cpu.allow_only({"model", "cores"});
  Hardware hardware{cpu["model"].text(), static_cast<int>(cpu["cores"].integer(1, 65536)), {}};
  if (auto const gpus = node.find("gpus")) {
    for (JsonNode const& gpu : gpus->elements()) {
      gpu.allow_only({"name", "memory_bytes"});
      hardware.gpus.push_back({gpu["name"].text(), gpu.optional_count("memory_bytes")});
    }
  }
  return hardware;
}

System read_system(JsonNode const& node) {
  System system = read_named_system(node, node["name"].text());
  if (node.find("modes")) system.modes = node.texts("modes");
  return system;
}

void to_json(Json& json, Hardware const& hardware) {
  json["cpu"] = {{"model", hardware.cpu_model}, {"cores", hardware.cores}};
  json["gpus"] = Json::array();
  for (Gpu const& gpu : hardware.gpus) {
    json["gpus"].push_back({{"name", gpu.name}, {"memory_bytes", gpu.memory_bytes}});
  }
}

void to_json(Json& json, System const& system) {
  json = system.hardware;
  json["name"] = system.name;
  json["modes"] = system.modes;
  if (!system.description.empty()) json["description"] = system.description;
}

}  // namespace bench
