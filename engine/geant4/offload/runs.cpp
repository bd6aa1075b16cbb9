#include "geant4/offload/runs.hpp"

#include <fmt/format.h>

#include <G4MTRunManager.hh>
#include <utility>

namespace shower::g4 {
namespace {

RunOptions run_options(showerbench::OffloadOptions const& options, Plan const& plan) {
  RunOptions run;
  run.mode = options.gpu ? Mode::gpu : Mode::cpu;
  run.device = options.device;
  if (options.single_precision && plan.sums_hits) run.precision = Precision::single_precision;
  if (options.track_slots > 0) run.track_slots = options.track_slots;
  G4RunManager const* const master = G4MTRunManager::GetMasterRunManager();
  run.threads = master != nullptr ? master->GetNumberOfThreads() : 1;
  return run;
}

std::shared_ptr<Engines> make_engines(Plan const& plan, RunOptions const& options) {
  auto engines = std::make_shared<Engines>();
  for (Share const& share : plan.shares) {
    Problem problem;
    problem.physics = {share.physics.msc, share.physics.fluctuations, {}, share.physics.processes};
    problem.field = share.field.uniform;
    problem.field_map = share.field.map;
    if (plan.sums_hits) {
      engines->sums.emplace(plan.exported.detector, problem, options, share.field_within);
    } else {
      engines->steps.push_back(
          std::make_unique<StepService>(plan.exported.detector, problem, options,
                                        Demands{.event_energy = plan.highest_energy,
                                                .sensitive = {},
                                                .field_within = share.field_within,
                                                .hands_back = share.hands_back,
                                                .hands_back_at_rest = plan.keeps_positronium}));
    }
  }
  if (!plan.sums_hits)
    engines->places = places_of(engines->steps.front()->setup().geometry(), plan.exported);
  return engines;
}

std::string device_of(Engines const* engines) {
  if (engines == nullptr) return {};
  Gpu const* const gpu =
      engines->sums ? engines->sums->service().gpu() : engines->steps.front()->gpu();
  return gpu != nullptr ? "the " + gpu->report().name : "the CPU's engine";
}

}  // namespace

std::shared_ptr<Run const> Runs::current(HostProcesses const& host) {
  std::scoped_lock const lock(mutex_);
  if (run_) return run_;
  Plan plan = planner_.make(options, host);
  std::shared_ptr<Engines> engines;
  bool const reuses = can_reuse_engines(plan);
  if (reuses) {
    engines = equipped_->engines;
  } else if (!plan.shares.empty()) {
    equipped_.reset();
    totals_before_ = {};
    engines = make_engines(plan, run_options(options, plan));
  }
  std::string const table = opening_table(plan, device_of(engines.get()));
  if (std::exchange(last_table_, table) != table || (engines && !reuses)) {
    G4cout << table << std::flush;
  } else {
    G4cout << "showerbench: as in the last run" << G4endl;
  }
  run_ = std::make_shared<Run>(Run{options, std::move(plan), engines});
  if (engines) equipped_ = run_;
  return run_;
}

bool Runs::can_reuse_engines(Plan const& plan) const {
  auto const key = [](Plan const& of, showerbench::OffloadOptions const& with) {
    return std::tie(of.fingerprint, of.shares, of.highest_energy, of.keeps_positronium,
                    of.sums_hits, with.gpu, with.device);
  };
  return equipped_ && key(equipped_->plan, equipped_->options) == key(plan, options);
}

void Runs::add(Ledger const& ledger) {
  std::scoped_lock const lock(mutex_);
  ledger_ += ledger;
}

void Runs::end_run() {
  std::scoped_lock const lock(mutex_);
  std::shared_ptr<Run const> const run = std::exchange(run_, nullptr);
  if (run && run->engines) {
    if (run->engines->sums) take_totals(run->engines->sums->service().totals());
    summary_.tracks += ledger_.tracks;
    summary_.energy += ledger_.energy;
    summary_.escaped_energy += ledger_.escaped_energy;
    G4cout << closing_table(run->plan, ledger_) << std::flush;
  }
  ledger_ = {};
}

void Runs::take_totals(Totals const& totals) {
  auto const count = [&](Counter counter) { return static_cast<double>(totals.count(counter)); };
  std::array gains = {count(Counter::charged_steps), count(Counter::photon_steps),
                      count(Counter::lost_tracks), totals.energy(lost_energy_cell),
                      totals.energy(escaped_energy_cell)};
  for (std::size_t i = 0; i < gains.size(); ++i)
    gains[i] -= std::exchange(totals_before_[i], gains[i]);
  auto const [charged_steps, photon_steps, lost, lost_energy, escaped] = gains;
  ledger_.engine.steps = static_cast<std::uint64_t>(charged_steps + photon_steps);
  ledger_.engine.deposit = ledger_.energy - escaped - lost_energy;
  ledger_.escaped_energy += escaped;
  summary_.lost_tracks += static_cast<std::uint64_t>(lost);
  summary_.lost_energy += lost_energy;
  if (lost == 0) return;
  std::string const message = fmt::format(
      "{:g} tracks that circled in the field or were stuck were abandoned, with {:g} MeV", lost,
      lost_energy);
  G4Exception("showerbench", "LostTracks", JustWarning, message.c_str());
}

}  // namespace shower::g4
