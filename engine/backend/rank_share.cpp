#include "backend/rank_share.hpp"

#include <algorithm>
#include <bit>

namespace shower {

Slice const& RankShare::part_of(Slice const& whole) {
  if (ranks_ == nullptr) return whole;
  auto const count = static_cast<std::uint64_t>(ranks_->count());
  auto const start_of = [&](std::uint64_t rank) {
    return whole.events / count * rank + std::min(whole.events % count, rank);
  };
  std::uint64_t const begin = start_of(ranks_->own());
  std::uint64_t const end = start_of(ranks_->own() + 1);
  part_ = {};
  part_.last = whole.last;
  if (whole.event_numbers.empty() && whole.events > 0) {
    std::uint64_t const per_event = whole.primaries / whole.events;
    part_.first = whole.first + begin * per_event;
    part_.primaries = (end - begin) * per_event;
    part_.highest_energy = whole.highest_energy;
    part_.energy = static_cast<double>(part_.primaries) * whole.highest_energy;
  } else {
    auto primary = std::ranges::lower_bound(whole.list, begin, {}, &Primary::event);
    part_.first = whole.first + (primary - whole.list.begin());
    for (; primary != whole.list.end() && primary->event < end; ++primary) {
      part_.events = primary->event - begin;
      part_.add(*primary);
    }
  }
  part_.first_event = whole.first_event + begin;
  part_.events = end - begin;
  event_offset_ = static_cast<std::uint32_t>(begin);
  return part_;
}

std::vector<ChannelHit> RankShare::finish_part(Totals& totals, bool keeps_hits) {
  done_.events += part_.events;
  if (!keeps_hits) return {};
  std::vector<ChannelHit> hits = totals.hits().take();
  if (ranks_ == nullptr) return hits;
  if (ranks_->own() > 0) {
    std::vector<std::uint64_t> words;
    for (auto const& [key, quanta] : hits) {
      words.insert(words.end(), {key + ChannelHit::key_of(event_offset_, 0), quanta});
    }
    ranks_->send(0, words);
    return {};
  }
  // The blocks follow each other, so the hits stay in order.
  for (int rank = 1; rank < ranks_->count(); ++rank) {
    std::vector<std::uint64_t> const words = ranks_->receive(rank);
    for (std::size_t i = 0; i < words.size(); i += 2) hits.push_back({words[i], words[i + 1]});
  }
  return hits;
}

void RankShare::wait_for_all() const {
  if (ranks_ != nullptr) ranks_->wait_for_all();
}

void RankShare::finish_transport(double seconds) {
  done_.transport_seconds = seconds;
  wait_for_all();
}

void RankShare::reduce(Totals& totals, RunReport& report, DoseTally* dose) const {
  if (ranks_ == nullptr) return;
  std::size_t const dose_parts = dose == nullptr ? 0 : dose->part_count();
  int const own = ranks_->own();
  report.ranks = {done_};
  // A binomial tree: a rank adds up those after it, in blocks that double, and passes the sum on.
  for (int step = 1; step < ranks_->count(); step *= 2) {
    if (own % (2 * step) != 0) {
      std::vector<std::uint64_t> figures = {report.device_primaries};
      for (auto const& [events, seconds] : report.ranks) {
        figures.insert(figures.end(), {events, std::bit_cast<std::uint64_t>(seconds)});
      }
      ranks_->send(own - step, figures);
      ranks_->send(own - step, totals.packed());
      for (std::size_t i = 0; i < dose_parts; ++i) ranks_->send(own - step, dose->packed(i));
      return;
    }
    if (own + step >= ranks_->count()) continue;
    std::vector<std::uint64_t> const figures = ranks_->receive(own + step);
    report.device_primaries += figures.front();
    for (std::size_t i = 1; i < figures.size(); i += 2) {
      report.ranks.push_back({figures[i], std::bit_cast<double>(figures[i + 1])});
    }
    totals.add_packed(ranks_->receive(own + step));
    for (std::size_t i = 0; i < dose_parts; ++i) dose->add_packed(i, ranks_->receive(own + step));
  }
}

}  // namespace shower
