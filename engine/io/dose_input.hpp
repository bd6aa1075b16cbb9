#pragma once

#include "io/json_field.hpp"
#include "transport/dose_request.hpp"

/// An input's `phantom` and `dose`, and their echo in a result.
namespace shower {

PhantomRequest read_phantom_request(JsonField const& phantom, std::filesystem::path const& input);
DoseRequest read_dose_request(JsonField const& dose, std::filesystem::path const& folder);

Json describe(PhantomRequest const& request);
Json describe(DoseRequest const& request);

}  // namespace shower
