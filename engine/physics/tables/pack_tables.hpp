#pragma once

#include "core/pack_random.hpp"
#include "physics/tables/tables.hpp"

/// The tables of a charged step, read for each lane of a pack.
namespace shower {

/// The line at `at(lane)`.
template<class At>
HOST_DEVICE BasicLine<Pack> load_lines(At const& at) {
  auto const [start, slope] = Pack::load_pairs([&](int lane) { return &at(lane)->start; });
  return {start, slope};
}

template<>
class BasicNormalTable<Pack> {
 public:
  explicit BasicNormalTable(NormalTable const& table) : table_(table) {}

  HOST_DEVICE Pack operator()(Pack u) const {
    Pack const tail = math::min(u, 1 - u);
    auto const cells = NormalTable::Grid::cell(tail).lanes();
    auto const row = [&](int lane) { return &table_.rows_[cells[lane] - NormalTable::first_cell]; };
    auto const [c0, c1] = Pack::load_pairs([&](int lane) { return &row(lane)->c0; });
    Pack const c2 = Pack::collect([&](int lane) { return row(lane)->c2; });
    return NormalTable::interpolate(u, tail, c0, c1, c2);
  }

 private:
  NormalTable const& table_;
};

/// Each lane has its own medium and kind of lepton.
template<>
class BasicLeptonTables<Pack> {
 public:
  using Start = LeptonStart<Pack>;

  BasicLeptonTables(PhysicsView const& physics, LeptonMedium const* const* media)
      : physics_(physics), media_(media) {}

  [[nodiscard]] HOST_DEVICE BasicUrbanParameters<Pack> urban() const {
    auto const of = [&](int lane) { return &media_[lane]->urban; };
    auto const [reach, inverse] = Pack::load_pairs([&](int lane) { return &of(lane)->reach; });
    auto const [w0, w1] = Pack::load_pairs([&](int lane) { return of(lane)->width; });
    auto const [t0, t1] = Pack::load_pairs([&](int lane) { return of(lane)->tail; });
    auto const [t2, t3] = Pack::load_pairs([&](int lane) { return of(lane)->tail + 2; });
    auto const [e0, e1] = Pack::load_pairs([&](int lane) { return of(lane)->elastic; });
    Pack const steps = Pack::collect([&](int lane) { return of(lane)->elastic_steps; });
    return {reach, inverse, {w0, w1}, {t0, t1, t2, t3}, {e0, e1}, steps};
  }

  [[nodiscard]] HOST_DEVICE Start at(Pack energy) const {
    auto const row = rows(physics_.step_rows, energy);
    auto const [r0, r1] = Pack::load_pairs([&](int lane) { return row(lane)->range; });
    auto const [r2, bound] = Pack::load_pairs([&](int lane) { return row(lane)->range + 2; });
    return start_in<Pack>({load_lines([&](int lane) { return &row(lane)->lambda; }),
                           load_lines([&](int lane) { return &row(lane)->stopping_power; }),
                           {r0, r1, r2},
                           bound},
                          energy);
  }

  [[nodiscard]] HOST_DEVICE Pack lambda(Pack energy) const {
    auto const row = rows(physics_.step_rows, energy);
    return load_lines([&](int lane) { return &row(lane)->lambda; })(LeptonGrid::fraction(energy));
  }

  [[nodiscard]] HOST_DEVICE BasicRateRow<Pack> rates(Pack energy) const {
    auto const row = rows(physics_.rate_rows, energy);
    return {load_lines([&](int lane) { return &row(lane)->bremsstrahlung; }),
            load_lines([&](int lane) { return &row(lane)->ionisation; }),
            load_lines([&](int lane) { return &row(lane)->annihilation; }),
            load_lines([&](int lane) { return &row(lane)->thickness_factor; })};
  }

  [[nodiscard]] HOST_DEVICE BasicLine<Pack> further(int process, Pack energy) const {
    return load_lines(rows(physics_.further[process].lines, energy));
  }

  [[nodiscard]] HOST_DEVICE Pack deflection(Pack energy, Pack path, Pack u, Pack v,
                                            Pack turns) const {
    auto const at = rows(physics_.elastic_rows, energy);
    BasicElasticRow<Pack> const row{load_lines([&](int lane) { return &at(lane)->strength; }),
                                    load_lines([&](int lane) { return &at(lane)->screening; }),
                                    load_lines([&](int lane) { return &at(lane)->end; }),
                                    Pack::collect([&](int lane) { return at(lane)->first_warp; })};
    auto const warp_in = [&](Pack cell) {
      auto const places = (row.first_warp + cell).lanes();
      auto const warp = [&](int lane) { return physics_.warp_rows + int(places[lane]); };
      return BasicWarpRow<Pack>{load_lines([&](int lane) { return &warp(lane)->factor; }),
                                load_lines([&](int lane) { return &warp(lane)->gain; })};
    };
    return sample_deflection(collisions_in(row, energy, path), warp_in, u, v, turns);
  }

  [[nodiscard]] HOST_DEVICE static Pack as_tabulated(Pack rate) { return rate; }

  [[nodiscard]] HOST_DEVICE Pack energy_at(Pack range) const {
    range = math::max(range, Pack::collect([&](int lane) { return media_[lane]->shortest_range; }));
    auto const cells = LeptonGrid::cell(range).lanes();
    auto const row = [&](int lane) {
      return physics_.inverse_range_rows[media_[lane]->inverse_rows + int(cells[lane])].energy;
    };
    auto const [c0, c1] = Pack::load_pairs(row);
    auto const [c2, c3] = Pack::load_pairs([&](int lane) { return row(lane) + 2; });
    return math::polynomial(LeptonGrid::fraction(range), c0, c1, c2, c3);
  }

 private:
  /// Each lane's row of a table of energy.
  template<class Row>
  struct Rows {
    Row const* table;
    LeptonMedium const* const* media;
    PerLane<std::uint64_t> cells;

    HOST_DEVICE Row const* operator()(int lane) const {
      return table + (media[lane]->rows + static_cast<std::ptrdiff_t>(cells[lane]));
    }
  };

  template<class Row>
  HOST_DEVICE Rows<Row> rows(Row const* table, Pack energy) const {
    EXPECT(all(energy >= lowest_table_energy));
    return {table, media_, LeptonGrid::cell(energy).lanes()};
  }

  PhysicsView const& physics_;
  LeptonMedium const* const* media_;
};

}  // namespace shower
