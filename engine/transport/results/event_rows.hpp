#pragma once

#include <array>
#include <cstdint>

#include "core/math.hpp"
#include "transport/scoring/tally.hpp"

/// What a run keeps of each event. A row's event counts from the first of its slice.
namespace shower {

inline constexpr int channel_bits = 40;
inline constexpr std::uint64_t max_slice_events = 1 << 20;

/// Some of what one event left in one sensitive touchable, or in one cell of the showers' grid.
struct ChannelHit {
  enum Kind : unsigned { deposit, visible, time, grid_cell };

  static constexpr bool adds_up = true;

  std::uint64_t key;
  std::uint64_t amount;  ///< Quanta, or a `time_amount`.

  HOST_DEVICE static std::uint64_t key_of(std::uint64_t event, std::uint64_t channel, Kind kind) {
    return (event << channel_bits | channel) << 2 | kind;
  }

  /// Among 2^`bits`, by Fibonacci hashing. The two halves are mixed first, since keys differ in
  /// both.
  HOST_DEVICE static std::uint32_t slot_of(std::uint64_t key, int bits) {
    return static_cast<std::uint32_t>((key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (64 - bits));
  }

  /// The earlier the time, the larger this is.
  HOST_DEVICE static std::uint64_t time_amount(double seconds) {
    return flipped(math::bit_cast<std::uint64_t>(seconds));
  }

  [[nodiscard]] std::uint64_t event() const { return key >> (channel_bits + 2); }
  [[nodiscard]] std::uint64_t channel() const { return (key >> 2) % (1ULL << channel_bits); }
  [[nodiscard]] HOST_DEVICE Kind kind() const { return static_cast<Kind>(key % 4); }

  /// In MeV or seconds.
  [[nodiscard]] double value() const {
    return kind() == time ? math::bit_cast<double>(flipped(amount))
                          : static_cast<double>(amount) / quanta_per_mev;
  }

  void delay(std::uint64_t events) { key += key_of(events, 0, deposit); }

  /// Takes in another row, if that has its key.
  bool absorb(ChannelHit const& other) {
    if (other.key != key) return false;
    amount = other.kind() == time ? math::max(amount, other.amount) : amount + other.amount;
    return true;
  }

  bool operator<(ChannelHit const& other) const { return key < other.key; }

 private:
  HOST_DEVICE static std::uint64_t flipped(std::uint64_t bits) {
    return bits >> 63 != 0 ? bits : bits ^ (~0ULL >> 1);
  }
};

/// A particle as it enters a volume, in the world's frame. The members' order is that of the rows.
struct CrossingRow {
  static constexpr bool adds_up = false;

  std::uint64_t own_event;
  double time;
  double energy;
  std::array<double, 3> position;
  std::array<double, 3> direction;
  std::int32_t code;  ///< The PDG's.
  std::uint32_t volume;

  [[nodiscard]] std::uint64_t event() const { return own_event; }
  void delay(std::uint64_t events) { own_event += events; }
  auto operator<=>(CrossingRow const&) const = default;
};

}  // namespace shower
