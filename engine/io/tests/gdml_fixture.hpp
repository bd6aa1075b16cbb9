#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"
#include "io/gdml.hpp"
#include "io/tests/reading.hpp"

namespace shower {

/// A world of 100 cm that holds one volume, `part`. Each piece is on a line of its own.
struct File {
  std::string defines{};                                                  // Line 3.
  std::string materials = R"(<material name="m" Z="82"><D value="11"/>)"  // Line 4.
                          R"(<atom value="207"/></material>)";
  std::string solids = R"(<box name="s" x="20" y="40" z="60"/>)";        // Line 5.
  std::string volumes = R"(<volume name="part"><materialref ref="m"/>)"  // Line 6.
                        R"(<solidref ref="s"/></volume>)";
  std::string placement{};  // Line 8.
  std::string userinfo{};   // Line 9.

  [[nodiscard]] std::string text() const {
    return fmt::format(R"(<?xml version="1.0"?>
<gdml>
<define>{}</define>
<materials>{}</materials>
<solids><box name="hall" x="1" y="1" z="1" lunit="m"/>{}</solids>
<structure>{}
<volume name="world"><materialref ref="G4_Galactic"/><solidref ref="hall"/>
<physvol><volumeref ref="part"/>{}</physvol></volume></structure>
<userinfo>{}</userinfo>
<setup name="Default" version="1.0"><world ref="world"/></setup>
</gdml>
)",
                       defines, materials, solids, volumes, placement, userinfo);
  }
};

inline std::string volume(std::string_view name, std::string_view content = "",
                          std::string_view solid = "s", std::string_view material = "m") {
  return fmt::format(R"(<volume name="{}"><materialref ref="{}"/><solidref ref="{}"/>{}</volume>)",
                     name, material, solid, content);
}

inline std::string physvol(std::string_view name, std::string_view content = "") {
  return fmt::format(R"(<physvol><volumeref ref="{}"/>{}</physvol>)", name, content);
}

inline std::string boolean(std::string_view tag, std::string_view name, std::string_view first,
                           std::string_view second, std::string_view content = "") {
  return fmt::format(R"(<{0} name="{1}"><first ref="{2}"/><second ref="{3}"/>{4}</{0}>)", tag, name,
                     first, second, content);
}

inline std::string assembly(std::string_view name, std::string_view content) {
  return fmt::format(R"(<assembly name="{}">{}</assembly>)", name, content);
}

/// Of the volume `cell`.
inline std::string replica(std::string_view axis, int number, std::string_view width,
                           std::string_view offset = "0") {
  return fmt::format(R"(<replicavol number="{}"><volumeref ref="cell"/><replicate_along_axis>)"
                     R"(<direction {}="1"/><width value="{}"/><offset value="{}"/>)"
                     "</replicate_along_axis></replicavol>",
                     number, axis, width, offset);
}

/// The variable of `loop`.
inline std::string const counter = R"(<variable name="i" value="0"/>)";

inline std::string loop(int passes, std::string_view content) {
  return fmt::format(R"(<loop for="i" from="1" to="{}" step="1">{}</loop>)", passes, content);
}

class Gdml : public ScratchTest {
 protected:
  model::Detector read_text(std::string const& text) { return read_gdml(write("a.gdml", text)); }
  model::Detector read(File const& file) { return read_text(file.text()); }

  std::string error_of_text(std::string const& text) {
    return refusal([&] { read_text(text); });
  }
  std::string error(File const& file) { return error_of_text(file.text()); }

  std::string warning(File const& file) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(error(file), "no error");
    std::string text = testing::internal::GetCapturedStderr();
    if (text.ends_with('\n')) text.pop_back();
    return text;
  }

  /// The segments of a ray, to 1 nm.
  static std::string path(model::Detector const& detector, Vec3d origin, Vec3d direction) {
    std::string text;
    for (auto const [index, length] : trace(Geometry(detector), origin, direction)) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", detector.volumes[index].name,
                          std::round(length * 1e7) / 1e7);
    }
    return text;
  }
  std::string along_x(File const& file, double y = 0, double z = 0) {
    return path(read(file), {-10, y, z}, {1, 0, 0});
  }

  /// The copy number and position of each daughter of `part`.
  static std::string daughters(model::Detector const& detector) {
    std::string text;
    std::size_t const part = detector.volumes.back().daughters.at(0).volume;
    for (model::Placement const& daughter : detector.volumes[part].daughters) {
      auto const [x, y, z] = daughter.transform.translation + Vec3d{0, 0, 0};  // No negative zero.
      text +=
          fmt::format("{}{} at {:g} {:g} {:g}", text.empty() ? "" : ", ", daughter.copy, x, y, z);
    }
    return text;
  }

  Vec3d offset(File const& file) {
    return read(file).volumes.back().daughters.at(0).transform.translation;
  }

  /// The material of `part`.
  Material material(std::string const& materials, std::string const& defines = "") {
    model::Detector const detector = read({.defines = defines, .materials = materials});
    return detector.materials.at(detector.volumes.front().material);
  }
};

}  // namespace shower
