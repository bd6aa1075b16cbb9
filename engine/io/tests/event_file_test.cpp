#include "io/events/event_file.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "io/tests/reading.hpp"

namespace shower {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::string listing(std::string const& events) {
  return "HepMC::Version 3.02.05\nHepMC::Asciiv3-START_EVENT_LISTING\n" + events +
         "HepMC::Asciiv3-END_EVENT_LISTING\n";
}

std::string old_listing(std::string const& events) {
  return "HepMC::Version 2.06.09\nHepMC::IO_GenEvent-START_EVENT_LISTING\n" + events +
         "HepMC::IO_GenEvent-END_EVENT_LISTING\n";
}

/// A beam proton makes a kaon, a neutrino and a photon. The kaon decays 5 cm on into a positron and
/// a neutral pion, which decays where it was made.
std::string const decays = R"(E 7 3 7
U GEV MM
P 1 0 2212 0 0 10 10 0.938 4
V -1 0 [1] @ 1 2 3 0
P 2 -1 321 0 0 5 5 0.494 2
P 3 -1 12 0 3 0 3 0 1
P 4 -1 22 2 0 0 2 0 1
V -2 0 [2] @ 1 2 53 0
P 5 -2 -11 0 0 -1 1 0.000511 1
P 6 -2 111 0 0 4 4 0.135 2
P 7 6 22 0 3 4 5 0 1
)";

std::string const old_decays = R"(E 7 0 0 0 0 0 0 3 1 0 0 0
U GEV MM
V -1 0 1 2 3 0 1 3 0
P 1 2212 0 0 10 10 0.938 4 0 0 -1 0
P 2 321 0 0 5 5 0.494 2 0 0 -2 0
P 3 12 0 3 0 3 0 1 0 0 0 0
P 4 22 2 0 0 2 0 1 0 0 0 0
V -2 0 1 2 53 0 0 2 0
P 5 -11 0 0 -1 1 0.000511 1 0 0 0 0
P 6 111 0 0 4 4 0.135 2 0 0 -3 0
V -3 0 1 2 53 0 0 1 0
P 7 22 0 3 4 5 0 1 0 0 0 0
)";

std::vector<Event> read_all(EventRequest const& request) {
  EventFile file(request);
  std::vector<Event> events;
  while (std::optional<Event> event = file.next()) events.push_back(*event);
  return events;
}

/// Of each primary: its kind, energy, position and direction.
std::vector<double> numbers_of(std::vector<Event> const& events) {
  std::vector<double> numbers;
  for (Event const& event : events) {
    for (auto const& [p, d, energy, particle, place, number, time] : event.primaries) {
      numbers.insert(numbers.end(),
                     {static_cast<double>(particle), energy, p.x, p.y, p.z, d.x, d.y, d.z});
    }
  }
  return numbers;
}

auto are(std::vector<Primary> const& primaries) {
  return Pointwise(DoubleNear(1e-9), numbers_of({{0, primaries, {}}}));
}

std::vector<Primary> const decay_products = {
    {{0.1, 0.2, 0.3}, {1, 0, 0}, 2000, Particle::photon, 0},
    {{0.1, 0.2, 5.3}, {0, 0, -1}, 1000 - electron_mass<>, Particle::positron, 0},
    {{0.1, 0.2, 5.3}, {0, 0.6, 0.8}, 5000, Particle::photon, 0}};

class Events : public ScratchTest {
 protected:
  [[nodiscard]] std::vector<Event> read(std::string const& text) const {
    return read_all({write("events", text), std::nullopt, 1});
  }

  [[nodiscard]] std::string error(std::string const& text) const {
    return refusal([&] { static_cast<void>(read(text)); });
  }
};

TEST_F(Events, AreTheFinalParticlesFromTheirOwnVertices) {
  for (std::string const& text : {listing(decays), old_listing(old_decays)}) {
    std::vector<Event> const events = read(text);
    EXPECT_THAT(numbers_of(events), are(decay_products));
    EXPECT_EQ(events.at(0).number, 7);
  }
}

