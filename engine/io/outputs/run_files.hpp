#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "io/files/output_file.hpp"
#include "io/input/input.hpp"
#include "io/result/result.hpp"
#include "transport/results/event_writer.hpp"

namespace shower {

/// The files that one run writes. They replace older ones together or not at all.
class RunFiles final : private EventWriter {
 public:
  /// Throws `InputError` if one cannot be made, or would replace another or a file that is read.
  RunFiles(Input const& input, model::Detector const& detector);

  /// For the files of what each event gives. Null if the input asks for none.
  [[nodiscard]] EventWriter* writer() { return writers_.empty() ? nullptr : this; }

  /// Puts the files in their places, and takes them back if `announce` then throws. Those of a
  /// partial run replace no whole run's: where there is one, they get names of their own.
  void finish(RunReport const& report, std::function<void(WrittenFiles const&)> const& announce);

  [[nodiscard]] CrossingCounts const& crossings() const { return crossings_; }

  /// Any thread may call it, for a process that is about to end.
  void discard() const;

 private:
  void write(EventBlock const& block) override;
  void close() override;
  void check(WrittenFiles const& names) const;
  [[nodiscard]] WrittenFiles names_for(RunReport const& report) const;

  Input const& input_;
  model::Detector const& detector_;
  WrittenFiles requested_;
  CrossingCounts crossings_;
  std::deque<OutputFile> files_;  ///< The writers' are first.
  std::vector<std::pair<std::string, std::unique_ptr<EventWriter>>> writers_;  ///< By key.
};

}  // namespace shower
