add_io_sources(images
  density_bins.cpp
  detector.cpp
  dose_input.cpp
  images/hounsfield.cpp
  images/schneider.cpp
  meta_image.cpp)
