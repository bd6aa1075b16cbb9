add_io_sources(images
  density_bins.cpp
  detector.cpp
  dose_input.cpp
  meta_image.cpp)
