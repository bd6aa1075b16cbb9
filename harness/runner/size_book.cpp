#include "runner/size_book.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/fields.hpp"

namespace bench {

static void fields(Fields& field, KeptSize& entry) {
  fields(field, entry.key);
  field("seconds_per_repeat", entry.seconds_per_repeat, positive);
  field("hardware", entry.hardware);
  field("input_sha256", entry.input_sha256);
  field("cores", entry.cores, whole_from(1, INT32_MAX));
  field("primaries", entry.size.primaries, whole_from(1));
  field("gain", entry.size.gain, positive);
}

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
    entries_ = Fields::read<std::vector<KeptSize>>(load_json(file_, 16 * mebibyte)["sizes"]);
  } catch (InputError const& error) {
    return error.what();
  }
  return std::nullopt;
}

std::optional<Size> SizeBook::find(Job const& job) const {
  for (KeptSize const& entry : entries_) {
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
  for (KeptSize const& entry : entries_) {
    if (entry.key.mode == key.mode && entry.key.engine == key.engine && entry.hardware == hardware_)
      gains.push_back(entry.size.gain);
  }
  std::ranges::sort(gains);
  return gains.empty() ? 1 : gains[(gains.size() - 1) / 2];
}

void SizeBook::keep(Job const& job, Size const& size) {
  Descriptor const lock = lock_folder(file_.parent_path(), WhenLocked::wait);
  reload();
  std::erase_if(entries_, [&](KeptSize const& entry) {
    return entry.key == job.key && entry.seconds_per_repeat == seconds_per_repeat_ &&
           entry.hardware == hardware_;
  });
  entries_.push_back({job.key, seconds_per_repeat_, hardware_, job.geometry.input_sha256,
                      job.division.cores, size});
  write_atomically(file_, document_text({{"sizes", entries_}}));
}

}  // namespace bench
