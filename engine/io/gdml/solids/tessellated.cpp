#include "io/gdml/solids/primitives.hpp"

#include "io/gdml/solids/mesh_repair.hpp"

namespace shower::gdml {

model::Shape read_tessellated(Dimensions const& tessellated) {
  model::Mesh mesh;
  for (Element const child : tessellated.element.children()) {
    bool const quadrangle = child.tag() == "quadrangular";
    if (quadrangle) {
      child.expect_attributes({"vertex1", "vertex2", "vertex3", "vertex4", "type", "lunit"});
    } else if (child.tag() == "triangular") {
      child.expect_attributes({"vertex1", "vertex2", "vertex3", "type", "lunit"});
    } else {
      child.ignore();
      continue;
    }
    std::string_view const type = child.attribute("type").value_or("ABSOLUTE");
    if (type != "ABSOLUTE" && type != "RELATIVE") {
      child.warn("as in Geant4, type=\"{}\" means ABSOLUTE, and not RELATIVE", type);
    }
    Dimensions const facet = tessellated.of(child);
    Vec3d const first = facet.vertex("vertex1");
    Vec3d const origin = type == "RELATIVE" ? first : Vec3d{0, 0, 0};
    Vec3d const third = origin + facet.vertex("vertex3");
    mesh.triangles.push_back({first, origin + facet.vertex("vertex2"), third});
    if (quadrangle) mesh.triangles.push_back({first, third, origin + facet.vertex("vertex4")});
  }
  double const patched_share = close_mesh(mesh);
  if (mesh.triangles.size() < 4 || patched_share > 0.99) {
    tessellated.element.fail("its facets enclose no volume");
  }
  if (patched_share > 1e-6) {
    tessellated.element.warn(
        "its surface is not closed; the patches that close it add {:.2g}% to its area",
        100 * patched_share);
  }
  return mesh;
}

}  // namespace shower::gdml
