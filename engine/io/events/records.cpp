#include "io/events/records.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/events/weight_names.hpp"
#include "io/files/text_file.hpp"

namespace shower::hepmc {
namespace {

constexpr std::size_t max_event_lines = 2'000'000;
constexpr std::size_t max_event_bytes = 256 * mebibyte;
constexpr std::size_t max_event_particles = 500'000;

}  // namespace

Records::Records(std::filesystem::path const& path) : lines_(path, "[],") {}

void Records::fail(Record const& record, std::string_view cause) const {
  lines_.fail_at(record.line, fmt::format("event {}: {}", record.number, cause));
}

/// Goes to the next line of a listing that is not empty.
bool Records::advance() {
  while (lines_.next()) {
    if (lines_.line() - first_line_ > max_event_lines ||
        lines_.bytes() - first_byte_ > max_event_bytes) {
      lines_.fail(fmt::format("an event is past the limit of {} lines or {} MiB", max_event_lines,
                              max_event_bytes / mebibyte));
    }
    if (lines_.words().empty()) continue;
    std::string_view const first = lines_.words()[0];
    if (first[0] == '#') continue;
    kind_ = static_cast<char>(std::toupper(static_cast<unsigned char>(first[0])));
    if (first.size() == 1 && version_ != 0 &&
        std::string_view("ACEFHNPTUVW").find(kind_) != first.npos) {
      return true;
    }
    read_marker();
  }
  return false;
}

void Records::read_marker() {
  std::string const marker = lower_case(lines_.words()[0]);
  end_event_head();
  nominal_ = 0;
  if (marker == "hepmc::asciiv3-start_event_listing") {
    version_ = 3;
  } else if (marker == "hepmc::io_genevent-start_event_listing") {
    version_ = 2;
  } else if (marker.starts_with("hepmc::") && marker.ends_with("-end_event_listing")) {
    version_ = 0;
  } else if (marker != "hepmc::version") {
    lines_.fail(
        version_ == 0
            ? "this is not HepMC's ASCII format 2 or 3, whose events follow a line "
              "HepMC::Asciiv3-START_EVENT_LISTING or HepMC::IO_GenEvent-START_EVENT_LISTING"
            : fmt::format("no line of a HepMC event starts with '{:.40}'", lines_.words()[0]));
  }
}

std::optional<Record> Records::next(bool skims) {
  while (!at_event_) {
    if (!advance()) return std::nullopt;
    if (kind_ == 'P' || kind_ == 'V') lines_.fail("the line comes before any event's E line");
    read_weight_line();
    at_event_ = kind_ == 'E';
  }
  Record record{version_, lines_.line()};
  first_line_ = lines_.line();
  first_byte_ = lines_.bytes();
  vertices_ = incoming_ = 0;
  family_left_ = 0;
  weights_.clear();
  in_event_head_ = true;
  read_event_line(record);
  while ((at_event_ = advance()) && kind_ != 'E') {
    if (kind_ == 'P' || kind_ == 'V') end_event_head();
    read_weight_line();
    if (skims) continue;
    if (kind_ == 'U') read_units();
    if (kind_ == 'V') read_vertex(record);
    if (kind_ == 'P') read_particle(record);
    if (std::max({record.particles.size(), vertices_, incoming_}) > max_event_particles) {
      fail(record, fmt::format("it has more than the limit of {} particles or vertices",
                               max_event_particles));
    }
  }
  end_event_head();
  record.weight = weight_;
  record.states_weight = !weights_.empty();
  if (skims) return record;
  std::size_t const found = record.version == 3 ? record.particles.size() : vertices_;
  if (found != promised_) {
    fail(record, fmt::format("its E line promises {} {}, and it has {}{}", promised_,
                             record.version == 3 ? "particles" : "vertices", found,
                             at_event_ || version_ == 0 ? "" : ": the file is cut short"));
  }
  if (record.version == 3 && std::cmp_not_equal(vertices_, promised_vertices_)) {
    fail(record, fmt::format("its E line promises {} vertices, and it has {}", promised_vertices_,
                             vertices_));
  }
  if (!at_event_ && version_ != 0 && statusless_line_ == lines_.line()) {
    lines_.fail("the line ends before its status: the file is cut short");
  }
  check_family(record);
  record.momentum_unit = momentum_unit_;
  record.length_unit = length_unit_;
  return record;
}

void Records::check_family(Record const& record) const {
  if (family_left_ != 0) {
    fail(record, fmt::format("vertex {} does not have the particles that it promises", vertex_));
  }
}

Place Records::position_at(std::size_t first) const {
  return {{lines_.number<double>(first, "x"), lines_.number<double>(first + 1, "y"),
           lines_.number<double>(first + 2, "z")},
          lines_.number<double>(first + 3, "time")};
}

/// Format 3's optional "@ x y z t". As in HepMC3, four zeros are the same as none.
std::optional<Place> Records::position_after(std::size_t first) const {
  if (first >= lines_.words().size()) return std::nullopt;
  if (lines_.words()[first] != "@") lines_.fail("expected '@' and a position, or the line's end");
  Place const place = position_at(first + 1);
  if (place.position == Vec3d{0, 0, 0} && place.light_path == 0) return std::nullopt;
  return place;
}

void Records::read_event_line(Record& record) {
  record.number = lines_.number<std::int64_t>(1, "event number");
  if (record.version == 2) {
    promised_ = lines_.number<std::uint32_t>(8, "number of vertices");
    // The beams' numbers come next, then the random states and the weights, each after their count.
    constexpr std::size_t states = 11;
    // With no weights, HepMC3 3.1 runs the N line on from there.
    if (lines_.words().size() <= states || lines_.words()[states].ends_with('N')) return;
    std::size_t const count =
        states + 1 + lines_.number<std::uint32_t>(states, "number of random states");
    if (lines_.words().size() == count) return;
    read_weights(count + 1, lines_.number<std::uint32_t>(count, "number of weights"));
    return;
  }
  promised_ = lines_.number<std::uint32_t>(3, "number of particles");
  auto const vertices = lines_.number<std::uint32_t>(2, "number of vertices");
  if (vertices > max_event_particles) fail(record, "it promises too many vertices");
  promised_vertices_ = static_cast<int>(vertices);
  record.origin = position_after(4).value_or(record.origin);
}

/// A variation that is not used may be any text, such as "nan".
void Records::read_weights(std::size_t first, std::size_t count) {
  auto const& words = lines_.words();
  if (first + count > words.size()) lines_.fail("the line ends before its weights");
  weights_.assign(words.begin() + first, words.begin() + first + count);
  weights_line_ = lines_.line();
}

/// Format 3 has the names on a W line before the events. Format 2 has them on each N line.
void Records::read_weight_line() {
  if (kind_ == 'W' && in_event_head_) return read_weights(1, lines_.words().size() - 1);
  if (kind_ == 'W' || kind_ == 'N') nominal_ = find_nominal_weight(lines_.text());
}

void Records::end_event_head() {
  if (std::exchange(in_event_head_, false)) weight_ = nominal_weight();
}

double Records::nominal_weight() const {
  if (weights_.empty()) return 1;
  if (nominal_ >= weights_.size()) {
    lines_.fail_at(weights_line_,
                   fmt::format("the event has {} weights, and by their names number {} "
                               "is the nominal one",
                               weights_.size(), nominal_ + 1));
  }
  std::string_view text = weights_[nominal_];
  if (text.starts_with('+')) text.remove_prefix(1);
  double weight = 0;
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), weight);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(weight)) {
    lines_.fail_at(weights_line_, fmt::format("the weight must be a number, not '{:.40}'", text));
  }
  return weight;
}

