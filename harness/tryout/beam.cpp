#include "tryout/beam.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/scratch_folder.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr int scattered_rays = 100;   ///< Along each axis.
constexpr int scattered_probes = 20;  ///< Those of them that get showers.
constexpr double scattered_preference = 0.5;

constexpr double long_stretch = 100;  ///< cm.

constexpr double probe_energy = 200;  ///< MeV.
constexpr int probe_showers = 6;

struct Candidate {
  Beam beam;
  double preference;
  double merit = 1;

  double score() const { return preference * merit; }
  bool is_usual() const { return preference > scattered_preference; }
};

/// To a multiple of a power of ten, for the user's eye.
double rounded(double value, double fineness) {
  double const scale = std::pow(10, -std::floor(std::log10(fineness)));
  return scale >= 1 ? std::round(value * scale) / scale : std::round(value);
}

/// It starts before the contents. `through` is moved off the planes where volumes tend to meet.
Beam along_axis(int axis, Point through, Inspection const& geometry) {
  auto const& [low, high] = geometry.contents;
  Beam beam{};
  for (int i = 0; i < 3; ++i) {
    double const nudge = std::min(1.0, (high[i] - low[i]) / 20) * (0.13 + 0.04 * i);
    double const room = low[i] - geometry.world.low[i];
    double const before = room > nudge ? low[i] - std::min(room / 2, 1.0) : low[i] + nudge / 100;
    beam.position[i] =
        i == axis ? rounded(before, nudge / 1000) : rounded(through[i] + nudge, nudge / 10);
  }
  beam.direction[axis] = 1;
  return beam;
}

std::vector<Candidate> list_candidates(Inspection const& geometry) {
  auto const within = [&box = geometry.contents](Point shares) {
    for (int i = 0; i < 3; ++i) shares[i] = std::lerp(box.low[i], box.high[i], shares[i]);
    return shares;
  };
  std::vector<Candidate> all;
  for (auto const& [axis, preference] : {std::pair(2, 1.0), {0, 0.9}, {1, 0.8}}) {
    all.push_back({along_axis(axis, {}, geometry), preference});
    all.push_back({along_axis(axis, within({0.5, 0.5, 0.5}), geometry), 0.9 * preference});
    for (int ray = 1; ray <= scattered_rays; ++ray) {
      // Irrational steps spread the points evenly.
      auto const share = [&](double square) { return std::fmod(ray * std::sqrt(square), 1); };
      all.push_back({along_axis(axis, within({share(2), share(3), share(7)}), geometry),
                     scattered_preference * preference});
    }
  }
  // From a collision: into a barrel, and forward beside the beam pipe.
  for (Point const& direction : {Point{1, 0.1, 0.2}, Point{0.08, 0.06, 1}})
    all.push_back({{{}, direction}, 0.85});
  return all;
}

/// Many layers show more of the transport than one block does, but less than in proportion.
double merit_of(double layers) { return std::log2(2 + layers); }

/// The distances to the ends of a ray's longest early stretches, which may be a beam line.
std::vector<double> lead_ins(std::vector<JsonNode> const& segments) {
  constexpr std::size_t most = 4;
  std::vector<std::pair<double, double>> stretches;  // Each one's length, and its end.
  double end = 0;
  for (std::size_t i = 0; i < segments.size() * 3 / 4; ++i) {
    double const length = segments[i].elements().at(1).number();
    end += length;
    if (length > long_stretch) stretches.emplace_back(length, end - 1);
  }
  std::ranges::sort(stretches, std::greater());
  stretches.resize(std::min(stretches.size(), most));
  return list_of(stretches, &std::pair<double, double>::second);
}

Candidate advanced(Candidate candidate, double lead) {
  auto& [position, direction] = candidate.beam;
  double const scale = lead / std::hypot(direction[0], direction[1], direction[2]);
  for (int i = 0; i < 3; ++i) position[i] = rounded(position[i] + scale * direction[i], 1e-4);
  candidate.preference *= 0.8;
  return candidate;
}

