#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "io/line_reader.hpp"

namespace shower::hepmc {

/// One event, in the plain form that every version of the HepMC3 library reads alike.
struct Record {
  std::string text;
  int version = 0;  ///< Of the ASCII format: 2 or 3.
  std::size_t line = 0;
  std::int64_t number = 0;
  double momentum_unit = 0;
  double length_unit = 0;
  std::size_t final_particles = 0;
  double weight = 1;
  bool states_weight = false;
};

/// Cuts a HepMC file into events. The library reads a damaged number as 0, stops at a long line and
/// names no line in its messages, so each line is checked here and stripped of what is not used.
class Records {
 public:
  explicit Records(std::filesystem::path const& path);

  std::optional<Record> next() { return next(/*skims=*/false); }
  /// Quicker, for its number and weight alone.
  std::optional<Record> skim() { return next(/*skims=*/true); }

  [[noreturn]] void fail(Record const& record, std::string_view cause) const;

 private:
  std::optional<Record> next(bool skims);
  bool advance();
  void read_marker();
  void read_event_line(Record& record);
  void read_units();
  void read_weights(std::size_t first, std::size_t count);
  void read_weight_line();
  void end_event_head();
  [[nodiscard]] double nominal_weight() const;
  void read_vertex(Record& record);
  void read_particle(Record& record);
  int read_status(std::size_t word);
  /// The words from `first` on, each checked to be a number, with a space before each.
  template<class Number>
  [[nodiscard]] std::string numbers(std::size_t first,
                                    std::initializer_list<char const*> names) const;
  [[nodiscard]] std::string position_after(std::size_t first) const;

  LineReader lines_;
  int version_ = 0;  ///< 0 outside a listing.
  char kind_ = 0;    ///< The first letter of the current line.
  bool at_event_ = false;
  bool in_event_head_ = false;        ///< Between an E line and its first particle or vertex.
  std::vector<std::string> weights_;  ///< Of the event.
  std::size_t weights_line_ = 0;
  std::size_t nominal_ = 0;  ///< Which of them counts.
  double weight_ = 1;
  // An event with no units has those of the one before.
  double momentum_unit_ = units::GeV;
  double length_unit_ = units::mm;
  std::size_t statusless_line_ = 0;  ///< The last line of a particle with no status.
  std::size_t first_line_ = 0;       ///< Since the last event began.
  std::size_t first_byte_ = 0;
  std::size_t particles_ = 0;
  std::size_t vertices_ = 0;
  std::size_t incoming_ = 0;   ///< Listed by the vertices of format 3.
  std::size_t promised_ = 0;   ///< Particles in format 3, and vertices in format 2.
  int promised_vertices_ = 0;  ///< In format 3.
  /// The particles that end in a vertex. Format 3 leaves out the line of one with a single parent.
  std::set<int> ended_;
};

}  // namespace shower::hepmc