TEST_F(Events, TakeAPositionFromTheEventLineInAnyUnits) {
  for (char const* const event : {"E 0 0 1 @ 10 20 30 0\nU GEV MM\nP 1 0 22 0 0 2 2 0 1\n",
                                  "E 0 0 1 @ 1 2 3 0\nU MEV CM\nP 1 0 22 0 0 2000 2000 0 1\n",
                                  "E 0 0 1 @ 1 2 3 0\nU GEV CM\nP 1 0 22 0 0 2 2 0 1\n",
                                  "E 0 0 1 @ 10 20 30 0\nP 1 0 22 0 0 2 2 0 1\n"}) {
    EXPECT_THAT(numbers_of(read(listing(event))),
                are({{{1, 2, 3}, {0, 0, 1}, 2000, Particle::photon, 0}}))
        << event;
  }
}

TEST_F(Events, MayComeFromAGunWithNoIncomingParticle) {
  for (std::string const& text :
       {listing("E 0 1 1\nU MEV CM\nV -1 0 [] @ 1 2 3 0\nP 1 -1 22 0 0 5 5 0 1\n"),
        listing("E 0 1 1\nU MEV CM\nV -1 0 [0] @ 1 2 3 0\nP 1 -1 22 0 0 5 5 0 1\n"),
        old_listing("E 0 0 0 0 0 0 0 1 0 0 0 0\nU MEV CM\nV -1 0 1 2 3 0 0 1 0\n"
                    "P 1 22 0 0 5 5 0 1 0 0 0 0\n")}) {
    EXPECT_THAT(numbers_of(read(text)), are({{{1, 2, 3}, {0, 0, 1}, 5, Particle::photon, 0}}))
        << text;
  }
}

TEST_F(Events, CountWhatIsNotSimulated) {
  std::string event = "E 0 0 8\nU MEV CM\n";
  int id = 0;
  for (int const code : {211, 211, -13, 14, 2, 21, 1000822080}) {
    event += fmt::format("P {} 0 {} 0 0 900 1000 0 1\n", ++id, code);
  }
  Event const found = read(listing(event + "P 8 0 22 0 0 1e-4 1e-4 0 1\n")).at(0);
  EXPECT_TRUE(found.primaries.empty());
  EXPECT_EQ(found.not_simulated.size(), 7);
  EXPECT_EQ(found.not_simulated.at(211).particles, 2);
  EXPECT_EQ(found.not_simulated.at(211).energy, 2000);
  EXPECT_EQ(found.not_simulated.at(22).energy, 1e-4);
}

TEST_F(Events, ReadAlikeHoweverTheyWereSaved) {
  for (std::string const& clean : {listing(decays), old_listing(old_decays)}) {
    for (std::string const& text :
         {replaced(clean, "\n", "\r\n"), byte_order_mark + clean, replaced(clean, "\n", " \n\n"),
          replaced(clean, " ", " \t"), replaced(clean, "GEV MM", "GeV mm"),
          clean.substr(0, clean.rfind("\nHepMC")),
          replaced(clean, "U GEV", "W 1.5\nA 0 mpi 3\nU GEV")}) {
      EXPECT_THAT(numbers_of(read(text)), are(decay_products)) << text;
    }
    EXPECT_THAT(numbers_of(read_all({write_gzip(folder / "a.gz", clean), std::nullopt, 1})),
                are(decay_products));
    EXPECT_EQ(read(clean + clean).size(), 2);
  }
}

TEST_F(Events, AreLimitedAndRepeatedOnRequest) {
  auto const file = write("events", listing(decays + replaced(decays, "E 7", "E 8") + "E 9 0 0\n"));
  std::vector<std::int64_t> numbers;
  for (Event const& event : read_all({file, 2, 3})) numbers.push_back(event.number);
  EXPECT_THAT(numbers, testing::ElementsAre(7, 8, 7, 8, 7, 8));
  EXPECT_EQ(read_all({file, std::nullopt, 2}).size(), 6);
  EXPECT_TRUE(says(refusal([&] { read_all({file, 4, 1}); }), "asks for 4, and the file has 3"));
}

