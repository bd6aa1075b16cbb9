// Our reading of events against that of the HepMC3 library.

#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/ReaderAsciiHepMC2.h>
#include <HepMC3/WriterAscii.h>
#include <HepMC3/WriterAsciiHepMC2.h>

#include <algorithm>
#include <array>
#include <random>

#include "io/events/event_file.hpp"
#include "io/tests/scratch.hpp"

namespace shower {
namespace {

/// The energy and the start of each final photon, in order.
using Photons = std::vector<std::array<double, 4>>;

/// Decays and collisions of two, of which half have a position. All numbers are whole.
HepMC3::GenEvent random_event(std::mt19937& random) {
  HepMC3::GenEvent event(HepMC3::Units::MEV, HepMC3::Units::CM);
  auto const below = [&](std::size_t end) { return static_cast<double>(random() % end); };
  auto const photon = [&] {
    double const energy = 1 + below(100'000);
    return std::make_shared<HepMC3::GenParticle>(HepMC3::FourVector(0, 0, energy, energy), 22, 1);
  };
  std::vector<HepMC3::GenParticlePtr> open = {photon(), photon()};
  for (int turn = 0; turn < 12; ++turn) {
    auto const vertex = std::make_shared<HepMC3::GenVertex>();
    if (random() % 2 == 0) vertex->set_position({below(50), below(50), below(50), below(2)});
    std::ranges::shuffle(open, random);
    for (int i = turn == 0 || random() % 3 == 0 ? 2 : 1; i > 0; --i, open.pop_back()) {
      open.back()->set_status(2);
      vertex->add_particle_in(open.back());
    }
    for (int i = 0; i < 3; ++i) vertex->add_particle_out(open.emplace_back(photon()));
    event.add_vertex(vertex);
  }
  return event;
}

class AgainstHepMC3 : public ScratchTest {
 protected:
  template<class Writer, class Reader>
  void compare() {
    std::string const path = folder / "events";
    std::mt19937 random(1);
    Writer writer(path);
    for (int i = 0; i < 100; ++i) writer.write_event(random_event(random));
    writer.close();

    Reader reader(path);
    EventFile file(EventRequest{path, std::nullopt, 1});
    for (int i = 0; i < 100; ++i) {
      HepMC3::GenEvent event;
      reader.read_event(event);
      Photons expected;
      for (auto const& particle : event.particles()) {
        if (particle->status() != 1) continue;
        auto const& vertex = *particle->production_vertex();
        // Format 2 writes out every position.
        auto const at = std::is_same_v<Reader, HepMC3::ReaderAscii> ? vertex.position()
                                                                    : vertex.data().position;
        expected.push_back({particle->momentum().e(), at.x(), at.y(), at.z()});
      }
      Photons found;
      Event const own = file.next().value();
      for (Primary const& primary : own.primaries) {
        found.push_back(
            {primary.energy, primary.position.x, primary.position.y, primary.position.z});
      }
      std::ranges::sort(expected);
      std::ranges::sort(found);
      ASSERT_GT(expected.size(), 10);
      ASSERT_EQ(found, expected) << i;
    }
  }
};

TEST_F(AgainstHepMC3, RandomEventsOfFormat3) {
  compare<HepMC3::WriterAscii, HepMC3::ReaderAscii>();
}

TEST_F(AgainstHepMC3, RandomEventsOfFormat2) {
  compare<HepMC3::WriterAsciiHepMC2, HepMC3::ReaderAsciiHepMC2>();
}

}  // namespace
}  // namespace shower
