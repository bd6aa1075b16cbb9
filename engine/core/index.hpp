#pragma once

#include <cstdint>

namespace shower {

inline constexpr std::uint32_t no_index = 0xffffffff;

}  // namespace shower
