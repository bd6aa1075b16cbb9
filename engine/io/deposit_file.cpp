#include "io/deposit_file.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "io/text_file.hpp"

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

DepositFile::DepositFile(std::filesystem::path path, model::Detector const& detector)
    : file_(std::move(path), "deposits"),
      rows_("event,event_number,volume,copy,copies,touchable,x,y,z,deposit\n") {
  for (model::Volume const& volume : detector.volumes) names_.push_back(csv_text(volume.name));
}

void DepositFile::write(EventDeposit const& deposit) {
  auto const& [volume, copies, origin, places] = deposit.channel;
  auto const out = std::back_inserter(rows_);
  fmt::format_to(out, FMT_COMPILE("{},{},{},{},"), deposit.event, deposit.event_number,
                 names_[volume], copies.empty() ? 0 : copies.back());
  for (int const copy : copies) fmt::format_to(out, FMT_COMPILE("/{}"), copy);
  fmt::format_to(out, FMT_COMPILE("{},{},{},{},{},{}\n"), copies.empty() ? "/" : "",
                 deposit.touchable, to_nanometres(origin.x), to_nanometres(origin.y),
                 to_nanometres(origin.z), deposit.energy);
  if (rows_.size() > mebibyte) flush();
}

void DepositFile::flush() {
  file_.write(rows_);
  rows_.clear();
}

void DepositFile::finish() {
  flush();
  file_.finish();
}

}  // namespace shower
