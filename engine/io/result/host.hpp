#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shower {

/// The processor's name, where the system gives one.
std::optional<std::string> cpu_model();

/// The most memory that this process has held resident.
std::uint64_t peak_resident_bytes();

}  // namespace shower
