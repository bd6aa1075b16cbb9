#pragma once

#include <string>

#include "backend/ranks.hpp"

/// What `shower-sim` asks of MPI. It is in a module that only `--mpi` loads, so that the program
/// starts where there is no MPI library.
namespace shower {

class MpiRanks : public Ranks {
 public:
  /// Gives every rank the text of rank 0.
  virtual void broadcast(std::string& text) = 0;

  /// This rank's place among those on its node.
  [[nodiscard]] virtual int own_on_node() const = 0;

  // Every rank must call these.
  virtual int sum_on_node(int value) = 0;
  /// The CPUs that any rank on this node may use, over the number of those ranks.
  virtual int share_of_cores() = 0;
  virtual void finish() = 0;

  /// Ends every rank.
  virtual void abort(int exit_code) = 0;
};

}  // namespace shower

/// Starts MPI.
extern "C" __attribute__((visibility("default"))) shower::MpiRanks* shower_start_mpi();
