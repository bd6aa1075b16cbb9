#pragma once

#include <cmath>
#include <memory>

#include "io/files/output_file.hpp"
#include "transport/problem.hpp"
#include "transport/results/event_writer.hpp"

/// The files of what each event gives. Their arguments must outlive them.
namespace shower {

using MakeWriter = std::unique_ptr<EventWriter>(OutputFile&, Problem const&,
                                                model::Detector const&);

MakeWriter make_hits_csv;
MakeWriter make_hits_hdf5;
MakeWriter make_showers_hdf5;
MakeWriter make_crossings_hdf5;

/// Without the dust that rotations leave, or a negative zero.
inline double to_nanometres(double length) { return std::round(length * 1e7) / 1e7 + 0.0; }

/// Such as `/0/12/3`.
inline std::string path_of(Channel const& channel) {
  std::string path;
  for (int const copy : channel.copies) path += '/' + std::to_string(copy);
  return path.empty() ? "/" : path;
}

}  // namespace shower
