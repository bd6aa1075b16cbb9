#include "io/hepmc/final_state.hpp"

#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/ReaderAsciiHepMC2.h>
#include <HepMC3/Setup.h>

#include <sstream>
#include <unordered_map>

#include "transport/problem.hpp"

namespace shower::hepmc {
namespace {

constexpr double max_vertex_coordinate = 1e12;

template<class Reader>
bool parse(std::string const& text, HepMC3::GenEvent& event) {
  // The library prints its warnings where the result goes.
  HepMC3::Setup::set_print_errors(false);
  HepMC3::Setup::set_print_warnings(false);
  HepMC3::Setup::set_debug_level(0);
  std::istringstream stream(text + "E\n");
  return Reader(stream).read_event(event);
}

Vec3d spatial(HepMC3::FourVector const& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// A vertex with no position of its own has that of its first incoming particle's vertex, and at
/// last the event's. The library finds that by recursion, which a long chain or a cycle would
/// break.
class Positions {
 public:
  Positions(HepMC3::GenEvent const& event, bool inherit)
      : origin_(spatial(event.event_pos())), inherit_(inherit) {}

  Vec3d of(HepMC3::ConstGenVertexPtr vertex) {
    std::vector<int> chain;
    Vec3d position = origin_;
    while (vertex && vertex->id() != 0) {
      if (auto const [entry, is_new] = known_.try_emplace(vertex->id(), origin_); !is_new) {
        position = entry->second;
        break;
      }
      chain.push_back(vertex->id());
      if (vertex->has_set_position() || !inherit_) {
        position = spatial(vertex->data().position);
        break;
      }
      auto const& incoming = vertex->particles_in();
      vertex = incoming.empty() ? nullptr : incoming.front()->production_vertex();
    }
    for (int const id : chain) known_[id] = position;
    return position;
  }

 private:
  Vec3d origin_;
  bool inherit_;
  std::unordered_map<int, Vec3d> known_;
};

}  // namespace

Event final_state(Record const& record, Records const& source) {
  HepMC3::GenEvent parsed;
  bool const read = record.version == 3 ? parse<HepMC3::ReaderAscii>(record.text, parsed)
                                        : parse<HepMC3::ReaderAsciiHepMC2>(record.text, parsed);
  Event event{record.number, {}, {}, {}, record.weight};
  // Format 2 writes out every vertex's position.
  Positions positions(parsed, record.version == 3);
  std::size_t found = 0;
  for (HepMC3::ConstGenParticlePtr const& particle : std::as_const(parsed).particles()) {
    if (particle->status() != 1) continue;
    ++found;
    auto const fail = [&](std::string_view cause) {
      source.fail(record,
                  fmt::format("a final particle with the code {} {}", particle->pid(), cause));
    };
    double const total = particle->momentum().e() * record.momentum_unit;
    if (total < 0 || total > 1e30) fail(fmt::format("has an energy of {:g} MeV", total));
    std::optional<Particle> const kind = particle_with_code(particle->pid());
    double const kinetic = kind == Particle::photon ? total : total - electron_mass<>;
    Vec3d const momentum = spatial(particle->momentum());
    Vec3d const position = record.length_unit * positions.of(particle->production_vertex());
    if (!kind)
      event.others.push_back({particle->pid(), position, record.momentum_unit * momentum, total});
    if (!kind || kinetic < min_primary_energy) {
      event.not_simulated[particle->pid()] += {1, total};
      continue;
    }
    if (kinetic > max_event_energy) {
      fail(fmt::format("has {:g} MeV, above the limit of {:g}", kinetic, max_event_energy));
    }
    if (double const size = norm(momentum); !(size > 1e-100 && size < 1e100)) {
      fail("has energy, and a momentum that gives it no direction");
    }
    if (max_component(abs(position)) > max_vertex_coordinate) {
      fail(fmt::format("starts beyond the limit of {:g} cm", max_vertex_coordinate));
    }
    event.primaries.push_back({position, unit(momentum), kinetic, *kind, 0});
  }
  if (!read || found != record.final_particles) {
    source.fail(record, "its particles and vertices do not fit together, or some are missing");
  }
  return event;
}

}  // namespace shower::hepmc
