#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "backend/gpu.hpp"
#include "io/gdml.hpp"
#include "materials/nist.hpp"
#include "transport/problem.hpp"

namespace shower {

inline model::Detector catalogue_detector(std::string const& name) {
  return read_gdml(std::filesystem::path(SHOWERBENCH_SOURCE_DIR) / "problems/geometry" /
                   (name + ".gdml"));
}

/// A world of one material.
inline model::Detector cube_of(MaterialRecipe const& recipe, double half_side) {
  return {{make_material(recipe)},
          {{"cube", model::Box{{half_side, half_side, half_side}}}},
          {{"cube", 0, 0, {}, {}}}};
}

/// Each kind of particle in turn, from the origin in all directions, in 1 T.
inline Problem mixed_beam(double energy, std::uint64_t primaries) {
  Problem problem;
  problem.beam.particles = {Particle::electron, Particle::positron, Particle::photon};
  problem.beam.energy = energy;
  problem.beam.per_event = primaries;
  problem.field = {0, 0, 1};
  return problem;
}

inline Problem precise(Problem problem) {
  problem.physics.processes.list = PhysicsList::precise;
  problem.physics.processes.turn_on<Rayleigh>();
  return problem;
}

inline std::optional<std::string> why_no_gpu() try {
  open_gpu(0);
  return std::nullopt;
} catch (NoUsableGpu const& error) {
  return error.what();
}

}  // namespace shower
