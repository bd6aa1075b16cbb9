#include "measured/scene.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/words.hpp"

namespace bench::measured {

Matter read_matter(JsonNode const& layer) {
  Matter matter{{}, layer["density"].number(1e-9, 1e3, "g/cm^3")};
  auto const add = [&](std::string const& name, double share, JsonNode const& place) {
    auto const is_plain = [](char letter) { return is_in_name(letter) || letter == '-'; };
    if (name.empty() || !std::ranges::all_of(name, is_plain))
      place.fail("expected an element's symbol, or one of Geant4's names such as G4_Al");
    matter.fractions[name] = share;
  };
  auto const percent = layer.find("mass_percent");
  if (!percent) {
    add(layer["material"].text(), 1, layer["material"]);
    return matter;
  }
  for (auto const& [name, share] : percent->members()) add(name, share.number(0, 100) / 100, share);
  if (matter.fractions.empty()) percent->fail("expected one element or more");
  return matter;
}

std::string Scene::material(std::string const& name, Matter const& matter) {
  materials_ += fmt::format(R"(<material name="{}"{}><D value="{}"/>)", name,
                            matter.is_gas ? R"( state="gas")" : "", matter.density);
  for (auto const& [part, share] : matter.fractions)
    materials_ += fmt::format(R"(<fraction n="{}" ref="{}"/>)", share, part);
  materials_ += "</material>\n";
  return name;
}

std::string Scene::box(std::string const& name, std::string const& material, Triple size,
                       std::vector<Placed> const& daughters) {
  return add_volume(name, material,
                    fmt::format(R"(box x="{}" y="{}" z="{}")", size[0], size[1], size[2]),
                    daughters);
}

std::string Scene::disc(std::string const& name, std::string const& material, double radius,
                        double thickness) {
  return add_volume(
      name, material,
      fmt::format(R"(tube rmax="{}" z="{}" deltaphi="360" aunit="deg")", radius, thickness));
}

std::string Scene::ring(std::string const& name, std::string const& material, double radius,
                        double thickness, double start, double width) {
  return add_volume(
      name, material,
      fmt::format(
          R"(sphere rmin="{}" rmax="{}" starttheta="{}" deltatheta="{}" deltaphi="360" aunit="deg")",
          radius, radius + thickness, start, width));
}

std::string Scene::add_volume(std::string const& name, std::string const& material,
                              std::string const& solid, std::vector<Placed> const& daughters) {
  solids_ += fmt::format("<{} lunit=\"cm\" name=\"{}_solid\"/>\n", solid, name);
  volumes_ += fmt::format(
      R"(<volume name="{0}"><materialref ref="{1}"/><solidref ref="{0}_solid"/>)", name, material);
  for (auto const& [volume, at] : daughters) {
    volumes_ +=
        fmt::format(R"(<physvol><volumeref ref="{0}"/>)"
                    R"(<position name="{0}_at" unit="cm" x="{1}" y="{2}" z="{3}"/></physvol>)",
                    volume, at[0], at[1], at[2]);
  }
  volumes_ += "</volume>\n";
  return world_ = name;
}

void Scene::set_cuts(std::string const& volume, double electron, double photon) {
  regions_ += fmt::format(R"(<auxiliary auxtype="Region" auxvalue="{0}_region">
<auxiliary auxtype="volume" auxvalue="{0}"/>
<auxiliary auxtype="ecut" auxvalue="{1}" auxunit="cm"/>
<auxiliary auxtype="gamcut" auxvalue="{2}" auxunit="cm"/>
</auxiliary>)",
                          volume, electron, photon);
}

std::string Scene::gdml() const {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<gdml>
<materials>{}</materials>
<solids>{}</solids>
<structure>{}</structure>
<userinfo>{}</userinfo>
<setup name="Default" version="1.0"><world ref="{}"/></setup>
</gdml>
)",
                     materials_, solids_, volumes_, regions_, world_);
}

}  // namespace bench::measured
