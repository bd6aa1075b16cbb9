#include "results/summary.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/dates.hpp"

namespace bench {
namespace {

constexpr std::size_t max_summary_bytes = 64 * mebibyte;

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

std::optional<Estimate> read_estimate(JsonNode const& row, std::string const& key) {
  auto const mean = row.find(key);
  if (!mean) return std::nullopt;
  return Estimate{mean->positive_number(), row.optional_number(key + "_sem")};
}

void write_estimate(Json& row, std::string const& key, std::optional<Estimate> const& estimate) {
  row[key] = estimate ? Json(estimate->mean) : Json();
  row[key + "_sem"] = estimate ? Json(estimate->sem) : Json();
}

std::optional<Speedup> read_speedup(JsonNode const& row, std::string const& key) {
  auto const factor = read_estimate(row, key);
  if (!factor) return std::nullopt;
  return Speedup{*factor, row.optional_count(key + "_cores")};
}

void write_speedup(Json& row, std::string const& key, std::optional<Speedup> const& speedup) {
  write_estimate(row, key, speedup ? std::optional(speedup->factor) : std::nullopt);
  row[key + "_cores"] = speedup ? Json(speedup->cores) : Json();
}

std::optional<Speedup> speedup_over(Case const& key, CaseSummary const& row,
                                    std::vector<CaseSummary> const& cases) {
  auto const base = std::ranges::find(cases, key, &CaseSummary::key);
  if (base == cases.end() || !base->primaries_per_s || !row.primaries_per_s) return std::nullopt;
  if (row.key == base->key) return Speedup{{1, std::nullopt}, base->cores};
  return Speedup{ratio(*row.primaries_per_s, *base->primaries_per_s), base->cores};
}

std::vector<double> read_rates(JsonNode const& row) {
  std::vector<double> rates;
  if (auto const list = row.find("rates")) {
    for (JsonNode const& rate : list->elements()) rates.push_back(rate.positive_number());
  }
  return rates;
}

std::vector<EngineRecord> read_engines(JsonNode const& root) {
  auto const list = root.find("engines");
  if (!list) return {{Case().engine, Case().engine, root.find("build")}};
  std::vector<EngineRecord> engines;
  for (JsonNode const& node : list->elements()) {
    engines.push_back({node["name"].text(), node["adapter"].text(), node.find("build"),
                       node.optional_text("sha256"), node.optional_text("geant4"),
                       node.optional_text("geant4_build")});
  }
  return engines;
}

CaseSummary read_row(JsonNode const& row) {
  return {.key = read_case(row),
          .status = read_status(row["status"]),
          .message = row.optional_text("message"),
          .input_sha256 = row.optional_text("input_sha256"),
          .bare_input_sha256 = row.optional_text("bare_input_sha256"),
          .digest = row.optional_text("digest"),
          .digest_primaries = row.optional_count("digest_primaries"),
          .instructions = row.optional_number("instructions"),
          .cores = row.optional_count("cores"),
          .primaries = row.optional_count("primaries"),
          .instances = row.optional_count("instances").value_or(1),
          .settings = read_settings(row, "settings"),
          .rates = read_rates(row),
          .primaries_per_s = read_estimate(row, "primaries_per_s"),
          .events_per_s = row.optional_number("events_per_s"),
          .speedup = read_speedup(row, "speedup"),
          .speedup_g4 = read_speedup(row, "speedup_g4"),
          .speedup_double = read_speedup(row, "speedup_double"),
          .speedup_solids = read_speedup(row, "speedup_solids"),
          .host_peak_bytes = row.optional_count("host_peak_bytes"),
          .device_peak_bytes = row.optional_count("device_peak_bytes"),
          .actions = read_actions(row),
          .events_per_wh = row.optional_number("events_per_wh"),
          .energy = read_energy(row)};
}

RunHeader read_header(JsonNode const& root) {
  if (!parse_date(root["started"].text())) root["started"].fail("expected a date in ISO 8601");
  auto const nightly = root.find("nightly");
  return {.run = root["run"].text(),
          .started = root["started"].text(),
          .suite = root["suite"].text(),
          .effort = {static_cast<int>(root["repeats"].integer(1, INT32_MAX)),
                     root["seconds_per_repeat"].positive_number()},
          .system = read_system(root["system"]),
          .detected = read_hardware(root["detected"]),
          .build = root.find("build"),
          .engines = read_engines(root),
          .filters = root.texts("filters"),
          .imported = root.optional_text("imported"),
          .choices = {root.texts("navigators"), root.texts("precisions")},
          .is_nightly = nightly ? std::optional(nightly->flag()) : std::nullopt};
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

EngineRecord const* RunHeader::find_engine(std::string const& name) const {
  auto const found = std::ranges::find(engines, name, &EngineRecord::name);
  return found == engines.end() ? nullptr : &*found;
}

std::optional<std::string> RunHeader::sha256_of(std::string const& engine) const {
  auto const* const found = find_engine(engine);
  return found ? found->sha256 : std::nullopt;
}

static void to_json(Json& json, EngineRecord const& engine) {
  json = {{"name", engine.name},     {"adapter", engine.adapter},
          {"build", engine.build},   {"sha256", engine.sha256},
          {"geant4", engine.geant4}, {"geant4_build", engine.geant4_build}};
}

static void to_json(Json& json, CaseSummary const& row) {
  auto const& rate = row.primaries_per_s;
  json = row.key;
  json.update(
      {{"status", name_of(row.status)},
       {"message", row.message},
       {"input_sha256", row.input_sha256},
       {"digest", row.digest},
       {"digest_primaries", row.digest_primaries},
       {"instructions", row.instructions},
       {"cores", row.cores},
       {"primaries", row.primaries},
       {"file", case_file(row.key).string()},
       {"instances", row.instances},
       {"settings", row.settings},
       {"rates", row.rates},
       {"events_per_s", row.events_per_s},
       {"node_primaries_per_s", rate ? Json(row.instances * rate->mean) : Json()},
       {"node_events_per_s", row.events_per_s ? Json(row.instances * *row.events_per_s) : Json()},
       {"host_peak_bytes", row.host_peak_bytes},
       {"device_peak_bytes", row.device_peak_bytes},
       {"actions", row.actions},
       {"events_per_wh", row.events_per_wh},
       {"energy", row.energy}});
  if (row.bare_input_sha256) json["bare_input_sha256"] = row.bare_input_sha256;
  write_estimate(json, "primaries_per_s", row.primaries_per_s);
  write_speedup(json, "speedup", row.speedup);
  write_speedup(json, "speedup_g4", row.speedup_g4);
  write_speedup(json, "speedup_double", row.speedup_double);
  write_speedup(json, "speedup_solids", row.speedup_solids);
}

std::optional<double> standard_error(std::vector<double> const& values) {
  double const count = values.size();
  if (count < 2) return std::nullopt;
  double const mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (double const value : values) squares += std::pow(value - mean, 2);
  return std::sqrt(squares / (count - 1) / count);
}

CaseSummary summarise(CaseResult const& result) {
  CaseSummary row;
  row.key = result.key;
  row.status = result.status;
  row.message = result.message;
  row.input_sha256 = result.input_sha256;
  row.instances = result.instances;
  row.settings = result.settings;
  row.bare_input_sha256 = result.bare_input_sha256;
  row.instructions = result.instructions;
  if (result.digest_run) {
    row.digest = result.digest_run->digest;
    row.digest_primaries = result.digest_run->primaries;
  }
  if (result.status != Status::ok) return row;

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
  JsonNode const root = load_json(file, max_summary_bytes);
  Summary summary{read_header(root), {}, {}};
  for (JsonNode const& row : root["cases"].elements()) summary.cases.push_back(read_row(row));
  for (JsonNode const& key : root["pending"].elements()) summary.pending.push_back(read_case(key));
  return summary;
}

std::string summary_file_text(Summary const& summary) {
  RunHeader const& header = summary.header;
  auto const checks = check_digests(summary.cases);
  Json const agree =
      checks.empty() ? Json() : Json(std::ranges::all_of(checks, &DigestCheck::agree));
  return json_text({{"format", file_format},
                    {"run", header.run},
                    {"started", header.started},
                    {"suite", header.suite},
                    {"repeats", header.effort.repeats},
                    {"seconds_per_repeat", header.effort.seconds},
                    {"system", header.system},
                    {"detected", header.detected},
                    {"build", header.build},
                    {"engines", header.engines},
                    {"filters", header.filters},
                    {"navigators", header.choices.navigators},
                    {"precisions", header.choices.precisions},
                    {"imported", header.imported},
                    {"nightly", header.is_nightly},
                    {"digests_agree", agree},
                    {"cases", summary.cases},
                    {"pending", summary.pending}});
}

}  // namespace bench
