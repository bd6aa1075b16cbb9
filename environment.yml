# The compiler, the libraries and Python from conda-forge, for a machine where you are not root.
# docs/guides/building.md has the commands.
name: showerbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - git
  - cli11
  - expat
  - fmt
  - hdf5
  - libboost-headers
  - libcurl
  - nlohmann_json
  - openmpi  # Optional. On a cluster, leave it out and load the site's MPI.
  - openssl
  - zlib
  - gtest
  - gmock
  - benchmark
  - python>=3.10
  - pip
