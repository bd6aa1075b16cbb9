/// A spectrum in columns, which may have names.

#include <algorithm>

#include "io/tables/spectra/energy_unit.hpp"
#include "io/tables/spectra/spectrum_columns.hpp"
#include "io/tables/spectra/spectrum_formats.hpp"

namespace shower::tables {
namespace {

template<class Choice, std::size_t Count>
Choice choice_named(std::string const& name, std::array<std::string_view, Count> const& names) {
  return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

class PlainSpectrum {
 public:
  /// The reader stands at the first row.
  PlainSpectrum(RowReader& rows, SpectrumKeys const& keys)
      : rows_(rows), keys_(keys), header_(find_spectrum_header(rows)) {
    rows.expect_no_lost_row();
    if (count() < 2 || (count() > 2 && header_.line == 0 && !keys.column)) {
      rows.fail(fmt::format(
          "expected two columns, an energy and a weight, and found {}{}", count(),
          count() < 2 ? ""
                      : "; name them, as in 'E_low (keV),E_high (keV),counts', or give the "
                        "weights' place in primaries.energy.column"));
    }
    choose_energies();
    choose_weight();
    choose_neighbour();
  }

  SpectrumTable read() {
    NamedUnit const named = named_unit();
    do read_row();
    while (rows_.next());
    if (neighbour_) settle_neighbour();
    expect_energies_are_meant();
    table_.unit = &unit_of_columns(table_, keys_, rows_, named);
    table_.weights = kind_of_weights();
    if (keys_.energies.empty() && table_.energies == Energies::points) expect_no_edges();
    return std::move(table_);
  }

 private:
  [[nodiscard]] std::size_t count() const { return header_.columns.size(); }
  [[nodiscard]] std::string const& name(std::size_t i) const { return header_.columns[i].name; }
  [[noreturn]] void refuse(std::string_view cause) const { rows_.fail_at(header_.line, cause); }

  [[nodiscard]] std::optional<std::size_t> find(Role role) const {
    for (std::size_t i = 0; i < count(); ++i) {
      if (header_.columns[i].role == role && keys_.column != i + 1) return i;
    }
    return std::nullopt;
  }

  void choose_energies() {
    if (find(Role::lower) && find(Role::upper) && count() > 2) {
      energy_ = *find(Role::lower);
      end_ = find(Role::upper);
      table_.energies = Energies::ranges;
      if (!keys_.energies.empty()) refuse("the file has both edges; leave out energy.energies");
      return;
    }
    // Where no name shows it, it is the first column that is not something else.
    energy_ = find(Role::unknown).value_or(keys_.column == 1 ? 1 : 0);
    if (count() == 2 && header_.columns[0].role == Role::aside) energy_ = 0;
    for (auto const& [role, kind] : {std::pair{Role::energy, Energies::points},
                                     {Role::upper, Energies::upper_edges},
                                     {Role::lower, Energies::lower_edges},
                                     {Role::centre, Energies::centres}}) {
      if (!find(role)) continue;
      energy_ = *find(role);
      table_.energies = kind;
    }
    if (!keys_.energies.empty()) {
      table_.energies = choice_named<Energies>(keys_.energies, energies_names);
    }
    if (count() > 2 && table_.energies != Energies::points) width_ = find(Role::width);
    if (!width_) return;
    if (table_.energies == Energies::centres) share_below_ = 0.5;
    if (table_.energies == Energies::upper_edges) share_below_ = 1;
    table_.energies = Energies::ranges;
  }

  /// Of several, the one that is nearest to a plain count of all particles.
  void choose_weight() {
    if (keys_.column) {
      weight_ = *keys_.column - 1;
      if (weight_ >= count()) rows_.fail(fmt::format("there is no column {}", *keys_.column));
      return;
    }
    std::vector<int> merits(count());
    for (std::size_t i = 0; i < count(); ++i) {
      Role const role = header_.columns[i].role;
      if (i == energy_ || (count() > 2 && role != Role::weight && role != Role::unknown)) continue;
      std::optional<Weights> const kind = weights_named(name(i));
      bool const is_total = has_any(words_of(name(i)), "total");
      merits[i] =
          !kind ? 1
                : 2 + (is_total ? 8 : 0) + (role == Role::weight ? 4 - static_cast<int>(*kind) : 0);
    }
    weight_ = std::ranges::max_element(merits) - merits.begin();
    if (merits[weight_] == 0 || std::ranges::count(merits, merits[weight_]) > 1) {
      refuse("it is not clear which column has the weights; give primaries.energy.column");
    }
  }

  /// The column after the energies may have the bins' upper edges, whatever its name.
  void choose_neighbour() {
    std::size_t const next = energy_ + 1;
    if (table_.energies != Energies::points || !keys_.energies.empty() || next >= count() ||
        next == weight_ || next >= rows_.leading_numbers()) {
      return;
    }
    Role const role = header_.columns[next].role;
    if (role == Role::unknown || role == Role::energy || role == Role::upper) neighbour_ = next;
  }

  void settle_neighbour() {
    auto& rows = table_.rows;
    auto const has_gap = [](auto const& low, auto const& high) { return low.end != high.energy; };
    if (rows.size() > 1 && std::ranges::adjacent_find(rows, has_gap) == rows.end()) {
      table_.energies = Energies::ranges;
      return;
    }
    // Unlike the same energies in another unit.
    auto const may_be_bin = [](auto& row) {
      return row.end > row.energy && row.end < 500 * row.energy;
    };
    if (header_.columns[*neighbour_].role != Role::unknown && std::ranges::all_of(rows, may_be_bin))
      refuse(
          "two columns have energies; if they are the edges of bins, name them E_low and E_high");
    for (SpectrumTable::Row& row : rows) row.end = 0;
  }

  /// A title such as "Photon fluence, energy in keV" looks like names. So weights come before the
  /// energies only under terse names, or if the energies alone are in order.
  void expect_energies_are_meant() const {
    if (count() != 2 || energy_ == 0 || keys_.column) return;
    auto const is_in_order = [&](double SpectrumTable::Row::*column) {
      auto const& rows = table_.rows;
      return std::ranges::adjacent_find(rows, std::greater_equal(), column) == rows.end() ||
             std::ranges::adjacent_find(rows, std::less_equal(), column) == rows.end();
    };
    auto const is_prose = [&](SpectrumColumn const& column) {
      std::string const bare = column.name.substr(0, column.name.find_first_of("(["));
      return bare.find_first_of(' ') < bare.find_last_not_of(' ');
    };
    if (std::ranges::none_of(header_.columns, is_prose) ||
        (is_in_order(&SpectrumTable::Row::energy) && !is_in_order(&SpectrumTable::Row::weight))) {
      return;
    }
    refuse(
        "this may be a title, or say that the weights come first; put plain names below it, "
        "such as 'energy (keV),counts'");
  }

  /// Fails for a column that is no kinetic energy, or is scaled.
  [[nodiscard]] NamedUnit named_unit() const {
    NamedUnit named{nullptr, header_.line};
    for (std::optional<std::size_t> const column : {std::optional(energy_), end_, width_}) {
      if (!column) continue;
      std::vector<Word> const words = words_of(name(*column));
      if (has_any(words, "total momentum c log ln lg wavelength lambda frequency")) {
        refuse(fmt::format("'{:.40}' is not a kinetic energy; convert it", name(*column)));
      }
      bool has_other = has_any(words, "j nm hz channel adc") ||
                       name(*column).find_first_of("([") != std::string::npos;
      for (std::size_t i = 0; i < words.size(); ++i) {
        Unit const* const unit = energies.find(words[i].text);
        if (unit == nullptr) continue;
        bool const is_scaled = i > 0 && words[i - 1].is_number() && !words[i].follows("([_/");
        if (is_scaled || (words[i].typed == "meV" && keys_.unit.empty()) ||
            (named.unit != nullptr && named.unit != unit)) {
          refuse("the energies must all be in one plain unit, such as keV");
        }
        named.unit = unit;
      }
      if (has_other && named.unit == nullptr && keys_.unit.empty()) {
        refuse(
            fmt::format("the unit of '{:.40}' is not known; {}", name(*column), energies.advice()));
      }
    }
    return named;
  }

  void read_row() {
    if (rows_.cells().size() != count()) {
      rows_.fail(fmt::format("expected {} columns, and found {}", count(), rows_.cells().size()));
    }
    SpectrumTable::Row row{rows_.number(energy_, "energy"), rows_.number(weight_, "weight"),
                           rows_.line()};
    if (end_) row.end = rows_.number(*end_, "energy");
    if (neighbour_ && *neighbour_ < rows_.leading_numbers())
      row.end = rows_.number(*neighbour_, "value");
    if (width_) {
      double const width = rows_.number(*width_, "width");
      row.energy -= share_below_ * width;
      row.end = row.energy + width;
    }
    table_.rows.push_back(row);
  }

  [[nodiscard]] Weights kind_of_weights() const {
    if (!keys_.weights.empty()) return choice_named<Weights>(keys_.weights, weights_names);
    auto const doubt = [&](std::size_t line) {
      rows_.fail_at(line, fmt::format("it is not clear what the weights measure; convert them, or "
                                      "give primaries.energy.weights: {}",
                                      fmt::join(weights_names, ", ")));
    };
    std::optional<Weights> const named = weights_named(name(weight_));
    if (!named) doubt(header_.line);
    if (named != Weights::counts) return *named;
    // The name may be as vague as "weight", and a title say more.
    bool const says_counts = has_any(words_of(name(weight_)), "count counts bin");
    std::size_t density_line =
        lower_case(name(weight_)).ends_with("(e)") && table_.energies != Energies::points
            ? header_.line
            : 0;
    for (RowReader::Note const& note : rows_.notes()) {
      if (note.line == header_.line || says_counts) continue;
      std::string const text = note.text + " x";
      std::vector<Word> const words = words_of(text);
      if (speaks_of_energy_fluence(words) || has_any(words, "cumulative lethargy"))
        doubt(note.line);
      if (speaks_of_density(words)) density_line = note.line;
    }
    if (density_line != 0 && keys_.interpolate != true && !has_even_bins()) doubt(density_line);
    return Weights::counts;
  }

  /// Whether a density would give the same as counts.
  [[nodiscard]] bool has_even_bins() const {
    std::vector<SpectrumTable::Row> rows = table_.rows;
    std::ranges::sort(rows, {}, &SpectrumTable::Row::energy);
    if (table_.energies == Energies::ranges) rows.push_back({rows.back().end, 0, 0});
    return rows.size() < 3 || even_step(rows).has_value();
  }

  /// Fails if the text speaks of bins' edges, and the column's name does not say which it has.
  void expect_no_edges() const {
    auto const doubt = [&](std::size_t line) {
      rows_.fail_at(line, fmt::format("the energies may be the edges of bins; give "
                                      "primaries.energy.energies: {}",
                                      fmt::join(energies_names, ", ")));
    };
    if (has_any(words_of(name(energy_)), "edge edges boundary") ||
        (count() > 2 && find(Role::width))) {
      doubt(header_.line);
    }
    auto const is_phrase = [](Word const& first, Word const& second) {
      return is_among(first.text, "lower upper low high left right bin") &&
             is_among(second.text, "edge edges bound bounds boundary boundaries");
    };
    for (RowReader::Note const& note : rows_.notes()) {
      std::vector<Word> const words = words_of(note.text);
      if (std::ranges::adjacent_find(words, is_phrase) != words.end()) doubt(note.line);
    }
  }

  RowReader& rows_;
  SpectrumKeys const& keys_;
  SpectrumHeader header_;
  std::size_t energy_ = 0;
  std::size_t weight_ = 0;
  std::optional<std::size_t> end_;
  std::optional<std::size_t> width_;
  std::optional<std::size_t> neighbour_;
  double share_below_ = 0;  ///< Of a bin's width, below its energy.
  SpectrumTable table_;
};

}  // namespace

SpectrumTable read_spectrum_columns(RowReader& rows, SpectrumKeys const& keys) {
  if (!rows.skip_titles()) return {};
  return PlainSpectrum(rows, keys).read();
}

}  // namespace shower::tables