TEST_F(Events, SurviveALongChainOfVertices) {
  constexpr int links = 100'000;
  std::string event = fmt::format("E 0 {} {} @ 1 2 3 0\nU MEV CM\n", links, links + 1);
  for (int i = 0; i <= links; ++i) {
    event += fmt::format("P {} {} 22 0 0 5 5 0 {}\n", i + 1, i, i == links ? 1 : 2);
  }
  EXPECT_THAT(numbers_of(read(listing(event))),
              are({{{1, 2, 3}, {0, 0, 1}, 5, Particle::photon, 0}}));
}

TEST_F(Events, NameThePlaceAndTheCauseOfAFault) {
  std::string const clean = listing(decays);
  std::string crowd;
  for (int i = 0; i < 500'000; ++i) crowd += "2,";
  std::pair<std::string, char const*> const faults[] = {
      {clean.substr(0, clean.find("P 6")), "events:3: event 7: its E line promises 7 particles"},
      {clean.substr(0, clean.find(" 5 0 1\nHep")), "events:13: "},
      {replaced(clean, "GEV", "TEV"), "events:4: the units must be GEV or MEV"},
      {replaced(clean, "22 2 0 0", "22 two 0 0"), "events:9: "},
      {replaced(clean, "22 2 0 0", "22 nan 0 0"), "events:9: "},
      {replaced(clean, "22 2 0 0", "22 0 0 0"), "a momentum that gives it no direction"},
      {replaced(clean, "0 0 2 0 1", "0 0 2e6 0 1"), "above the limit"},
      {replaced(clean, "P 7 6", "P 7 -9"), "events:13: the parent -9 is not among"},
      {replaced(clean, "P 7 6", "P 7 9"), "events:13: the parent 9 is not among"},
      {replaced(clean, "P 7 6", "P 8 6"), "events:13: the particle's number must be 7"},
      {replaced(clean, "E 7 3", "E 7 4"), "promises 4 vertices, and it has 3"},
      {replaced(clean, "[2]", "[22]"), "events:10: the incoming particle 22 is not among"},
      {replaced(clean, "[2]", crowd), "more than the limit of 500000 particles"},
      {"<LesHouchesEvents>\n", "events:1: this is not HepMC's ASCII format 2 or 3"},
      {listing(""), "the file has no events"}};
  for (auto const& [text, message] : faults) EXPECT_TRUE(says(error(text), message)) << text;
}

TEST(PublishedEvents, HaveTheParticlesThatTheirSourcesCount) {
  char const* const data = std::getenv("SHOWERBENCH_DATA");
  if (!data) GTEST_SKIP() << "SHOWERBENCH_DATA is not set";
  struct Counts {
    char const* file;
    std::size_t events;
    std::size_t final_particles;
    std::size_t simulated;
  };
  for (Counts const& expected :
       std::initializer_list<Counts>{{"gamma-3evt-15prim.hepmc3", 3, 15, 15},
                                     {"ttbarbits-12evt-118prim.hepmc3", 12, 117, 19},
                                     {"ttbarsplit-12evt-1108prim.hepmc3", 12, 1100, 253},
                                     {"event-novtx.hepmc3", 3, 15, 15},
                                     {"event-variety.hepmc3", 3, 11, 3},
                                     {"pythia6.hepmc3", 1, 24, 13},
                                     {"eposlhc-large.hepmc3.gz", 1, 1319, 576},
                                     {"version2-one-event.hepmc2", 1, 556, 280}}) {
    auto const events = read_all({std::filesystem::path(data) / "events" / expected.file, {}, 1});
    std::size_t simulated = 0;
    std::size_t others = 0;
    for (Event const& event : events) {
      simulated += event.primaries.size();
      for (auto const& [code, count] : event.not_simulated) others += count.particles;
    }
    EXPECT_EQ(events.size(), expected.events) << expected.file;
    EXPECT_EQ(simulated, expected.simulated) << expected.file;
    EXPECT_EQ(simulated + others, expected.final_particles) << expected.file;
  }
}

}  // namespace
}  // namespace shower
