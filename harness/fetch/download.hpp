#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

namespace bench {

struct DownloadFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes the bytes so far, and those in all or 0 if the server has not said.
using DownloadWatcher = std::function<void(std::int64_t, std::int64_t)>;

/// What a web address holds. Throws `DownloadFailure`, also if that is more than `max_bytes`.
std::string download(std::string const& url, std::size_t max_bytes, DownloadWatcher const& watch);

}  // namespace bench
