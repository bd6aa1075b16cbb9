#include <unordered_map>

#include "io/events/event_source.hpp"
#include "io/events/records.hpp"
#include "transport/problem.hpp"

namespace shower::hepmc {
namespace {

/// Where particles start. A vertex with no position of its own has that of its first incoming
/// particle's start, and at last the event's. A chain may be long, or a cycle.
class Starts {
 public:
  Starts(Record const& record, Records const& source) : record_(record), source_(source) {}

  Place of(RecordParticle const& particle) {
    std::vector<int> chain;
    Place position = record_.origin;
    for (int parent = particle.parent; parent != 0; parent = before(parent)) {
      if (auto const [entry, is_new] = known_.try_emplace(parent, position); !is_new) {
        position = entry->second;
        break;
      }
      chain.push_back(parent);
      if (parent < 0 && vertex(parent).position) {
        position = *vertex(parent).position;
        break;
      }
    }
    for (int const link : chain) known_[link] = position;
    return position;
  }

 private:
  [[nodiscard]] RecordVertex const& vertex(int number) const {
    auto const found = record_.vertices.find(number);
    if (found == record_.vertices.end()) {
      source_.fail(record_,
                   fmt::format("a particle comes from vertex {}, which has no line", number));
    }
    return found->second;
  }

  /// Where to look next, for a parent that has no position.
  [[nodiscard]] int before(int parent) const {
    if (parent > 0 && record_.ends.at(parent) != 0) return record_.ends.at(parent);
    int const particle = parent > 0 ? parent : vertex(parent).first_incoming;
    return particle == 0 ? 0 : record_.particles[particle - 1].parent;
  }

  Record const& record_;
  Records const& source_;
  std::unordered_map<int, Place> known_;
};

/// The particles of status 1, each at its own vertex. `source` reports what is wrong.
Event final_state(Record const& record, Records const& source) {
  Event event{record.number, {}, {}, {}, record.weight};
  Starts starts(record, source);
  for (RecordParticle const& particle : record.particles) {
    if (!particle.is_final) continue;
    auto const fail = [&](std::string_view cause) {
      source.fail(record,
                  fmt::format("a final particle with the code {} {}", particle.code, cause));
    };
    double const total = particle.energy * record.momentum_unit;
    if (total < 0 || total > 1e30) fail(fmt::format("has an energy of {:g} MeV", total));
    std::optional<Particle> const kind = particle_with_code(particle.code);
    double const kinetic = kind == Particle::photon ? total : total - electron_mass<>;
    Vec3d const momentum = particle.momentum;
    Place const start = starts.of(particle);
    Vec3d const position = record.length_unit * start.position;
    double const time = start.light_path * (record.length_unit / light_speed);
    if (!kind)
      event.others.push_back(
          {particle.code, position, record.momentum_unit * momentum, total, time});
    if (!kind || kinetic < min_primary_energy) {
      event.not_simulated[particle.code] += {1, total};
      continue;
    }
    if (kinetic > max_event_energy) {
      fail(fmt::format("has {:g} MeV, above the limit of {:g}", kinetic, max_event_energy));
    }
    if (double const size = norm(momentum); !(size > 1e-100 && size < 1e100)) {
      fail("has energy, and a momentum that gives it no direction");
    }
    if (max_component(abs(position)) > max_start_coordinate) {
      fail(fmt::format("starts beyond the limit of {:g} cm", max_start_coordinate));
    }
    event.primaries.push_back({position, unit(momentum), kinetic, *kind, 0, 0, time});
  }
  return event;
}

class Events final : public EventSource {
 public:
  explicit Events(std::filesystem::path const& path) : records_(path) {}

  std::optional<Event> next() override {
    last_ = records_.next();
    return last_ ? std::optional(final_state(*last_, records_)) : std::nullopt;
  }

  std::optional<double> skim() override {
    last_ = records_.skim();
    if (!last_) return std::nullopt;
    if (!last_->states_weight && !unweighted_) unweighted_ = last_;
    has_weights_ = has_weights_ || last_->weight != 1;
    if (unweighted_ && has_weights_) records_.fail(*unweighted_, "it has no weight, and others do");
    return last_->weight;
  }

  void fail(std::string_view cause) const override { records_.fail(last_.value(), cause); }

 private:
  Records records_;
  std::optional<Record> last_;
  std::optional<Record> unweighted_;
  bool has_weights_ = false;
};

}  // namespace
}  // namespace shower::hepmc

std::unique_ptr<shower::EventSource> shower::open_hepmc(std::filesystem::path const& path) {
  return std::make_unique<hepmc::Events>(path);
}
