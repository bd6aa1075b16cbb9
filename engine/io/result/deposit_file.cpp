#include "io/result/deposit_file.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <cstring>

#include "io/files/text_file.hpp"

namespace shower {
namespace {

/// Quoted, and with an apostrophe before what a spreadsheet would evaluate.
std::string csv_text(std::string const& text) {
  std::size_t const first = text.find_first_not_of(" \t\r\n");
  bool const formula = first != text.npos && std::strchr("=+-@", text[first]) != nullptr;
  std::string field = formula ? "\"'" : "\"";
  for (char const c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// Without the dust that rotations leave, or a negative zero.
double to_nanometres(double length) { return std::round(length * 1e7) / 1e7 + 0.0; }

}  // namespace

DepositFile::DepositFile(OutputFile& file, model::Detector const& detector)
    : file_(file), rows_("event,event_number,volume,copy,copies,touchable,x,y,z,deposit,weight\n") {
  for (model::Volume const& volume : detector.volumes) names_.push_back(csv_text(volume.name));
}

void DepositFile::write(EventDeposits const& event) {
  auto const out = std::back_inserter(rows_);
  std::string const start = fmt::format(FMT_COMPILE("{},{},"), event.event, event.number);
  std::string const end = fmt::format(FMT_COMPILE(",{}\n"), event.weight);
  if (event.deposits.empty()) fmt::format_to(out, FMT_COMPILE("{},,,,,,,0{}"), start, end);
  for (auto const& [touchable, channel, energy] : event.deposits) {
    std::vector<int> const& copies = channel.copies;
    fmt::format_to(out, FMT_COMPILE("{}{},{},"), start, names_[channel.volume],
                   copies.empty() ? 0 : copies.back());
    for (int const copy : copies) fmt::format_to(out, FMT_COMPILE("/{}"), copy);
    auto const [x, y, z] = channel.landmark;
    fmt::format_to(out, FMT_COMPILE("{},{},{},{},{},{}{}"), copies.empty() ? "/" : "", touchable,
                   to_nanometres(x), to_nanometres(y), to_nanometres(z), energy, end);
  }
  if (rows_.size() > mebibyte) flush();
}

void DepositFile::flush() {
  file_.write(rows_);
  rows_.clear();
}

}  // namespace shower
