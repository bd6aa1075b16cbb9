#include "io/gdml.hpp"

#include <optional>
#include <vector>

#include "io/gdml/assemble.hpp"

namespace shower {
namespace {

/// The `<world>` of the setup named Default, or of the only setup.
gdml::Element find_world(gdml::Element root, std::vector<gdml::Element> const& setups) {
  if (setups.empty()) root.fail("there is no <setup> to name the world volume");
  for (gdml::Element const setup : setups) {
    if (setups.size() > 1 && setup.attribute("name") != "Default") continue;
    for (gdml::Element const child : setup.children()) {
      if (child.tag() == "world") return child;
    }
    setup.fail("there is no <world>");
  }
  setups.front().fail("there are several setups, and none is named Default");
}

}  // namespace

model::Detector read_gdml(std::filesystem::path const& path) {
  gdml::Document const document(path);
  gdml::Element const root = document.root();
  if (root.tag() != "gdml") root.fail("this is not GDML, whose root element is <gdml>");

  gdml::Defines defines;
  gdml::Materials materials(defines);
  gdml::Solids solids(defines);
  gdml::Structure structure(defines, materials, solids);
  gdml::Regions regions(defines);
  std::vector<gdml::Element> setups;

  // As in Geant4, one pass in the order of the file: a reference reaches only what precedes it.
  for (gdml::Element const section : root.children()) {
    auto const read_with = [&](auto& reader) {
      for (gdml::Element const element : section.children()) {
        if (element.tag() == "loop") element.refuse();
        reader.read(element);
      }
    };
    if (section.tag() == "define") {
      read_with(defines);
    } else if (section.tag() == "materials") {
      read_with(materials);
    } else if (section.tag() == "solids") {
      read_with(solids);
    } else if (section.tag() == "structure") {
      read_with(structure);
    } else if (section.tag() == "userinfo") {
      read_with(regions);
    } else if (section.tag() == "setup") {
      setups.push_back(section);
    } else if (section.tag() != "extension") {
      section.refuse();
    }
  }
  return gdml::assemble(find_world(root, setups), materials, solids, structure, regions);
}

}  // namespace shower
