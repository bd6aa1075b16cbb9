#include "results/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/dates.hpp"
#include "support/fields.hpp"

namespace bench {
namespace {

/// Instances that ran at once share their luck, so they count as one where there is a choice.
std::vector<double> independent_rates(CaseResult const& result) {
  std::size_t const together = std::ssize(result.repeats) > result.instances ? result.instances : 1;
  std::vector<double> rates;
  for (std::span rest = result.repeats; !rest.empty(); rest = rest.subspan(together)) {
    rates.push_back(overall_rate(rest.first(together)));
  }
  return rates;
}

/// The errors are taken to be independent.
Estimate ratio(Estimate const& top, Estimate const& bottom) {
  double const mean = top.mean / bottom.mean;
  if (!top.sem || !bottom.sem) return {mean, std::nullopt};
  return {mean, mean * std::hypot(*top.sem / top.mean, *bottom.sem / bottom.mean)};
}

std::optional<ActionSeconds> actions_per_primary(std::vector<Sample> const& repeats) {
  ActionSeconds mean;
  for (Sample const& repeat : repeats) {
    if (!repeat.actions) return std::nullopt;
    for (auto const& [name, seconds] : *repeat.actions) {
      mean[name] += seconds / repeat.primaries / repeats.size();
    }
  }
  return mean;
}

/// None for an engine that does not echo its input.
std::optional<std::string> primary_of(std::optional<JsonNode> const& output) {
  Json::json_pointer const place("/input/primaries");
  if (!output || !output->value().contains(place)) return std::nullopt;
  Json const& gun = output->value()[place];
  auto const is_photon = [](Json const& particle) { return particle == "gamma"; };
  // A single name iterates as a list of one.
  bool const has_only_photons =
      gun.contains("particle") &&
      std::all_of(gun["particle"].begin(), gun["particle"].end(), is_photon);
  return has_only_photons ? "photon" : "shower";
}

/// A copy, since the node itself would keep its whole summary in memory.
void build_field(Fields& field, std::optional<JsonNode>& build) {
  field("build", build);
  if (field.source() && build)
    build = JsonNode(std::make_shared<Json const>(build->value()), "a summary", "build");
}

/// As `KEY` and `KEY_sem`.
void estimate_fields(Fields& field, std::string const& key, std::optional<Estimate>& estimate) {
  field.derived(key, estimate ? Json(estimate->mean) : Json());
  field.derived(key + "_sem", estimate ? Json(estimate->sem) : Json());
  if (auto const* const row = field.source(); row && row->find(key))
    estimate = Estimate{positive((*row)[key]), row->optional_number(key + "_sem")};
}

/// The same, and `KEY_cores`.
void speedup_fields(Fields& field, std::string const& key, std::optional<Speedup>& speedup) {
  auto factor = speedup ? std::optional(speedup->factor) : std::nullopt;
  estimate_fields(field, key, factor);
  field.derived(key + "_cores", speedup ? Json(speedup->cores) : Json());
  if (auto const* const row = field.source(); row && factor)
    speedup = Speedup{*factor, row->optional_count(key + "_cores")};
}

std::optional<Speedup> speedup_over(Case const& key, CaseSummary const& row,
                                    std::vector<CaseSummary> const& cases) {
  auto const base = std::ranges::find(cases, key, &CaseSummary::key);
  if (base == cases.end() || !base->primaries_per_s || !row.primaries_per_s) return std::nullopt;
  if (row.key == base->key) return Speedup{{1, std::nullopt}, base->cores};
  return Speedup{ratio(*row.primaries_per_s, *base->primaries_per_s), base->cores};
}

}  // namespace

std::optional<std::string> RunHeader::commit() const {
  if (!build || !build->value().is_object()) return std::nullopt;
  auto const node = build->find("commit");
  return node && node->is_text() ? std::optional(node->text()) : std::nullopt;
}

double RunHeader::hours_since_start() const {
  return std::difftime(std::time(nullptr), parse_date(started).value()) / 3600;
}

bool RunHeader::is_dirty() const {
  auto const node = commit() ? build->find("dirty") : std::nullopt;
  return node && node->value() == true;
}

std::optional<std::string> RunHeader::sha256_of(std::string const& engine) const {
  auto const* const found = find_engine(engine);
  return found ? found->sha256 : std::nullopt;
}

void fields(Fields& field, Estimate& estimate) {
  field("mean", estimate.mean);
  field("sem", estimate.sem);
}

static void fields(Fields& field, EngineRecord& engine) {
  field("name", engine.name);
  field("adapter", engine.adapter);
  build_field(field, engine.build);
  field("sha256", engine.sha256);
  field("geant4", engine.geant4);
  field("geant4_build", engine.geant4_build);
}

static void fields(Fields& field, CaseSummary& row) {
  fact_fields(field, row);
  field("digest", row.digest);
  field("digest_primaries", row.digest_primaries);
  field("primary", row.primary);
  field("cores", row.cores);
  field("primaries", row.primaries);
  field.may_lack("instances", row.instances);
  field.may_lack("rates", row.rates, positive);
  estimate_fields(field, "primaries_per_s", row.primaries_per_s);
  field("events_per_s", row.events_per_s);
  speedup_fields(field, "speedup", row.speedup);
  speedup_fields(field, "speedup_g4", row.speedup_g4);
  speedup_fields(field, "speedup_double", row.speedup_double);
  speedup_fields(field, "speedup_solids", row.speedup_solids);
  field("host_peak_bytes", row.host_peak_bytes);
  field("device_peak_bytes", row.device_peak_bytes);
  field("actions", row.actions);
  field("events_per_wh", row.events_per_wh);
  field("energy", row.energy);
  if (field.source()) return;  // A history has many rows, and the rest is only written.
  auto const& rate = row.primaries_per_s;
  auto const& events = row.events_per_s;
  field.derived("file", case_file(row.key).string());
  field.derived("node_primaries_per_s", rate ? Json(row.instances * rate->mean) : Json());
  field.derived("node_events_per_s", events ? Json(row.instances * *events) : Json());
}

static void fields(Fields& field, Summary& summary) {
  RunHeader& header = summary.header;
  field("started", header.started, [](JsonNode const& node) {
    if (!parse_date(node.text())) node.fail("expected a date in ISO 8601");
    return node.text();
  });
  field("run", header.run);
  field("suite", header.suite);
  field("repeats", header.effort.repeats, whole_from(1, INT32_MAX));
  field("seconds_per_repeat", header.effort.seconds, positive);
  field("system", header.system, read_system);
  field("detected", header.detected, read_hardware);
  build_field(field, header.build);
  field.may_lack("engines", header.engines);
  if (field.source() && !field.source()->find("engines"))
    header.engines = {{Case().engine, Case().engine, header.build}};
  field.may_lack("filters", header.filters);
  field("imported", header.imported);
  field.may_lack("navigators", header.choices.navigators);
  field.may_lack("precisions", header.choices.precisions);
  field("nightly", header.is_nightly);
  field("cases", summary.cases);
  field("pending", summary.pending);
}

std::optional<double> standard_error(std::vector<double> const& values) {
  double const count = values.size();
  if (count < 2) return std::nullopt;
  double const mean = std::reduce(values.begin(), values.end()) / count;
  double const squares = sum_of(values, [&](double value) { return std::pow(value - mean, 2); });
  return std::sqrt(squares / (count - 1) / count);
}

CaseSummary summarise(CaseResult const& result) {
  CaseSummary row;
  static_cast<CaseFacts&>(row) = result;
  if (result.digest_run) {
    row.digest = result.digest_run->digest;
    row.digest_primaries = result.digest_run->primaries;
  }
  if (result.status != Status::ok) return row;

  row.primary = primary_of(result.engine_result);
  row.cores = result.repeats.front().threads;
  row.primaries = result.repeats.front().primaries;
  row.rates = independent_rates(result);
  row.primaries_per_s = {overall_rate(result.repeats), standard_error(row.rates)};
  row.events_per_s = row.primaries_per_s->mean / result.per_event;
  row.actions = actions_per_primary(result.repeats);
  std::vector<Energy> energies;
  for (Sample const& repeat : result.repeats) {
    if (repeat.energy) energies.push_back(*repeat.energy);
    row.host_peak_bytes = std::max(row.host_peak_bytes, repeat.host_peak_bytes);
    row.device_peak_bytes = std::max(row.device_peak_bytes, repeat.device_peak_bytes);
  }
  row.energy = combine(energies);
  if (row.energy)
    row.events_per_wh = row.energy->events_per_wh(*row.events_per_s, needs_gpu(row.key.mode));
  return row;
}

void add_speedups(std::vector<CaseSummary>& cases) {
  for (CaseSummary& row : cases) {
    Case const& key = row.key;
    row.speedup = speedup_over(key.in_mode(cpu_mode), row, cases);
    row.speedup_g4 = speedup_over(key.in_mode(geant4_mode), row, cases);
    // Geant4 has neither choice.
    if (!row.speedup_g4)
      row.speedup_g4 =
          speedup_over({key.problem, std::string(geant4_mode), key.engine}, row, cases);
    // It may also be another engine's.
    for (CaseSummary const& other : cases) {
      if (!row.speedup_g4 && other.key.problem == key.problem && other.key.mode == geant4_mode)
        row.speedup_g4 = speedup_over(other.key, row, cases);
    }
    if (key != key.in_double()) row.speedup_double = speedup_over(key.in_double(), row, cases);
    if (key != key.with_solids()) row.speedup_solids = speedup_over(key.with_solids(), row, cases);
  }
}

std::vector<DigestCheck> check_digests(std::vector<CaseSummary> const& cases) {
  std::map<std::string, DigestCheck> by_family;
  for (CaseSummary const& row : cases) {
    auto const family = digest_family(row.key.mode);
    if (!row.digest || !family || row.key.is_single()) continue;
    DigestCheck& check = by_family[row.key.in_mode(*family).name()];
    check.problem = row.key.problem;
    check.cases.push_back(&row);
    if (row.digest != check.cases.front()->digest) check.agree = false;
  }
  std::vector<DigestCheck> checks;
  for (auto const& [name, check] : by_family) {
    if (check.cases.size() > 1) checks.push_back(check);
  }
  return checks;
}

CaseSummary const* find_standard(CaseSummary const& row, std::vector<CaseSummary> const& cases) {
  if (!row.key.is_variation()) return nullptr;
  CaseSummary const* standard = nullptr;
  for (CaseSummary const& other : cases) {
    if (other.key != Case{row.key.problem, other.key.mode, row.key.engine} || !other.primaries ||
        digest_family(other.key.mode) != digest_family(row.key.mode))
      continue;
    if (!standard || other.primaries > standard->primaries) standard = &other;
  }
  return standard;
}

Summary load_summary(Path const& file) {
  return Fields::read<Summary>(load_json(file, max_summary_bytes));
}

std::string summary_file_text(Summary const& summary) {
  auto const checks = check_digests(summary.cases);
  Json json = summary;
  json["digests_agree"] =
      checks.empty() ? Json() : Json(std::ranges::all_of(checks, &DigestCheck::agree));
  return document_text(json);
}

}  // namespace bench
