cmake_minimum_required(VERSION 3.22)
project(calorimeter CXX)

# The target brings the Geant4 that showerbench was built with.
find_package(showerbench REQUIRED)
add_executable(calorimeter calorimeter.cpp)
target_link_libraries(calorimeter PRIVATE showerbench::offload)
