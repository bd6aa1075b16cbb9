#include "results/scaling.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace bench {
namespace {

Estimate estimate_of(std::vector<double> const& values) {
  return {sum_of(values) / values.size(), standard_error(values)};
}

Json describe_point(ScalingPoint const& point, ScalingSeries const& series) {
  bool const is_apart = series.over == Workers::processes;
  ScalingPoint const& base = series.points.front();
  Json json = {{"workers", point.workers},
               {"primaries", point.primaries},
               {"digest", point.digest},
               {"primaries_per_s", point.rate().mean},
               {"primaries_per_s_sem", point.rate().sem},
               {"efficiency", is_apart ? Json() : Json(point.efficiency(base))},
               {"overall_efficiency", is_apart ? Json() : Json(point.overall_efficiency(base))},
               {"setup_seconds", point.mean(&ScalingSample::setup_seconds)},
               {"transport_seconds", point.transport_seconds()},
               {"reduction_seconds", point.mean(&ScalingSample::reduction_seconds)}};
  for (ScalingSample const& sample : point.repeats) {
    json["repeats"].push_back({{"primaries_per_s", sample.primaries_per_s},
                               {"setup_seconds", sample.setup_seconds},
                               {"transport_seconds", sample.transport_seconds},
                               {"reduction_seconds", sample.reduction_seconds},
                               {"wall_seconds", sample.wall_seconds}});
  }
  return json;
}

}  // namespace

Estimate ScalingPoint::rate() const {
  return estimate_of(list_of(repeats, &ScalingSample::primaries_per_s));
}

std::optional<double> ScalingPoint::mean(std::optional<double> ScalingSample::*seconds) const {
  double sum = 0;
  for (ScalingSample const& sample : repeats) {
    if (!(sample.*seconds)) return std::nullopt;
    sum += *(sample.*seconds);
  }
  return sum / repeats.size();
}

double ScalingPoint::transport_seconds() const {
  return sum_of(repeats, &ScalingSample::transport_seconds) / repeats.size();
}

double ScalingPoint::efficiency(ScalingPoint const& base) const {
  return rate().mean / workers / (base.rate().mean / base.workers);
}

double ScalingPoint::overall_efficiency(ScalingPoint const& base) const {
  auto const transport_share = [](ScalingPoint const& point) {
    double const transport = point.transport_seconds();
    return transport / (transport + point.mean(&ScalingSample::setup_seconds).value_or(0) +
                        point.mean(&ScalingSample::reduction_seconds).value_or(0));
  };
  return efficiency(base) * transport_share(*this) / transport_share(base);
}

std::optional<Estimate> Scaling::threads_over_processes() const {
  auto const apart = std::ranges::find(series, Workers::processes, &ScalingSeries::over);
  if (apart == series.end()) return std::nullopt;
  // They follow the series that they are compared with.
  auto const& threads = std::prev(apart)->points.back().repeats;
  auto const& processes = apart->points.back().repeats;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < std::min(threads.size(), processes.size()); ++i) {
    ratios.push_back(threads[i].primaries_per_s / processes[i].primaries_per_s);
  }
  return ratios.empty() ? std::nullopt : std::optional(estimate_of(ratios));
}

std::string scaling_file_text(Scaling const& scaling) {
  Json all = Json::array();
  for (ScalingSeries const& series : scaling.series) {
    Json points = Json::array();
    for (ScalingPoint const& point : series.points) {
      if (!point.repeats.empty()) points.push_back(describe_point(point, series));
    }
    all.push_back({{"over", series.over_name()},
                   {"kind", series.kind()},
                   {"threads_each", series.threads_each},
                   {"status", name_of(series.status)},
                   {"message", series.message},
                   {"points", points}});
  }
  auto const ratio = scaling.threads_over_processes();
  Json json = scaling.key;
  json.update({{"system", scaling.system},
               {"hardware", scaling.hardware},
               {"started", scaling.started},
               {"input_sha256", scaling.input_sha256},
               {"build", scaling.build},
               {"series", all},
               {"threads_over_processes", ratio ? Json(ratio->mean) : Json()},
               {"threads_over_processes_sem", ratio ? ratio->sem : std::nullopt},
               {"finished", scaling.finished}});
  return document_text(json);
}

}  // namespace bench
