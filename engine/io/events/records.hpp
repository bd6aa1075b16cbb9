#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/units.hpp"
#include "core/vec3.hpp"
#include "io/files/line_reader.hpp"

namespace shower::hepmc {

struct Place {
  Vec3d position{0, 0, 0};
  double light_path = 0;  ///< The time, as a length.
};

struct RecordVertex {
  std::optional<Place> position{};  ///< None if it is that of its first incoming particle's vertex.
  int first_incoming = 0;           ///< 0 for none.
};

struct RecordParticle {
  /// As in format 3: a particle's number, which counts from 1; below 0, a vertex's; or 0 for none.
  int parent;
  int code;
  Vec3d momentum;
  double energy;
  bool is_final;
};

/// One event, in the units of its file.
struct Record {
  int version = 0;  ///< Of the ASCII format: 2 or 3.
  std::size_t line = 0;
  std::int64_t number = 0;
  double momentum_unit = 0;
  double length_unit = 0;
  Place origin{};
  std::vector<RecordParticle> particles{};
  std::unordered_map<int, RecordVertex> vertices{};  ///< By number.
  std::unordered_map<int, int> ends{};               ///< The vertex in which a particle ends.
  double weight = 1;
  bool states_weight = false;
};

/// Parses a file in the ASCII format 2 or 3 of HepMC (Buckley et al., 2021), an event at a time.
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
  void check_family(Record const& record) const;
  [[nodiscard]] Place position_at(std::size_t first) const;
  [[nodiscard]] std::optional<Place> position_after(std::size_t first) const;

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
  std::size_t vertices_ = 0;
  std::size_t incoming_ = 0;   ///< Listed by the vertices of format 3.
  std::size_t promised_ = 0;   ///< Particles in format 3, and vertices in format 2.
  int promised_vertices_ = 0;  ///< In format 3.
  // In format 2: the last vertex, and how many particles it has yet to list.
  int vertex_ = 0;
  std::int64_t family_left_ = 0;
};

}  // namespace shower::hepmc
