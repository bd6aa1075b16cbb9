#include <bitset>
#include <map>

#include "core/parallel.hpp"
#include "io/outputs/event_table.hpp"
#include "io/outputs/writers.hpp"

namespace shower {
namespace {

/// A bit for each touchable, in pages that exist once one of theirs is set.
class TouchableSet {
 public:
  void add(std::uint64_t touchable) {
    if (page_ == pages_.end() || page_->first != touchable / page_size) {
      page_ = pages_.try_emplace(touchable / page_size).first;
    }
    page_->second[touchable % page_size] = true;
  }

  template<class Visit>
  void for_each(Visit const& visit) const {
    for (auto const& [page, bits] : pages_) {
      for (std::size_t bit = 0; bit < page_size; ++bit) {
        if (bits[bit]) visit(page * page_size + bit);
      }
    }
  }

 private:
  static constexpr std::size_t page_size = 1 << 13;

  std::map<std::uint64_t, std::bitset<page_size>> pages_;
  decltype(pages_)::iterator page_ = pages_.end();
};

class HitsHdf5 final : public EventWriter {
 public:
  HitsHdf5(OutputFile& file, Problem const& problem, model::Detector const& detector)
      : detector_(detector), file_(file) {
    event_.limit_to(last_event(problem));
    if (problem.deposits->time) time_.emplace(file_, "hits/time");
    if (problem.deposits->birks) visible_.emplace(file_, "hits/visible");
  }

  void write(EventBlock const& block) override {
    if (readout_ == nullptr) touchable_.limit_to(block.readout->count());
    readout_ = block.readout;
    events_.add(block);
    for_each_hit(block, block.hits, [&](TouchableHit const& hit) {
      event_.add(static_cast<std::int64_t>(hit.event));
      touchable_.add(static_cast<std::int64_t>(hit.touchable));
      deposit_.add(hit.deposit);
      if (time_) time_->add(hit.time);
      if (visible_) visible_->add(hit.visible);
      were_hit_.add(hit.touchable);
    });
  }

  void close() override {
    std::vector<std::uint64_t> batch;
    were_hit_.for_each([&](std::uint64_t touchable) {
      batch.push_back(touchable);
      if (batch.size() == 1 << 15) add_touchables(std::exchange(batch, {}));
    });
    add_touchables(batch);
    file_.close();
  }

 private:
  /// The run waits for this, so several threads describe them.
  void add_touchables(std::vector<std::uint64_t> const& touchables) {
    struct Row {
      std::size_t volume;
      std::string copies;
      Vec3d landmark;
    };
    constexpr int threads = 4;
    std::vector<Row> rows(touchables.size());
    for_each_in_stretches(rows.size(), 500, threads, [&](std::size_t i) {
      Channel const channel = readout_->describe(touchables[i]);
      rows[i] = {channel.volume, path_of(channel), channel.landmark};
    });
    for (std::size_t i = 0; auto& [volume, copies, landmark] : rows) {
      number_.add(static_cast<std::int64_t>(touchables[i++]));
      volume_.add(detector_.volumes[volume].name);
      copies_.add(std::move(copies));
      x_.add(to_nanometres(landmark.x));
      y_.add(to_nanometres(landmark.y));
      z_.add(to_nanometres(landmark.z));
    }
  }

  model::Detector const& detector_;
  Readout const* readout_ = nullptr;
  TouchableSet were_hit_;
  hdf5::Writer file_;
  EventTable events_{file_};
  Wholes event_{file_, "hits/event"};
  Wholes touchable_{file_, "hits/touchable"};
  Reals deposit_{file_, "hits/deposit"};
  std::optional<Reals> time_;
  std::optional<Reals> visible_;
  Wholes number_{file_, "touchables/touchable"};
  Texts volume_{file_, "touchables/volume"};
  Texts copies_{file_, "touchables/copies"};
  Reals x_{file_, "touchables/x"};
  Reals y_{file_, "touchables/y"};
  Reals z_{file_, "touchables/z"};
};

}  // namespace

std::unique_ptr<EventWriter> make_hits_hdf5(OutputFile& file, Problem const& problem,
                                            model::Detector const& detector) {
  return std::make_unique<HitsHdf5>(file, problem, detector);
}

}  // namespace shower
