#include "io/gdml.hpp"

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "io/gdml/assemble.hpp"
#include "io/gdml/limits.hpp"

namespace shower::gdml {
namespace {

/// The `<world>` of the setup named Default, or of the only one. As in Geant4, the last of several
/// with one name counts, and one with no world does not.
Element find_world(Element root) {
  std::map<std::string_view, Element> worlds;
  for (Element const section : root.children()) {
    if (section.tag() != "setup") continue;
    for (Element const child : section.children()) {
      if (child.tag() != "world") continue;
      if (!worlds.insert_or_assign(section.attribute("name").value_or(""), child).second) {
        child.warn("as in Geant4, it replaces the earlier world of a setup with this name");
      }
    }
  }
  if (worlds.size() == 1) return worlds.begin()->second;
  if (auto const found = worlds.find("Default"); found != worlds.end()) return found->second;
  auto const setup = root.child("setup");
  if (!setup) root.fail("there is no <setup> to name the world volume");
  if (worlds.empty()) setup->fail("there is no <world>");
  setup->fail("there are several setups, and none is named Default");
}

/// Reads a main file and its modules. As in Geant4, they share their materials, solids and volumes,
/// and each has its own `<define>`.
class GeometryReader {
 public:
  GeometryReader(std::filesystem::path const& path, GdmlOptions const& options)
      : path_(path), use_(options.use), folder_(path, options) {}

  model::Detector read() {
    model::Detector detector =
        assemble(find_world(read_file(path_)), materials_, solids_, structure_, regions_);
    for (Document const& document : documents_) {
      detector.files.insert(detector.files.end(), document.files.begin(), document.files.end());
    }
    return detector;
  }

  /// After `read`.
  [[nodiscard]] Materials const& materials() const { return materials_; }

 private:
  struct Module {
    std::optional<Element> root;  ///< None until it has been read.
    std::optional<InputError> error;
    std::optional<std::size_t> world;
    double items = 0;  ///< What it cost to read.
    double bytes = 0;
  };

  /// One pass in the order of the file: a reference reaches only what precedes it.
  Element read_file(std::filesystem::path const& path) {
    Element const root(documents_.emplace_back(path, folder_, budget_));
    // Geant4 takes a root of any name.
    if (!root.tag().starts_with("gdml") && !root.child("structure"))
      root.fail("this is not GDML, whose root element is <gdml>");
    for (Element const section : root.children()) {
      auto const read_with = [&](auto& reader) {
        defines_.for_each_child(section, [&](Element element) { reader.read(element); });
      };
      if (section.tag() == "define") {
        defines_.read_section(section);
      } else if (section.tag() == "materials") {
        read_with(materials_);
      } else if (section.tag() == "solids") {
        read_with(solids_);
      } else if (section.tag() == "structure") {
        read_with(structure_);
      } else if (section.tag() == "userinfo") {
        if (depth_ == 0) read_with(regions_);  // Geant4 drops a module's.
      } else if (section.tag() != "setup" && section.tag() != "extension") {
        section.refuse();
      }
    }
    return root;
  }

  /// A module is read once, however often it is placed.
  Module& find_module(Element file) {
    std::string_view const name = file.required("name");
    Module*& known = by_reference_[&file.document()][std::string(name)];
    if (known) return placed_again(file, *known);
    file.spend(Resource::files, 1);
    std::filesystem::path path;
    try {
      path = folder_.find(name, file.document().files.front());
    } catch (InputError const& error) {
      file.fail("{}", error.what());
    }
    auto const [entry, is_new] = modules_.try_emplace(std::filesystem::canonical(path));
    known = &entry->second;
    if (!is_new) return placed_again(file, *known);
    read_module(file, path, *known);
    return *known;
  }

  /// Geant4 reads a module each time.
  Module& placed_again(Element file, Module& module) const {
    if (involves_geant4(use_)) {
      file.spend(Resource::xml_items, module.items);
      file.spend(Resource::bytes, module.bytes);
    }
    return module;
  }

  void read_module(Element file, std::filesystem::path const& path, Module& module) {
    if (++depth_ > max_file_depth) {
      file.fail<LimitError>("modules are nested deeper than the limit of {}", max_file_depth);
    }
    // Moved rather than copied, so that a loop around `file` keeps its variable.
    Defines outer = std::exchange(defines_, {});
    double const items_before = budget_.spent(Resource::xml_items);
    double const bytes_before = budget_.spent(Resource::bytes);
    try {
      module.root = read_file(path);
    } catch (LimitError const&) {
      throw;
    } catch (InputError const& error) {
      module.error = error;
    }
    module.items = budget_.spent(Resource::xml_items) - items_before;
    module.bytes = budget_.spent(Resource::bytes) - bytes_before;
    defines_ = std::move(outer);
    --depth_;
  }

  std::size_t module_volume(Element file) {
    file.expect_attributes({"name", "volname"});
    Module& module = find_module(file);
    if (module.error) throw InputError(*module.error);
    if (!module.root) file.fail<LimitError>("the module contains itself");
    if (!file.attribute("volname").value_or("").empty()) return structure_.resolve(file, "volname");
    if (!module.world) module.world = structure_.resolve_world(find_world(*module.root));
    return *module.world;
  }

  std::filesystem::path path_;
  GdmlUse use_;
  Folder folder_;
  Budget budget_;
  std::deque<Document> documents_;
  std::map<std::filesystem::path, Module> modules_;
  std::map<Document const*, NameMap<Module*>> by_reference_;
  std::size_t depth_ = 0;

  Defines defines_;
  Materials materials_{defines_, use_};
  Solids solids_{defines_, use_};
  Structure structure_{defines_, materials_, solids_, use_,
                       [this](Element file) { return module_volume(file); }};
  Regions regions_{defines_};
};

}  // namespace
}  // namespace shower::gdml

namespace shower {

model::Detector read_gdml(std::filesystem::path const& path, GdmlOptions const& options) {
  return gdml::GeometryReader(path, options).read();
}

std::pair<model::Detector, std::vector<Material>> read_gdml_and_materials(
    std::filesystem::path const& path, std::vector<std::string> const& names,
    std::string const& asker, GdmlOptions const& options) {
  gdml::GeometryReader reader(path, options);
  model::Detector detector = reader.read();
  std::vector<Material> materials;
  for (std::string const& name : names) {
    materials.push_back(
        reader.materials().make(name, fmt::format("{}[{}]", asker, materials.size())));
  }
  return {std::move(detector), std::move(materials)};
}

}  // namespace shower
