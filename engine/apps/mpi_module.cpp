#include "apps/mpi_module.hpp"

#include <mpi.h>
#include <sched.h>

#include <climits>
#include <stdexcept>

namespace shower {
namespace {

/// No call's result is checked: by default, an error in MPI ends every rank.
class Communicator final : public MpiRanks {
 public:
  Communicator() {
    // Transport has threads, and none of them calls MPI.
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own_, MPI_INFO_NULL, &node_);
    MPI_Comm_rank(node_, &own_on_node_);
  }

  int own() const override { return own_; }
  int count() const override { return count_; }
  int own_on_node() const override { return own_on_node_; }

  void wait_for_all() override { MPI_Barrier(MPI_COMM_WORLD); }

  void send(int to, std::span<std::uint64_t const> words) override {
    if (words.size() > INT_MAX) throw std::length_error("a message is too long for MPI");
    MPI_Send(words.data(), static_cast<int>(words.size()), MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
  }

  std::vector<std::uint64_t> receive(int from) override {
    MPI_Status status;
    MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
    int size = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &size);
    std::vector<std::uint64_t> words(size);
    MPI_Recv(words.data(), size, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return words;
  }

  void broadcast(std::string& text) override {
    auto size = static_cast<int>(text.size());
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text.resize(size);
    MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
  }

  int sum_on_node(int value) override {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, node_);
    return value;
  }

  int share_of_cores() override {
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof cpus, &cpus);
    MPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_BYTE, MPI_BOR, node_);
    return CPU_COUNT(&cpus) / sum_on_node(1);
  }

  void finish() override { MPI_Finalize(); }
  void abort(int exit_code) override { MPI_Abort(MPI_COMM_WORLD, exit_code); }

 private:
  int own_ = 0;
  int count_ = 1;
  int own_on_node_ = 0;
  MPI_Comm node_{};
};

}  // namespace
}  // namespace shower

shower::MpiRanks* shower_start_mpi() {
  static shower::Communicator communicator;
  return &communicator;
}
