#include "io/result/check_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace shower {
namespace {

Json point_json(Vec3d point) { return {point.x, point.y, point.z}; }

Json bounds_json(Bounds const& bounds) {
  return {{"low", point_json(bounds.low)}, {"high", point_json(bounds.high)}};
}

Json overlap_json(Overlap const& overlap, model::Detector const& detector) {
  model::Volume const& mother = detector.volumes[overlap.mother];
  auto const daughter = [&](std::size_t index) {
    model::Placement const& placement = mother.daughters[index];
    return Json{{"volume", detector.volumes[placement.volume].name},
                {"copy", placement.copy},
                {"index", index}};
  };
  return {{"mother", mother.name},
          {"daughter", daughter(overlap.daughter)},
          {"sibling", overlap.sibling ? daughter(*overlap.sibling) : Json()},
          {"depth", overlap.depth},
          {"point", point_json(overlap.world_point)},
          {"point_in_mother", point_json(overlap.point)},
          {"pairs", overlap.pairs}};
}

}  // namespace

std::string overlap_line(Overlap const& overlap, model::Detector const& detector) {
  model::Volume const& mother = detector.volumes[overlap.mother];
  auto const daughter = [&](std::size_t index) {
    model::Placement const& placement = mother.daughters[index];
    return fmt::format("'{}' (copy {})", detector.volumes[placement.volume].name, placement.copy);
  };
  auto const [x, y, z] = overlap.world_point;
  std::string line = fmt::format(
      "{} {} '{}' by {:.3g} cm at ({:.9g}, {:.9g}, {:.9g}){}", daughter(overlap.daughter),
      overlap.sibling ? fmt::format("overlaps {} in", daughter(*overlap.sibling)) : "pokes out of",
      mother.name, overlap.depth, x, y, z,
      overlap.pairs > 1 ? fmt::format(", and {} more like it", overlap.pairs - 1) : "");
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' '; }, ' ');
  return line;
}

Json describe_overlaps(model::Detector const& detector) {
  constexpr std::size_t most_listed = 20;
  if (!detector.overlaps) return nullptr;
  auto const& [found, complete] = *detector.overlaps;
  Json deepest = Json::array();
  for (std::size_t i = 0; i < std::min(found.size(), most_listed); ++i) {
    deepest.push_back(overlap_json(found[i], detector));
    deepest.back().erase("pairs");
  }
  return {{"found", found.size()}, {"complete", complete}, {"deepest", deepest}};
}

std::string format_check_table(CheckReport const& report, model::Detector const& detector) {
  Census const& census = report.census;
  std::string text;
  auto const row = [&](std::string_view name, auto const& value) {
    text += fmt::format("{}{:<18} {}", text.empty() ? "" : "\n", name, value);
  };
  auto const megabytes = [](double bytes) { return fmt::format("{:.3f} MB", bytes / 1e6); };
  Vec3d const size = census.world.size();
  row("Logical volumes", census.logical_volumes);
  row("Physical volumes", census.physical_volumes);
  row("Touchables", census.touchables);
  row("Depth", census.depth);
  row("Most daughters", census.most_daughters);
  row("Sensitive volumes", census.sensitive_volumes);
  row("Solids", census.solids);
  row("Materials", census.materials);
  row("World", fmt::format("{:g} x {:g} x {:g} cm", size.x, size.y, size.z));
  row("Navigator's memory", megabytes(census.navigator_bytes));
  row("Peak host memory", megabytes(report.host_peak_bytes));
  row("Set-up", fmt::format("{:.3f} s", report.setup_seconds));
  if (!report.overlaps) {
    row("Overlaps", "not looked for");
    return text;
  }
  auto const& [found, complete] = *report.overlaps;
  row("Overlaps",
      fmt::format("{} found deeper than {:g} cm", found.size(), report.search.tolerance));
  for (Overlap const& overlap : found) text += "\n  " + overlap_line(overlap, detector);
  if (!complete) {
    text += fmt::format("\nThere may be more: the search leaves a mother after {} faulty pairs.",
                        max_overlaps_in_mother);
  }
  return text;
}

std::string format_check_json(CheckReport const& report, model::Detector const& detector) {
  Census const& census = report.census;
  Json overlaps;
  Json search;
  if (report.overlaps) {
    overlaps = Json::array();
    for (Overlap const& overlap : report.overlaps->found) {
      overlaps.push_back(overlap_json(overlap, detector));
    }
    search = {{"rays", report.search.rays},
              {"tolerance", report.search.tolerance},
              {"seed", report.search.seed},
              {"complete", report.overlaps->complete}};
  }
  Json const touchables = census.touchables < 0x1p53
                              ? Json(static_cast<std::uint64_t>(census.touchables))
                              : Json(census.touchables);
  return Json{
      {"format", 1},
      {"counts",
       {{"logical_volumes", census.logical_volumes},
        {"physical_volumes", census.physical_volumes},
        {"touchables", touchables},
        {"depth", census.depth},
        {"most_daughters", census.most_daughters},
        {"sensitive_volumes", census.sensitive_volumes},
        {"solids", census.solids},
        {"materials", census.materials}}},
      {"bounds",
       {{"world", bounds_json(census.world)},
        {"contents", census.contents ? bounds_json(*census.contents) : Json()}}},
      {"memory",
       {{"navigator_bytes", census.navigator_bytes}, {"host_peak_bytes", report.host_peak_bytes}}},
      {"time", {{"setup", report.setup_seconds}}},
      {"search", search},
      {"overlaps", overlaps}}
      .dump(2);
}

}  // namespace shower
