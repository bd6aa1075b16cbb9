#pragma once

#include <string_view>

/// The contents of the files in data/, which are part of the program. Each is aligned to 8 bytes.
namespace shower::embedded {

std::string_view atomic_data();
std::string_view density_effect();
std::string_view elements();
std::string_view nist_materials();

}  // namespace shower::embedded
