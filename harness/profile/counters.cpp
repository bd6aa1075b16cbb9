#include "profile/counters.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr char duration[] = "gpu__time_duration.sum";
constexpr char registers[] = "launch__registers_per_thread";
constexpr char most_warps[] = "sm__maximum_warps_per_active_cycle_pct";
constexpr char active_warps[] = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr char issue_active[] = "smsp__issue_active.avg.pct_of_peak_sustained_active";
constexpr char instructions[] = "smsp__inst_executed.sum";
constexpr char local_loads[] = "smsp__inst_executed_op_local_ld.sum";
constexpr char local_stores[] = "smsp__inst_executed_op_local_st.sum";
constexpr char fp64_active[] = "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active";
constexpr char memory_bytes[] = "dram__bytes.sum";
constexpr char memory_bytes_per_cycle[] = "dram__bytes.sum.peak_sustained";
constexpr char memory_clock[] = "dram__cycles_elapsed.avg.per_second";
constexpr char core_clock[] = "sm__cycles_elapsed.avg.per_second";

// These come with the section WarpStateStats, which knows each card's reasons.
constexpr char lanes[] = "smsp__thread_inst_executed_per_inst_executed.ratio";
constexpr std::string_view stall_prefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view stall_suffix = "_per_issue_active.ratio";

/// The type is `d` or `f`.
std::string operations(char type, std::string_view operation) {
  return fmt::format("smsp__sass_thread_inst_executed_op_{}{}_pred_on.sum", type, operation);
}

std::string peak_fma_per_cycle(char type) {
  return fmt::format("sm__sass_thread_inst_executed_op_{}fma_pred_on.sum.peak_sustained", type);
}

/// NaN for `n/a` and the like. Some versions group the digits.
double metric_value(std::string text) {
  std::erase(text, ',');
  char* end = nullptr;
  double const value = std::strtod(text.c_str(), &end);
  return text.empty() || *end != '\0' || value < 0 ? NAN : value;
}

std::optional<double> if_measured(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// The rows of one kernel. What any of them lacks is NaN.
struct Launches {
  std::vector<std::map<std::string, double>> rows;

  static double value(std::map<std::string, double> const& row, std::string const& metric) {
    return row.contains(metric) ? row.at(metric) : NAN;
  }

  double sum(std::string const& metric) const {
    return sum_of(rows, [&](auto const& row) { return value(row, metric); });
  }

  /// Over their time.
  double mean(std::string const& metric) const {
    auto const weighted = [&](auto const& row) {
      return value(row, metric) * value(row, duration);
    };
    return sum_of(rows, weighted) / sum(duration);
  }

  double seconds() const { return sum(duration) / 1e9; }
  double peak_bytes_per_s() const { return mean(memory_bytes_per_cycle) * mean(memory_clock); }

  Roofline roofline(char type) const {
    double const flops = sum(operations(type, "add")) + sum(operations(type, "mul")) +
                         2 * sum(operations(type, "fma"));
    return {type == 'd' ? "double" : "single", flops / seconds(), flops / sum(memory_bytes),
            2 * mean(peak_fma_per_cycle(type)) * mean(core_clock), peak_bytes_per_s()};
  }

  std::optional<Roofline> roofline() const {
    auto const use = [](Roofline const& each) { return each.flops_per_s / each.peak_flops_per_s; };
    Roofline const busier = roofline(use(roofline('f')) > use(roofline('d')) ? 'f' : 'd');
    double const all = busier.flops_per_byte * busier.peak_flops_per_s * busier.peak_bytes_per_s;
    return std::isnormal(all) ? std::optional(busier) : std::nullopt;
  }

  std::map<std::string, double> stalls() const {
    std::map<std::string, double> shares;
    double total = 0;
    for (auto const& [metric, first] : rows.front()) {
      double const warps = mean(metric);
      if (!metric.starts_with(stall_prefix) || !metric.ends_with(stall_suffix) || !(warps > 0))
        continue;
      std::string const rest = metric.substr(stall_prefix.size());
      total += shares[rest.substr(0, rest.rfind(stall_suffix))] = warps;
    }
    for (auto& [reason, share] : shares) share /= total;
    return shares;
  }

  Counters counters() const {
    return {.launches = static_cast<int>(rows.size()),
            .seconds = seconds() / rows.size(),
            .registers = if_measured(value(rows.front(), registers)),
            .active_lanes = if_measured(mean(lanes)),
            .theoretical_occupancy = if_measured(mean(most_warps) / 100),
            .achieved_occupancy = if_measured(mean(active_warps) / 100),
            .local_instructions =
                if_measured((sum(local_loads) + sum(local_stores)) / sum(instructions)),
            .issue_use = if_measured(mean(issue_active) / 100),
            .fp64_use = if_measured(mean(fp64_active) / 100),
            .memory_use = if_measured(sum(memory_bytes) / seconds() / peak_bytes_per_s()),
            .stalls = stalls(),
            .roofline = roofline()};
  }
};

/// Every field is in quotes, and none holds one.
Words quoted_fields(std::string const& line) {
  Words fields;
  std::istringstream text(line);
  for (std::string field; text >> std::quoted(field); text.ignore()) fields.push_back(field);
  return fields;
}

}  // namespace

Words counter_options() {
  Words metrics = {
      duration,    registers,    most_warps,  active_warps, issue_active,           instructions,
      local_loads, local_stores, fp64_active, memory_bytes, memory_bytes_per_cycle, memory_clock,
      core_clock};
  for (char const type : {'d', 'f'}) {
    metrics.push_back(peak_fma_per_cycle(type));
    for (char const* operation : {"add", "mul", "fma"})
      metrics.push_back(operations(type, operation));
  }
  // clang-format off
  return {"--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base",
          "--print-kernel-base", "mangled", "--apply-rules", "no", "--section", "WarpStateStats",
          "--metrics", joined(metrics, ",")};
  // clang-format on
}

std::map<std::string, Counters> read_counters(std::string const& output) {
  std::map<std::string, Launches> kernels;
  Words header;
  int number = 0;
  for (std::string const& line : split(output, '\n')) {
    ++number;
    if (header.empty() && line.starts_with(R"("ID",)")) header = quoted_fields(line);
    // The profiler's messages and the engine's result are in between.
    if (header.empty() || !line.starts_with('"')) continue;
    auto const fail = [&](std::string const& cause) {
      throw InputError("line {} of Nsight Compute's output: {}", number, cause);
    };
    Words const fields = quoted_fields(line);
    if (fields.size() != header.size())
      fail(fmt::format("expected {} fields, found {}", header.size(), fields.size()));
    auto const field = [&](std::string const& name) {
      auto const column = std::ranges::find(header, name);
      if (column == header.end()) fail("there is no column " + name);
      return fields[column - header.begin()];
    };
    std::string const time = field(duration);
    if (fields[0].empty() && time != "ns" && time != "nsecond")
      fail("expected times in ns, found " + time);
    if (fields[0].empty() || fields == header) continue;
    if (!std::isnormal(metric_value(time))) fail("expected a duration, found '" + time + "'");
    auto& row = kernels[field("Kernel Name")].rows.emplace_back();
    for (std::size_t i = 0; i < fields.size(); ++i) row[header[i]] = metric_value(fields[i]);
  }
  std::map<std::string, Counters> counters;
  for (auto const& [name, launches] : kernels) counters[name] = launches.counters();
  return counters;
}

}  // namespace bench
