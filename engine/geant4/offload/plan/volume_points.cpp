#include "geant4/offload/plan/volume_points.hpp"

#include <algorithm>

#include "geant4/offload/geometry/own_random.hpp"
#include "geant4/offload/geometry/transforms.hpp"

namespace shower::g4 {

std::vector<std::vector<Vec3d>> points_in(model::Detector const& detector,
                                          Geometry const& geometry) {
  constexpr std::size_t tries_for_each = 16;
  std::size_t const count = detector.volumes.size();
  std::size_t const wanted = std::clamp<std::size_t>(100'000 / count, 16, 4096);
  std::vector<std::vector<std::pair<std::size_t, model::Transform const*>>> sites(count);
  for (std::size_t mother = 0; mother < count; ++mother) {
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      sites[daughter.volume].emplace_back(mother, &daughter.transform);
    }
  }
  GeometryView const view = geometry.view();
  OwnRandom random(1);
  std::vector<std::vector<Vec3d>> points(count);
  for (std::size_t volume = 0; volume < count; ++volume) {
    Bounds const& box = geometry.bounds(detector.volumes[volume].solid);
    auto const draw = [&] {
      return from_geant4(random.point(to_geant4(box.low), to_geant4(box.high)));
    };
    auto const add = [&](Vec3d point) {
      for (std::size_t at = volume; !sites[at].empty();) {
        auto const [mother, transform] = sites[at][random.below(sites[at].size())];
        point = transform->rotation * point + transform->translation;
        at = mother;
      }
      points[volume].push_back(point);
    };
    for (std::size_t i = 0; i < tries_for_each * wanted && points[volume].size() < wanted; ++i) {
      Vec3d const point = draw();
      if (safety(view, view.volumes[volume], point, least_overlap) > 0) add(point);
    }
    if (points[volume].size() >= 4) continue;
    while (points[volume].size() < wanted) add(draw());
  }
  return points;
}

Bounds bounds_around(model::Detector const& detector, Geometry const& geometry,
                     std::vector<bool> const& chosen) {
  std::vector<Bounds> boxes(chosen.size());
  for (std::size_t volume = 0; volume < chosen.size(); ++volume) {
    Bounds const& own = geometry.bounds(detector.volumes[volume].solid);
    if (chosen[volume]) boxes[volume] = own;
    for (model::Placement const& daughter : detector.volumes[volume].daughters) {
      Bounds const& inner = boxes[daughter.volume];
      if (chosen[volume] || inner.low.x > inner.high.x) continue;
      boxes[volume].include(inner.transformed(daughter.transform).intersection(own));
    }
  }
  return boxes.back();
}

std::vector<bool> volumes_near(model::Detector const& detector, Geometry const& geometry,
                               std::vector<Bounds> const& boxes) {
  constexpr int most_visits = 1'000'000;
  std::vector<bool> near(detector.volumes.size());
  std::vector<std::pair<std::size_t, model::Transform>> waiting = {{near.size() - 1, {}}};
  for (int visits = 0; !waiting.empty(); ++visits) {
    if (visits == most_visits) return std::vector<bool>(near.size(), true);
    auto const [volume, pose] = waiting.back();
    waiting.pop_back();
    Bounds const own = geometry.bounds(detector.volumes[volume].solid).transformed(pose);
    auto const meets = [&](Bounds const& box) {
      return max_component(-own.intersection(box).size()) < 0;
    };
    if (std::ranges::none_of(boxes, meets)) continue;
    near[volume] = true;
    for (model::Placement const& daughter : detector.volumes[volume].daughters) {
      waiting.emplace_back(daughter.volume, pose * daughter.transform);
    }
  }
  return near;
}

}  // namespace shower::g4
