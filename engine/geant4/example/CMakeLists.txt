cmake_minimum_required(VERSION 3.22)
project(calorimeter)

find_package(Geant4 REQUIRED ui_all vis_all)
add_executable(calorimeter calorimeter.cpp)
target_link_libraries(calorimeter PRIVATE ${Geant4_LIBRARIES})

find_package(showerbench REQUIRED)
target_link_libraries(calorimeter PRIVATE showerbench::offload)
