#pragma once

#include <map>
#include <string>
#include <utility>

#include "support/files.hpp"

namespace bench {

/// What a problem's digest run gives in double precision, on any hardware.
struct StoredDigest {
  std::string input_sha256;  ///< Of the problem's input and files, as they were.
  std::int64_t primaries;
  std::string digest;
};

/// By problem and navigator.
using StoredDigests = std::map<std::pair<std::string, std::string>, StoredDigest>;

StoredDigests load_stored_digests(Path const& file);
void store_digests(Path const& file, StoredDigests const& digests);

}  // namespace bench
