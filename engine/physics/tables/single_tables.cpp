#include "physics/tables/single_tables.hpp"

#include <algorithm>
#include <cmath>

namespace shower {
namespace {

/// In cm or MeV. Only the thinnest gases have such lengths, over which nothing happens.
constexpr double largest = 1e30;

float narrow(double x) { return static_cast<float>(std::clamp(x, -largest, largest)); }

template<std::size_t Count>
void narrow(double const (&from)[Count], float (&to)[Count]) {
  for (std::size_t i = 0; i < Count; ++i) to[i] = narrow(from[i]);
}

BasicLine<float> narrow(Line const& line) {
  return {narrow(line.start), line.start < largest ? narrow(line.slope) : 0};
}

BasicStepRow<float> narrow(StepRow const& row) {
  BasicStepRow<float> result{narrow(row.lambda), narrow(row.stopping_power), {}, narrow(row.bound)};
  narrow(row.range, result.range);
  return result;
}

BasicRateRow<float> narrow(RateRow const& row) {
  return {narrow(row.bremsstrahlung), narrow(row.ionisation), narrow(row.annihilation),
          narrow(row.thickness_factor)};
}

BasicElasticRow<float> narrow(ElasticRow const& row) {
  return {narrow(row.strength), narrow(row.screening), narrow(row.end), narrow(row.first_warp)};
}

BasicWarpRow<float> narrow(WarpRow const& row) { return {narrow(row.factor), narrow(row.gain)}; }

BasicInverseRangeRow<float> narrow(InverseRangeRow const& row) {
  BasicInverseRangeRow<float> result{};
  narrow(row.energy, result.energy);
  return result;
}

BasicPhotonRow<float> narrow(PhotonRow const& row) {
  // Rounded up, so that no photon below an edge or a threshold gets the row above it.
  float end = narrow(row.end);
  if (end < row.end) end = std::nextafter(end, math::infinity<float>);
  return {narrow(row.total),        end, row.next, row.shells, narrow(row.compton),
          narrow(row.photoelectric)};
}

BasicLeptonMedium<float> narrow(LeptonMedium const& medium) {
  UrbanParameters const& from = medium.urban;
  BasicUrbanParameters<float> urban{
      narrow(from.reach),        narrow(from.inverse_radiation_length), {}, {}, {},
      narrow(from.elastic_steps)};
  narrow(from.width, urban.width);
  narrow(from.tail, urban.tail);
  narrow(from.elastic, urban.elastic);
  return {urban, medium.rows, medium.inverse_rows, narrow(medium.shortest_range)};
}

BasicMediumTables<float> narrow(MediumTables const& medium) {
  auto const& [cut, dielectric, lpm_energy] = medium.radiator;
  return {{narrow(medium.leptons[0]), narrow(medium.leptons[1])},
          narrow(medium.electron_cut),
          narrow(medium.excitation_energy),
          {narrow(cut), narrow(dielectric), narrow(lpm_energy)},
          medium.photon_rows,
          medium.first_constituent,
          medium.constituent_count,
          {medium.shares[0], medium.shares[1], medium.shares[2]},
          medium.vacuum};
}

BasicElement<float> narrow(Element const& element) {
  return {narrow(element.z),       narrow(element.log_z),   narrow(element.inverse_cbrt_z),
          narrow(element.coulomb), narrow(element.elastic), narrow(element.inelastic)};
}

BasicSeltzerBergerTable<float> narrow(SeltzerBergerTable const& table) {
  BasicSeltzerBergerTable<float> result{};
  narrow(table.log_energies, result.log_energies);
  narrow(table.fractions, result.fractions);
  std::memcpy(result.chi, table.chi, sizeof(table.chi));
  std::ranges::copy(table.highest, result.highest);
  return result;
}

template<class Row>
auto narrow(std::vector<Row> const& rows) {
  std::vector<decltype(narrow(rows[0]))> result;
  result.reserve(rows.size());
  for (Row const& row : rows) result.push_back(narrow(row));
  return result;
}

}  // namespace

PhysicsArrays<float> rounded(PhysicsArrays<double> const& arrays) {
  PhysicsArrays<float> result{narrow(arrays.media),       narrow(arrays.step_rows),
                              narrow(arrays.rate_rows),   narrow(arrays.inverse_rows),
                              narrow(arrays.photon_rows), arrays.shells,
                              arrays.constituents,        arrays.shares,
                              narrow(arrays.elements),    narrow(arrays.seltzer_berger),
                              {BasicNormalTable<float>()}};
  for (int i = 0; i < further_count; ++i) {
    auto const& [lines, shares, tables] = arrays.further[i];
    result.further[i] = {narrow(lines), shares, tables};
  }
  result.list = arrays.list;
  result.elastic_rows = narrow(arrays.elastic_rows);
  result.warp_rows = narrow(arrays.warp_rows);
  result.atoms = arrays.atoms;
  return result;
}

}  // namespace shower
