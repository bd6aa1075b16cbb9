#include "runner/size_book.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace bench {

SizeBook::SizeBook(Path const& system_folder, Hardware const& hardware, double seconds_per_repeat)
    : file_(system_folder / "sizes.json"),
      hardware_(describe(hardware)),
      seconds_per_repeat_(seconds_per_repeat) {
  if (auto const fault = reload()) note("{}; sizing the cases anew", *fault);
}

std::optional<std::string> SizeBook::reload() {
  entries_.clear();
  if (!std::filesystem::exists(file_)) return std::nullopt;
  try {
    for (JsonNode const& node : load_json(file_, 16 * mebibyte)["sizes"].elements()) {
      entries_.push_back({read_case(node),
                          node["seconds_per_repeat"].positive_number(),
                          node["hardware"].text(),
                          node["input_sha256"].text(),
                          static_cast<int>(node["cores"].integer(1, INT32_MAX)),
                          {node["primaries"].integer(1), node["gain"].positive_number()}});
    }
  } catch (InputError const& error) {
    entries_.clear();
    return error.what();
  }
  return std::nullopt;
}

std::optional<Size> SizeBook::find(Job const& job) const {
  for (Entry const& entry : entries_) {
    if (entry.key == job.key && entry.seconds_per_repeat == seconds_per_repeat_ &&
        entry.hardware == hardware_ && entry.cores == job.division.cores &&
        job.geometry.has_hash(entry.input_sha256)) {
      return entry.size;
    }
  }
  return std::nullopt;
}

double SizeBook::expected_gain(Case const& key) const {
  std::vector<double> gains;
  for (Entry const& entry : entries_) {
    if (entry.key.mode == key.mode && entry.key.engine == key.engine && entry.hardware == hardware_)
      gains.push_back(entry.size.gain);
  }
  std::ranges::sort(gains);
  return gains.empty() ? 1 : gains[(gains.size() - 1) / 2];
}

void SizeBook::keep(Job const& job, Size const& size) {
  Descriptor const lock = lock_folder(file_.parent_path(), WhenLocked::wait);
  reload();
  std::erase_if(entries_, [&](Entry const& entry) {
    return entry.key == job.key && entry.seconds_per_repeat == seconds_per_repeat_ &&
           entry.hardware == hardware_;
  });
  entries_.push_back({job.key, seconds_per_repeat_, hardware_, job.geometry.input_sha256,
                      job.division.cores, size});
  Json sizes = Json::array();
  for (Entry const& entry : entries_) {
    sizes.emplace_back(entry.key).update({{"seconds_per_repeat", entry.seconds_per_repeat},
                                          {"hardware", entry.hardware},
                                          {"input_sha256", entry.input_sha256},
                                          {"cores", entry.cores},
                                          {"primaries", entry.size.primaries},
                                          {"gain", entry.size.gain}});
  }
  write_atomically(file_, json_text({{"format", file_format}, {"sizes", sizes}}));
}

}  // namespace bench