void Records::read_units() {
  auto const& words = lines_.words();
  std::string const momentum = words.size() == 3 ? lower_case(words[1]) : "";
  std::string const length = words.size() == 3 ? lower_case(words[2]) : "";
  if ((momentum != "gev" && momentum != "mev") || (length != "mm" && length != "cm")) {
    lines_.fail("the units must be GEV or MEV, and then MM or CM");
  }
  momentum_unit_ = momentum == "gev" ? units::GeV : units::MeV;
  length_unit_ = length == "mm" ? units::mm : units::cm;
}

void Records::read_vertex(Record& record) {
  check_family(record);
  ++vertices_;
  vertex_ = lines_.number<int>(1, "vertex number");
  static_cast<void>(lines_.number<int>(2, "status"));
  RecordVertex vertex;
  if (record.version == 2) {
    vertex.position = position_at(3);
    family_left_ = std::int64_t{lines_.number<int>(7, "number of orphans")} +
                   lines_.number<int>(8, "number of outgoing particles");
    // Its particles follow it, so its place serves as its number.
    record.vertices[-static_cast<int>(vertices_)] = vertex;
    return;
  }
  std::size_t word = 3;
  for (; word < lines_.words().size() && lines_.words()[word] != "@"; ++word, ++incoming_) {
    int const particle = lines_.number<int>(word, "incoming particle");
    if (particle < 0 || std::cmp_greater(particle, promised_)) {
      lines_.fail(
          fmt::format("the incoming particle {} is not among the event's {}", particle, promised_));
    }
    if (word == 3) vertex.first_incoming = particle;
    record.ends[particle] = vertex_;
  }
  vertex.position = position_after(word);
  if (vertex_ >= 0 || !record.vertices.emplace(vertex_, vertex).second) {
    lines_.fail(fmt::format("the vertex number {} is not below 0, or is given twice", vertex_));
  }
}

/// HepMC3 reads a missing status as 0, and published files rely on that.
int Records::read_status(std::size_t word) {
  if (word != lines_.words().size()) return lines_.number<int>(word, "status");
  if (std::exchange(statusless_line_, lines_.line()) == 0) {
    fmt::print(stderr, "warning: {}:{}: particles with no status count as not final\n",
               lines_.name(), lines_.line());
  }
  return 0;
}

void Records::read_particle(Record& record) {
  bool const old = record.version == 2;
  if (old && vertices_ == 0) lines_.fail("the particle comes before any vertex");
  int const number = lines_.number<int>(1, "particle number");
  int parent = old ? -static_cast<int>(vertices_) : lines_.number<int>(2, "parent");
  if (!old) {
    if (std::cmp_not_equal(number, record.particles.size() + 1)) {
      lines_.fail(fmt::format("the particle's number must be {}, its place in the event",
                              record.particles.size() + 1));
    }
    if (std::cmp_greater(parent, promised_) || parent < -promised_vertices_) {
      lines_.fail(
          fmt::format("the parent {} is not among the event's particles or vertices", parent));
    }
    // A vertex with one parent and no position has no line.
    if (parent > 0 && record.ends.try_emplace(parent, 0).second) ++vertices_;
  }
  std::size_t const at = old ? 2 : 3;
  int const code = lines_.number<int>(at, "PDG code");
  Vec3d const momentum{lines_.number<double>(at + 1, "px"), lines_.number<double>(at + 2, "py"),
                       lines_.number<double>(at + 3, "pz")};
  auto const energy = lines_.number<double>(at + 4, "energy");
  int const status = read_status(at + 6);
  if (old) {
    --family_left_;
    // An orphan is listed under the vertex in which it ends.
    if (lines_.number<int>(11, "end vertex") == vertex_ && vertex_ != 0) parent = 0;
  }
  record.particles.push_back({parent, code, momentum, energy, status == 1});
}

}  // namespace shower::hepmc
