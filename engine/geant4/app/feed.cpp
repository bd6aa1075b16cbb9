#include "geant4/app/feed.hpp"

#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4IonTable.hh>
#include <G4ParticleTable.hh>
#include <G4VSolid.hh>
#include <algorithm>

#include "apps/ending.hpp"
#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "transport/results/dose_tally.hpp"

namespace shower::g4 {
namespace {

/// Geant4 is fastest with events that are long against their overhead and still share out evenly.
/// Where a gun's events matter to nothing else, it gets those. The engine gains from longer ones.
std::uint64_t primaries_per_shot(Input const& input) {
  Beam const& beam = input.problem.beam;
  if (input.problem.keeps_events()) return beam.per_event;
  auto const enough = 1 + static_cast<std::uint64_t>(100 * units::MeV / (beam.energy + units::MeV));
  return input.options.geant4 == Geant4Part::all ? enough : std::max(enough, beam.per_event);
}

/// Quarks and resonances cannot be tracked.
bool can_fly(G4ParticleDefinition const* particle) {
  return particle != nullptr && !particle->IsShortLived();
}

G4ParticleDefinition const* find_particle(int code) {
  constexpr int first_nucleus = 1'000'000'000;
  auto const* const particle =
      code == 0 ? nullptr : G4ParticleTable::GetParticleTable()->FindParticle(code);
  if (particle != nullptr || code < first_nucleus) return particle;
  return G4IonTable::GetIonTable()->GetIon(code);
}

}  // namespace

Shot const* current_shot() {
  G4Event const& event = *G4EventManager::GetEventManager()->GetConstCurrentEvent();
  return static_cast<Shot const*>(event.GetUserInformation());
}

Vec3d Feed::Filling::draw(Vec3d direction, Rng& rng) const {
  Ray ray{{}, direction};
  Location location{};
  source.view().place(view, voxels.view(), ray, rng, location);
  return ray.position;
}

Feed::Feed(Input const& input, model::Detector const& detector)
    : problem_(input.problem),
      per_shot_(primaries_per_shot(input)),
      first_primary_(problem_.first_event * problem_.beam.per_event),
      shape_(problem_.beam),
      progress_(problem_.events ? 0 : problem_.beam.primaries()) {
  if (problem_.events) intake_.sample = file_.emplace(problem_).sample();
  if (!problem_.beam.volume.empty()) filling_.emplace(detector, problem_.beam.volume);
}

void Feed::start(G4LogicalVolume const& world) {
  world_ = world.GetSolid();
  if (file_) return;
  for (Particle const particle : problem_.beam.particles) {
    gun_.push_back(engine_particles()[static_cast<std::size_t>(particle)]);
  }
  for (std::string const& name : problem_.beam.names) {
    if (!can_fly(gun_.emplace_back(G4ParticleTable::GetParticleTable()->FindParticle(name)))) {
      throw InputError("primaries.particle: Geant4 tracks no particle named '{}'", name);
    }
  }
  for (G4ParticleDefinition const* const particle : gun_) {
    if (std::ranges::count(kinds_, particle) == 0) kinds_.push_back(particle);
  }
  if (filling_) return;
  shape_.check_places([&](Vec3d place) { return is_outside(place); }, plain_name(world.GetName()));
}

void Feed::open_batch() {
  std::uint64_t const usual = (problem_.beam.primaries() - 1) / DoseTally::usual_batches + 1;
  batch_end_ = intake_.primaries + DoseTally::batch_size(problem_.beam, usual, batches_++);
  batch_energy_ = 0;
  file_ends_batch_ = false;
}

bool Feed::batch_is_full() const {
  if (file_) return file_ends_batch_;
  // Whole cycles of a gun's particles make the batches alike.
  return batch_energy_ > energy_between_drains ||
         (intake_.primaries >= batch_end_ && intake_.primaries % gun_.size() == 0);
}

std::unique_ptr<Shot> Feed::next() {
  auto shot = std::make_unique<Shot>();
  std::scoped_lock const lock(mutex_);
  if (shots_ == 0) clock_ = {};
  if (problem_.dose && batch_is_full()) return nullptr;
  if (!since_stop_ && !ended_ && is_asked_to_stop()) since_stop_.emplace();
  shot->index = shots_ + (problem_.keeps_events() ? problem_.first_event : first_primary_);
  // It stays set if the file throws.
  if (std::exchange(ended_, true) || !(file_ ? load_event(*shot) : load_gun(*shot))) return nullptr;
  ended_ = false;
  ++shots_;
  progress_.update(intake_.primaries, clock_.seconds());
  return shot;
}

bool Feed::load_gun(Shot& shot) {
  Beam const& beam = problem_.beam;
  std::uint64_t left = beam.primaries() - intake_.primaries;
  if (since_stop_) left = since_stop_->seconds() > stop_grace ? 0 : left % beam.per_event;
  std::uint64_t const count = std::min(per_shot_, left);
  shot.number = static_cast<std::int64_t>(shot.index);
  for (std::uint64_t i = 0; i < count; ++i) {
    Primary start{beam.position, shape_.direction(), beam.energy, {}, 0};
    std::uint64_t const index = first_primary_ + intake_.primaries;
    std::uint64_t stream = index;
    Rng numbers(~problem_.seed, 0, stream);
    stream = numbers.branch();
    shape_.view().vary(start, numbers);
    if (filling_) start.position = filling_->draw(start.direction, numbers);
    G4ParticleDefinition const* const particle = gun_[index % gun_.size()];
    std::size_t const group = index % group_count;
    add(shot,
        {particle, start.position, beam.direction ? std::optional(start.direction) : std::nullopt,
         start.energy, group});
    intake_.add_kind(group, std::ranges::find(kinds_, particle) - kinds_.begin());
  }
  return count > 0;
}

bool Feed::load_event(Shot& shot) {
  std::optional<Event> event = since_stop_ ? std::nullopt : file_->next();
  if (!event) return false;
  shot.number = event->number;
  shot.weight = event->weight;
  if (intake_.is_weighted()) shot.relative_weight = event->relative_weight;
  file_ends_batch_ = event->ends_dose_batch;
  for (Primary const& primary : event->primaries) {
    add(shot, {engine_particles()[static_cast<std::size_t>(primary.particle)], primary.position,
               primary.direction, primary.energy, event->group, primary.time});
  }
  if (!problem_.physics.hadronic) event->others.clear();
  for (OtherParticle const& other : event->others) {
    G4ParticleDefinition const* const particle = find_particle(other.code);
    if (!can_fly(particle)) continue;
    double const kinetic = other.energy - (other.is_kinetic ? 0 : particle->GetPDGMass());
    double const momentum = norm(other.momentum);
    if (kinetic < min_primary_energy || kinetic > max_event_energy || !std::isnormal(momentum)) {
      continue;
    }
    add(shot, {particle, other.position, other.momentum, kinetic, event->group, other.time});
    ParticleCount& left = event->not_simulated[other.code];
    left.energy -= other.energy;
    if (--left.particles == 0) event->not_simulated.erase(other.code);
  }
  for (auto const& [code, count] : event->not_simulated) not_simulated_[code] += count;
  return true;
}

void Feed::add(Shot& shot, Shot::Start const& start) {
  intake_.add(start.group, engine_particle(*start.particle).value_or(Particle::photon),
              start.energy, shot.relative_weight.value_or(1));
  batch_energy_ += start.energy;
  shot.energy += start.energy;
  bool const wanders = problem_.beam.rotation || problem_.beam.spot.shape != BeamSpot::Shape::point;
  bool const outside = (file_ || wanders) && is_outside(start.position);
  if (outside) outside_ += {1, start.energy};
  (outside ? shot.outside : shot.starts).push_back(start);
}

bool Feed::is_outside(Vec3d position) const {
  return world_->Inside(to_geant4(position, CLHEP::cm)) == kOutside;
}

void Feed::fill(RunReport& report) const {
  Beam const& beam = problem_.beam;
  report.events = file_ ? shots_ : intake_.primaries / beam.per_event;
  report.unfinished_primaries = file_ ? 0 : intake_.primaries % beam.per_event;
  report.partial = since_stop_ && (file_ || report.events < beam.events);
  report.not_simulated = not_simulated_;
  report.outside_world = outside_;
}

}  // namespace shower::g4
