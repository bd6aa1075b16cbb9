add_library(shower_transport STATIC
  actions/majorants.cpp packs/track_lanes.cpp results/dose_tally.cpp results/standard_errors.cpp
  results/totals.cpp scoring/crossings.cpp scoring/event_hits.cpp scoring/readout.cpp
  scoring/shower_grid.cpp setup.cpp source/event_dealer.cpp source/gun.cpp source/intake.cpp
  source/volume_source.cpp volume_names.cpp)
include(masses/sources.cmake)
target_link_libraries(shower_transport PUBLIC shower_field shower_geometry shower_physics
  PRIVATE shower_json)
set_source_files_properties(packs/pack_step.cpp packs/track_lanes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The step of a pack, for one instruction set. It is always optimised: packs/pack_step.cpp says why.
function(add_pack_step name)
  add_library(${name} OBJECT packs/pack_step.cpp)
  target_link_libraries(${name} PRIVATE shower_core)
  target_compile_options(${name} PRIVATE -O2 ${ARGN})
  target_sources(shower_transport PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

add_pack_step(shower_pack_step)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_pack_step(shower_pack_step_avx512 -mavx512dq -mavx512vl -mfma)
  target_compile_definitions(shower_pack_step_avx512 PRIVATE SHOWERBENCH_STEP_WITH_AVX512)
  set_source_files_properties(packs/track_lanes.cpp PROPERTIES COMPILE_DEFINITIONS SHOWERBENCH_AVX512)
  if(SHOWERBENCH_TESTS)
    add_test(NAME PackStep.SharesNoAvx512CodeWithOtherFiles
      COMMAND ${CMAKE_NM} --defined-only $<TARGET_OBJECTS:shower_pack_step_avx512>)
    set_tests_properties(PackStep.SharesNoAvx512CodeWithOtherFiles PROPERTIES
      FAIL_REGULAR_EXPRESSION " [WT] ")
  endif()
endif()
