#include "geometry/dissection/piece.hpp"

#include <bit>

#include "geometry/solids/polytope.hpp"

namespace shower::dissection {

Piece::Piece(Bounds const& box) : corners_(8) {
  // The edges of all corners go round in the same sense.
  auto const edge = [](std::uint32_t corner, std::uint32_t axis) {
    return 3 * corner + (std::popcount(corner) % 2 == 0 ? axis : 2 - axis);
  };
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    auto const end = [&](int axis) {
      return ((corner >> axis & 1) != 0 ? box.high : box.low)[axis];
    };
    corners_[corner].point = {end(0), end(1), end(2)};
    for (std::uint32_t axis = 0; axis < 3; ++axis)
      join(edge(corner, axis), edge(corner ^ 1U << axis, axis));
  }
}

void Piece::join(std::uint32_t edge, std::uint32_t back) {
  corners_[edge / 3].returns[edge % 3] = back;
  corners_[back / 3].returns[back % 3] = edge;
}

std::uint32_t Piece::next_on_face(std::uint32_t edge) const {
  std::uint32_t const back = corners_[edge / 3].returns[edge % 3];
  return back % 3 == 2 ? back - 2 : back + 1;
}

Piece Piece::below(Plane const& plane, double tolerance) const {
  thread_local std::vector<std::uint32_t> numbers;
  numbers.assign(corners_.size(), no_index);
  Piece part;
  part.corners_.reserve(corners_.size() + 4);
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    if (height_above(plane, corners_[i].point) > tolerance) continue;
    numbers[i] = static_cast<std::uint32_t>(part.corners_.size());
    part.corners_.push_back(corners_[i]);
  }
  auto const kept = static_cast<std::uint32_t>(part.corners_.size());
  for (std::uint32_t edge = 0; edge < 3 * kept; ++edge) {
    std::uint32_t& back = part.corners_[edge / 3].returns[edge % 3];
    if (numbers[back / 3] != no_index) {
      back = 3 * numbers[back / 3] + back % 3;
      continue;
    }
    Vec3d const from = part.corners_[edge / 3].point;
    Vec3d const way = corners_[back / 3].point - from;
    double const depth = -height_above(plane, from);
    back = static_cast<std::uint32_t>(3 * part.corners_.size());
    part.corners_.push_back(
        {depth > 0 ? along(from, depth / dot(plane.normal, way), way) : from, {edge, 0, 0}});
  }
  // Each face that was cut leads from one new corner to another.
  for (std::uint32_t corner = kept; corner < part.corners_.size(); ++corner) {
    std::uint32_t edge = part.next_on_face(3 * corner);
    while (edge < 3 * kept) edge = part.next_on_face(edge);
    part.join(edge, 3 * corner + 2);
  }
  return part;
}

Piece Piece::in(Frame const& frame) const {
  Piece moved = *this;
  for (Corner& corner : moved.corners_) corner.point = frame(corner.point);
  return moved;
}

Interval Piece::heights_above(Plane const& plane) const {
  Interval heights;
  for (Corner const& corner : corners_) heights.include(height_above(plane, corner.point));
  return heights;
}

Bounds Piece::bounds() const {
  Bounds box;
  for (Corner const& corner : corners_) box.include(corner.point);
  return box;
}

Vec3d Piece::middle() const {
  Vec3d sum{0, 0, 0};
  for (Corner const& corner : corners_) sum = sum + corner.point;
  return (1 / static_cast<double>(corners_.size())) * sum;
}

double Piece::volume() const {
  thread_local std::vector<std::uint8_t> walked;
  walked.assign(3 * corners_.size(), 0);
  auto const start = [&](std::uint32_t edge) {
    return corners_[edge / 3].point - corners_[0].point;
  };
  double sum = 0;
  for (std::uint32_t first = 0; first < walked.size(); ++first) {
    if (walked[first] != 0) continue;
    Vec3d area{0, 0, 0};
    for (std::uint32_t edge = next_on_face(first); edge != first;) {
      walked[edge] = 1;
      std::uint32_t const next = next_on_face(edge);
      area = area + cross(start(edge) - start(first), start(next) - start(first));
      edge = next;
    }
    sum += dot(area, start(first));
  }
  return math::abs(sum) / 6;
}

}  // namespace shower::dissection
