add_executable(shower-sim cpu_check.cpp commands.cpp main.cpp progress.cpp)
target_link_libraries(shower-sim PRIVATE shower_backend shower_geometry shower_io CLI11::CLI11)
install(TARGETS shower-sim)
