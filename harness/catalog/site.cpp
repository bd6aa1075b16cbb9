#include "catalog/site.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "catalog/system.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// Text that a process can be given.
std::string read_word(JsonNode const& node) {
  std::string text = node.text();
  if (text.find('\0') != text.npos) node.fail("expected text with no NUL character");
  return text;
}

Words read_words(JsonNode const& parent, std::string const& key,
                 std::string (*read)(JsonNode const&) = read_word) {
  auto const list = parent.find(key);
  return list ? list_of(list->elements(), read) : Words();
}

Environment read_environment(JsonNode const& parent) {
  Environment environment;
  auto const node = parent.find("environment");
  if (!node) return environment;
  for (auto const& [name, value] : node->members()) {
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) ||
        !std::ranges::all_of(name, is_in_name)) {
      value.fail("a variable's name has letters, digits and \"_\", and starts with no digit");
    }
    environment[name] = value.value().is_number() ? value.value().dump() : read_word(value);
  }
  return environment;
}

/// Text that can stand between double quotes on an #SBATCH line.
std::string read_slurm_word(JsonNode const& node) {
  std::string text = node.value().is_number() ? std::to_string(node.integer(0)) : node.text();
  auto const is_special = [](unsigned char letter) {
    return letter < ' ' || letter == '"' || letter == '\\';
  };
  if (text.empty() || std::ranges::any_of(text, is_special)) {
    node.fail("expected some text, on one line, with no double quote or backslash");
  }
  return text;
}

std::string read_slurm_option(JsonNode const& node) {
  std::string option = read_slurm_word(node);
  if (!option.starts_with("--"))
    node.fail("expected an option of sbatch, as --name or --name=value");
  return option;
}

Words read_slurm(JsonNode const& node) {
  node.allow_only({"account", "partition", "qos", "constraint", "gpus", "time", "options"});
  Words options;
  for (std::string const key : {"account", "partition", "qos", "constraint", "gpus", "time"}) {
    // Unlike --gpus, --gres works with each of Slurm's ways of selecting nodes.
    std::string const option = key == "gpus" ? "--gres=gpu:" : "--" + key + "=";
    if (auto const value = node.find(key)) options.push_back(option + read_slurm_word(*value));
  }
  for (std::string& option : read_words(node, "options", read_slurm_option))
    options.push_back(option);
  return options;
}

std::string read_name(JsonNode const& parent, std::string const& key) {
  std::string name = parent.optional_text(key).value_or("");
  if (parent.find(key) && (!is_file_name(name) || name.size() > 64)) {
    parent[key].fail("expected 1 to 64 bytes, with no \"/\" and no leading \".\"");
  }
  return name;
}

EngineEntry read_engine(JsonNode const& node, Path const& folder) {
  node.allow_only({"name", "adapter", "program", "arguments", "environment", "modes", "navigator",
                   "precision", "input"});
  std::size_t const adapter = node["adapter"].one_of(adapter_names);
  EngineEntry entry{.name = read_name(node, "name"),
                    .adapter = static_cast<Adapter>(adapter),
                    .arguments = read_words(node, "arguments"),
                    .environment = read_environment(node),
                    .navigator = read_name(node, "navigator"),
                    .precision = read_name(node, "precision"),
                    .input = node.find("input")};
  if (entry.name.empty()) entry.name = adapter_names[adapter];
  if (entry.adapter != Adapter::shower_sim || node.find("program")) {
    entry.program = folder / read_word(node["program"]);
  }
  read_modes(node, entry.modes);
  if (entry.input && !entry.input->value().is_object()) entry.input->fail("expected an object");
  return entry;
}

}  // namespace

Site read_site(JsonNode const& root, Path const& folder) {
  Site site;
  if (auto const node = root.find("instances"); node && node->is_text()) {
    node->one_of(std::array<std::string_view, 1>{per_gpu});
    site.instances.reset();
  } else if (node) {
    site.instances = node->integer(1, 256);
  }
  if (auto const node = root.find("bind")) {
    site.bind = node->one_of(std::array<std::string_view, 2>{"cores", "none"}) == 0;
  }
  if (auto const node = root.find("slurm")) {
    site.slurm_options = read_slurm(*node);
    site.launcher = Launcher::slurm;
  }
  if (auto const node = root.find("launcher")) {
    site.launcher = static_cast<Launcher>(node->one_of(launcher_names));
  }
  site.modules = read_words(root, "modules");
  site.environment = read_environment(root);
  if (auto const list = root.find("engines")) {
    for (JsonNode const& node : list->elements()) {
      EngineEntry entry = read_engine(node, folder);
      if (contains(site.engines, entry.name, &EngineEntry::name)) {
        node.fail("an earlier engine has this one's name; give each its own \"name\"");
      }
      site.engines.push_back(std::move(entry));
    }
  }
  return site;
}

}  // namespace bench
