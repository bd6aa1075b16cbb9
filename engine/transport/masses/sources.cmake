target_sources(shower_transport PRIVATE
  cell_masses.cpp
  dose_scores.cpp
  masses/ray_scales.cpp
  masses/voxel_scales.cpp
  phantom_matter.cpp)
