#include <fmt/compile.h>

#include <array>
#include <cstring>
#include <future>
#include <unordered_map>

#include "core/parallel.hpp"
#include "io/outputs/writers.hpp"

namespace shower {
namespace {

/// Quoted, and with an apostrophe before what a spreadsheet would evaluate.
std::string csv_text(std::string const& text) {
  std::size_t const first = text.find_first_not_of(" \t\r\n");
  bool const formula = first != text.npos && std::strchr("=+-@", text[first]) != nullptr;
  std::string field = formula ? "\"'" : "\"";
  for (char const c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// Turns events into rows, on one thread.
class RowFormatter {
 public:
  RowFormatter(DepositRequest const& request, model::Detector const& detector)
      : request_(request), detector_(detector) {}

  /// Appends the rows of some of a block's events. One with no deposit gets a row too.
  void format(EventBlock const& block, std::size_t begin, std::size_t end, std::string& text) {
    auto const rows_from = [&](std::size_t event) {
      return std::ranges::lower_bound(block.hits, block.first + event - block.origin, {},
                                      &ChannelHit::event);
    };
    for (std::size_t event = begin; event < end; ++event) {
      std::string const start =
          fmt::format(FMT_COMPILE("{},{},"), block.first + event, block.events[event].number);
      std::string const weight = fmt::format(FMT_COMPILE(",{}"), block.events[event].weight);
      std::size_t const before = text.size();
      for_each_hit(block, {rows_from(event), rows_from(event + 1)}, [&](TouchableHit const& hit) {
        text += start;
        text += place_of(*block.readout, hit.touchable);
        append(hit.deposit, text);
        text += weight;
        if (request_.time) append(hit.time, text += ',');
        if (request_.birks) append(hit.visible, text += ',');
        text += '\n';
      });
      if (text.size() > before) continue;
      fmt::format_to(std::back_inserter(text), "{},,,,,,,0{}{}{}\n", start, weight,
                     request_.time ? "," : "", request_.birks ? ",0" : "");
    }
  }

 private:
  static void append(double value, std::string& text) {
    std::array<char, 32> digits{};
    text.append(digits.data(),
                fmt::format_to(digits.data(), FMT_COMPILE("{}"), value) - digits.data());
  }

  std::string const& place_of(Readout const& readout, std::uint64_t touchable) {
    constexpr std::size_t most_places = 1 << 19;
    if (places_.size() == most_places) places_.clear();
    std::string& text = places_[touchable];
    if (!text.empty()) return text;
    Channel const channel = readout.describe(touchable);
    auto const [x, y, z] = channel.landmark;
    return text = fmt::format("{},{},{},{},{},{},{},",
                              csv_text(detector_.volumes[channel.volume].name),
                              channel.copies.empty() ? 0 : channel.copies.back(), path_of(channel),
                              touchable, to_nanometres(x), to_nanometres(y), to_nanometres(z));
  }

  DepositRequest const& request_;
  model::Detector const& detector_;
  std::unordered_map<std::uint64_t, std::string> places_;  ///< The fields that a touchable settles.
};

/// A large block is formatted on several threads, while the one before is written.
class HitsCsv final : public EventWriter {
 public:
  HitsCsv(OutputFile& file, DepositRequest const& request, model::Detector const& detector)
      : file_(file), formatters_(most_threads, {request, detector}) {
    texts_[0] =
        fmt::format("event,event_number,volume,copy,copies,touchable,x,y,z,deposit,weight{}{}\n",
                    request.time ? ",time" : "", request.birks ? ",visible" : "");
  }

  void write(EventBlock const& block) override {
    std::size_t const events = block.events.size();
    if (block.hits.size() + events < most_for_one_thread) {
      formatters_[0].format(block, 0, events, texts_[0]);
      if (texts_[0].size() < least_bytes) return;
    } else {
      for_each_index(most_threads, most_threads, [&](std::size_t part) {
        // Side by side, the texts' lengths would share a line of the cache.
        std::string text = std::move(texts_[part]);
        formatters_[part].format(block, events * part / most_threads,
                                 events * (part + 1) / most_threads, text);
        texts_[part] = std::move(text);
      });
    }
    send();
  }

  void close() override {
    send();
    writing_.get();
    file_.close();
  }

 private:
  static constexpr int most_threads = 6;
  static constexpr std::size_t most_for_one_thread = 1 << 15;
  static constexpr std::size_t least_bytes = 1 << 18;

  void send() {
    if (writing_.valid()) writing_.get();
    texts_.swap(sent_);
    writing_ = std::async(std::launch::async, [this] {
      for (std::string& text : sent_) {
        file_.write(text);
        text.clear();
      }
    });
  }

  OutputFile& file_;
  std::vector<RowFormatter> formatters_;
  std::array<std::string, most_threads> texts_;
  std::array<std::string, most_threads> sent_;
  std::future<void> writing_;  ///< Last, so that it ends first.
};

}  // namespace

std::unique_ptr<EventWriter> make_hits_csv(OutputFile& file, Problem const& problem,
                                           model::Detector const& detector) {
  return std::make_unique<HitsCsv>(file, problem.deposits.value(), detector);
}

}  // namespace shower
