#pragma once

#include "measured/check.hpp"
#include "support/json.hpp"

namespace bench::measured {

/// Those of the first `measured/index.json` in the folders, and then those that need no data. What
/// is absent or unknown is there as a check that cannot be performed. Throws `InputError`.
std::vector<Check> load_checks(std::vector<Path> const& data_folders);

/// The median and the worst of Lockwood's curves, if the engine has run them all.
std::optional<Check> summarise_lockwood(std::vector<Check> const& checks);

// The checks of one part of the index, whose files are in `folder`. Each is in the file of its
// name.
std::vector<Check> lockwood_checks(JsonNode const& part, Path const& folder);
std::vector<Check> hanson_checks(JsonNode const& part, Path const& folder);
std::vector<Check> backscatter_checks(JsonNode const& part, Path const& folder);
std::vector<Check> tg195_filter_checks(JsonNode const& part, Path const& folder);
std::vector<Check> tg195_body_checks(JsonNode const& part, Path const& folder);

Check fano_check();
std::vector<Check> slicing_checks();

/// An entry's `energy`.
inline double read_energy(JsonNode const& entry) {
  return entry["energy"].number(1e-3, 1e6, "MeV");
}

}  // namespace bench::measured
