#include "materials/embedded.hpp"

// Has the assembler copy a file into the read-only data, and defines the function that returns it.
// clang-format off
#define EMBED(name, file)                                                     \
  asm(".pushsection .rodata  /* " DATA_CHECKSUMS " */\n"                      \
      ".balign 8\n"                                                           \
      ".globl shower_" #name "_begin, shower_" #name "_end\n"                 \
      ".hidden shower_" #name "_begin, shower_" #name "_end\n"                \
      "shower_" #name "_begin: .incbin \"" DATA_DIRECTORY "/" file "\"\n"     \
      "shower_" #name "_end:\n"                                               \
      ".popsection");                                                         \
  extern "C" char const shower_##name##_begin[], shower_##name##_end[];       \
  std::string_view name() { return {shower_##name##_begin, shower_##name##_end}; }
// clang-format on

namespace shower::embedded {

EMBED(atomic_data, "atomic_data.bin")
EMBED(density_effect, "density_effect.txt")
EMBED(elements, "elements.txt")
EMBED(nist_materials, "nist_materials.txt")

}  // namespace shower::embedded
