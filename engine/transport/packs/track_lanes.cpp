#include "transport/packs/track_lanes.hpp"

namespace shower {

void TrackLanes::fill_idle(int width) {
  EXPECT(count > 0 && width <= most);
  spare_ = *tracks[0];
  for (int lane = count; lane < width; ++lane) set(lane, spare_, site(0));
}

void TrackLanes::find_field_axes(std::span<Vec3d> axes) const {
  for (std::size_t lane = 0; lane < axes.size(); ++lane) {
    axes[lane] = field_in(world, *volumes[lane], *tracks[lane]).axis;
  }
}

void TrackLanes::find_safeties(unsigned lanes, Vec3<double const*> points, double const* enough,
                               double* safeties) const {
  for_each_lane(lanes & taken(), [&](int lane) {
    safeties[lane] = safety(world.geometry, site(lane).volume,
                            {points.x[lane], points.y[lane], points.z[lane]}, enough[lane]);
  });
}

void TrackLanes::find_sights(unsigned lanes, double const* limits, Sight<double>* sights) const {
  for_each_lane(lanes & taken(), [&](int lane) {
    sights[lane] = sight_in(world, site(lane), *tracks[lane], limits[lane], true);
  });
}

void TrackLanes::find_free_moves(double const* advances, FreeMove* free_moves) const {
  for (int lane = 0; lane < count; ++lane) {
    free_moves[lane] = move_freely<true>(world, site(lane), *tracks[lane], advances[lane]);
  }
}

unsigned TrackLanes::navigate(double* advances, double const* safeties) {
  unsigned hits = 0;
  for_each_lane(navigated, [&](int lane) {
    Track& track = *tracks[lane];
    FieldKind const field = field_kind<true>(world, track);
    Move const move =
        shower::navigate(world, site(lane), field, track, advances[lane], safeties[lane]);
    moves_[lane] = move;
    hits |= (move.hit ? 1U : 0U) << lane;
    advances[lane] = move.length;
  });
  return hits;
}

std::vector<PackStepper> usable_steppers() {
#ifdef SHOWERBENCH_AVX512
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return {avx512_stepper, baseline_stepper};
  }
#endif
  return {baseline_stepper};
}

}  // namespace shower
