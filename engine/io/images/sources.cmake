add_io_sources(images
  images/density_bins.cpp
  detector.cpp
  images/hounsfield.cpp
  images/schneider.cpp
  images/meta_image.cpp)
