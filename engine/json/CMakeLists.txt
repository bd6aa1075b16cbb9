# The harness links this too, so it takes none of the engine's instruction sets.
add_library(shower_json STATIC cursor.cpp spelling.cpp)
target_include_directories(shower_json PUBLIC ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(shower_json PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(shower_json PRIVATE -O1)
