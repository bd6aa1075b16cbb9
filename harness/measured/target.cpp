#include "measured/target.hpp"

#include <nlohmann/json.hpp>
#include <numbers>

#include "core/particle.hpp"
#include "support/error.hpp"

namespace bench::measured {

double Target::depth_at(double z) const {
  double depth = 0;
  for (Layer const& layer : layers) {
    depth += layer.matter.density * std::clamp(z, 0.0, layer.thickness);
    z -= layer.thickness;
  }
  return depth;
}

Json Target::gun() const {
  double const x = std::sin(angle * std::numbers::pi / 180);
  double const z = std::cos(angle * std::numbers::pi / 180);
  double const lead = thickness() / 2;
  return {{"particle", particle},
          {"energy", energy},
          {"position", {-lead * x, 0, -lead * z}},
          {"direction", {x, 0, z}}};
}

std::vector<Placed> Target::add_to(Scene& scene, std::vector<double> const& planes,
                                   std::vector<double>& ends) const {
  std::vector<Placed> pieces;
  double const sliver = 1e-6 * thickness();
  double start = 0;
  for (Layer const& layer : layers) {
    std::string const material = scene.material(fmt::format("matter{}", ends.size()), layer.matter);
    auto const add_piece = [&](double end) {
      std::string const name = fmt::format("layer{}", ends.size());
      pieces.push_back(
          {scene.box(name, material, {width(), width(), end - start}), {0, 0, (start + end) / 2}});
      ends.push_back(start = end);
    };
    double const back = start + layer.thickness;
    for (double const plane : planes) {
      if (plane > start + sliver && plane < back - sliver) add_piece(plane);
    }
    add_piece(back);
  }
  return pieces;
}

Target read_target(JsonNode const& entry, double energy, double depth) {
  Target target{
      std::string(shower::particle_names[entry["particle"].one_of(shower::particle_names)]), energy,
      entry["angle"].number(0, 89, "degrees")};
  std::vector<JsonNode> const layers = entry["layers"].elements();
  if (layers.empty()) entry["layers"].fail("expected one layer or more");
  for (JsonNode const& layer : layers) {
    Matter const matter = read_matter(layer);
    double const rest = (depth - target.depth_at(HUGE_VAL)) / matter.density;
    bool const is_open = &layer == &layers.back() && depth > 0 && !layer.find("thickness");
    if (is_open && rest <= 0) break;
    target.layers.push_back({matter, is_open ? rest : layer["thickness"].number(1e-8, 1e4, "cm")});
  }
  return target;
}

std::string Slicing::name() const {
  return is_mesh ? fmt::format("mesh of {}", count) : fmt::format("{} layers", count);
}

Point DepthDose::average(double depth, double width) const {
  Point sum{depth, 0};
  double covered = 0;
  for (std::size_t i = 0; i < doses.size(); ++i) {
    double const overlap = std::max(
        std::min(edges[i + 1], depth + width / 2) - std::max(edges[i], depth - width / 2), 0.0);
    covered += overlap;
    sum.y += overlap * doses[i].mean;
    sum.error += overlap * doses[i].sem;
  }
  return covered > 0 ? Point{depth, sum.y / covered, sum.error / covered} : sum;
}

DepthDose depth_dose(Sampler const& sampler, Target const& target, Slicing slicing,
                     double range_cut, std::int64_t primaries) {
  constexpr double gray_per_mev_per_gram = 1.602176634e-10;
  double const thickness = target.thickness();
  double const width = target.width();
  std::vector<double> planes;
  for (int i = 1; i <= slicing.count; ++i) planes.push_back(thickness * i / slicing.count);
  Scene scene;
  std::vector<double> ends;
  auto const pieces = target.add_to(scene, slicing.is_mesh ? std::vector<double>() : planes, ends);
  scene.box("world", vacuum, {2 * width, 2 * width, 4 * thickness}, pieces);
  Json input = {{"primaries", target.gun()}, {"physics", {{"range_cut", range_cut}}}};
  if (slicing.is_mesh) {
    input["dose"] = {{"size", {width, width, thickness}},
                     {"cells", {1, 1, slicing.count}},
                     {"centre", {0, 0, thickness / 2}},
                     {"curve", "z"}};
  }
  // Each slicing has its own seed, so that their errors are independent.
  JsonNode const result =
      sampler.run(scene, input, primaries, 2 * slicing.count + (slicing.is_mesh ? 1 : 0));
  std::vector<Score> const cells = read_scores(result).depth_dose;
  if (slicing.is_mesh && cells.size() != planes.size())
    result["per_primary"].fail(fmt::format("expected a depth_dose of {} planes", slicing.count));
  DepthDose found{{0}, {}};
  for (double const end : slicing.is_mesh ? planes : ends) {
    std::size_t const i = found.doses.size();
    found.edges.push_back(target.depth_at(end));
    auto const [mean, sem, unused] =
        slicing.is_mesh ? cells[i] : deposit_in(result, pieces[i].volume);
    double const scale = slicing.is_mesh ? width * width / gray_per_mev_per_gram
                                         : 1 / (found.edges[i + 1] - found.edges[i]);
    found.doses.push_back({scale * mean, scale * sem});
  }
  return found;
}

}  // namespace bench::measured