/// Keeps the usual ones that start in the world, and those others that cross the most materials.
void trace(std::vector<Candidate>& candidates, Path const& program, Path const& geometry) {
  std::string rays;
  for (Candidate const& each : candidates)
    rays += Json{{"origin", each.beam.position}, {"direction", each.beam.direction}}.dump() + "\n";
  auto const process = run_process({{program, "trace", "--materials", geometry, "-"}, ".", rays});
  Words const lines = lines_of(process.output);
  if (!process.succeeded() || lines.size() != candidates.size())
    throw std::runtime_error(fmt::format("cannot trace the geometry ({})", process.describe()));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    JsonNode const ray = JsonNode::parse(lines[i], "a traced ray");
    Words layers = ray.texts("materials");
    layers.erase(std::unique(layers.begin(), layers.end()), layers.end());
    candidates[i].merit = layers.empty() ? 0 : merit_of(layers.size());
    if (!candidates[i].is_usual()) continue;
    for (double const lead : lead_ins(ray["segments"].elements()))
      candidates.push_back(advanced(candidates[i], lead));
  }
  std::erase_if(candidates, [](Candidate const& each) { return each.merit == 0; });
  std::ranges::stable_sort(candidates, std::greater(), [](Candidate const& each) {
    return std::pair(each.is_usual(), each.score());
  });
  auto const kept = std::ranges::count_if(candidates, &Candidate::is_usual) + scattered_probes;
  if (kept < std::ssize(candidates)) candidates.erase(candidates.begin() + kept, candidates.end());
}

/// An event for each, so that one set-up serves them all.
std::string as_hepmc(std::vector<Candidate> const& candidates) {
  std::string text = "HepMC::Version 3.02.06\nHepMC::Asciiv3-START_EVENT_LISTING\n";
  for (int event = 0; Candidate const& each : candidates) {
    auto const [x, y, z] = each.beam.position;
    auto const [u, v, w] = each.beam.direction;
    double const scale = probe_energy / std::hypot(u, v, w);
    text += fmt::format("E {} 0 {} @ {} {} {} 0\nU MEV CM\n", event++, probe_showers, x, y, z);
    for (int particle = 1; particle <= probe_showers; ++particle) {
      text += fmt::format("P {} 0 11 {} {} {} {} 0.511 1\n", particle, scale * u, scale * v,
                          scale * w, probe_energy);
    }
  }
  return text + "HepMC::Asciiv3-END_EVENT_LISTING\n";
}

struct Response {
  double deposit = 0;
  int hits = 0;
};

/// What each candidate's showers leave in those `volumes` or, with null, in the sensitive ones.
/// Nothing, if the engine does not run it: the runs that follow will say why.
std::vector<Response> probe(std::vector<Candidate> const& candidates, Path const& program,
                            Path const& geometry, Json const& volumes, int threads) {
  ScratchFolder const scratch(std::filesystem::temp_directory_path());
  write_output(scratch.path() / "beams.hepmc3", as_hepmc(candidates));
  Json const input = {{"geometry", geometry.string()},
                      {"primaries", {{"file", "beams.hepmc3"}}},
                      {"deposits", {{"file", "hits.csv"}, {"volumes", volumes}}},
                      {"run", {{"threads", threads}}}};
  std::vector<Response> responses(candidates.size());
  if (!run_process({{program, "run", "-"}, scratch.path(), json_text(input)}).succeeded())
    return responses;
  Words const rows = lines_of(read_file(scratch.path() / "hits.csv", max_process_output));
  Words const header = split(rows.at(0), ',');
  // Counted from the end, since a volume's name may hold commas.
  auto const from_end = header.end() - std::ranges::find(header, "deposit");
  for (std::size_t row = 1; row < rows.size(); ++row) {
    Words const cells = split(rows[row], ',');
    Response& response = responses.at(std::stoul(cells.at(0)));
    response.deposit += std::stod(cells.at(cells.size() - from_end));
    ++response.hits;
  }
  return responses;
}

}  // namespace

Beam choose_beam(Path const& program, Path const& geometry, Inspection const& inspection,
                 int threads) {
  std::vector<Candidate> candidates = list_candidates(inspection);
  trace(candidates, program, geometry);
  if (candidates.empty()) {
    throw InputError("{}: no beam was found that starts in its world; give an input with one",
                     geometry.string());
  }
  auto const anywhere = probe(candidates, program, geometry, "*", threads);
  auto const sensed = inspection.has_sensitive_volumes
                          ? probe(candidates, program, geometry, nullptr, threads)
                          : anywhere;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    double const stopped = anywhere[i].deposit / (probe_showers * probe_energy);
    bool const is_sensed = sensed[i].deposit > 1e-3 * anywhere[i].deposit;
    // Squared, since a shower that escapes also spreads over many volumes.
    candidates[i].merit *=
        std::pow(1e-9 + stopped, 2) * merit_of(sensed[i].hits) * (is_sensed ? 1 : 0.25);
  }
  return std::ranges::max(candidates, {}, &Candidate::score).beam;
}

double choose_energy(double core_seconds) {
  // Geant4 takes about 100 GeV a second on a core, and has half of the time.
  return core_seconds < 50 ? 100 : core_seconds < 500 ? 1000 : 10000;
}

}  // namespace bench
