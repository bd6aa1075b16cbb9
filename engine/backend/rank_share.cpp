#include "backend/rank_share.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace shower {

std::uint64_t RankShare::start_of(Slice const& whole, std::uint64_t rank) const {
  return whole.events / count() * rank + std::min(whole.events % count(), rank);
}

Slice const& RankShare::part_of(Slice const& whole) {
  if (ranks_ == nullptr) return whole;
  event_offset_ = static_cast<std::uint32_t>(start_of(whole, ranks_->own()));
  return part_ = whole.part(start_of(whole, ranks_->own()), start_of(whole, ranks_->own() + 1));
}

std::vector<std::uint64_t> RankShare::exchange(std::uint64_t value) const {
  std::vector<std::uint64_t> values = {value};
  if (!is_first()) {
    ranks_->send(0, values);
    return ranks_->receive(0);
  }
  auto const ranks = static_cast<int>(count());
  for (int rank = 1; rank < ranks; ++rank) values.push_back(ranks_->receive(rank).front());
  for (int rank = 1; rank < ranks; ++rank) ranks_->send(rank, values);
  return values;
}

std::uint64_t RankShare::sum(std::uint64_t value) const {
  std::vector<std::uint64_t> const values = exchange(value);
  return std::reduce(values.begin(), values.end());
}

std::vector<Stretch> RankShare::finish_part(Slice const& whole, std::uint64_t primaries,
                                            double seconds, bool& stopping) {
  done_.transport_seconds = seconds;
  std::vector<Stretch> stretches;
  for (std::uint64_t const word : exchange(2 * primaries + (stopping ? 1 : 0))) {
    std::uint64_t const rank = stretches.size();
    stretches.push_back({start_of(whole, rank), start_of(whole, rank + 1), word / 2});
    stopping = stopping || word % 2 == 1;
  }
  Stretch const& own = stretches[is_first() ? 0 : ranks_->own()];
  done_.events += own.finished_end(whole) - own.begin;
  return stretches;
}

void RankShare::gather_open_batch(DoseTally& dose, std::span<std::uint64_t const> more) const {
  for (std::size_t part = 0; part < dose.part_count(); ++part) {
    std::vector<std::uint64_t> const own = dose.take_open(part, more);
    is_first() ? dose.add_open(own) : ranks_->send(0, own);
    for (int rank = 1; is_first() && rank < ranks_->count(); ++rank) {
      dose.add_open(ranks_->receive(rank));
    }
  }
}

template<class Row>
void RankShare::gather(SortedRuns<Row>& runs) const {
  constexpr std::size_t row_words = sizeof(Row) / sizeof(std::uint64_t);
  if (!is_first()) {
    std::vector<Row> rows = runs.take();
    for (Row& row : rows) row.delay(event_offset_);
    std::vector<std::uint64_t> words(rows.size() * row_words);
    if (!rows.empty()) std::memcpy(words.data(), rows.data(), rows.size() * sizeof(Row));
    return ranks_->send(0, words);
  }
  for (int rank = 1; rank < static_cast<int>(count()); ++rank) {
    std::vector<std::uint64_t> const words = ranks_->receive(rank);
    if (words.empty()) continue;
    auto const rows = std::make_shared<std::vector<Row>>(words.size() / row_words);
    std::memcpy(rows->data(), words.data(), rows->size() * sizeof(Row));
    runs.add(*rows, rows);
  }
}

void RankShare::gather(EventRows& rows) const {
  gather(rows.hits);
  gather(rows.crossings);
}

void RankShare::wait_for_all() const {
  if (ranks_ != nullptr) ranks_->wait_for_all();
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
