target_sources(shower_transport PRIVATE
  masses/cell_masses.cpp
  results/dose_scores.cpp
  masses/ray_scales.cpp
  masses/voxel_scales.cpp
  masses/phantom_matter.cpp)
