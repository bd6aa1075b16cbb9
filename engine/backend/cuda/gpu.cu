#include <deque>
#include <functional>
#include <string>

#include "backend/cuda/card_line.cuh"
#include "backend/cuda/stream_executor.cuh"
#include "backend/gpu.hpp"

namespace shower::cuda {
namespace {

using std::to_string;

/// A part of the mangled name of `act<index, ...>`.
std::string kernel_symbol(int index) {
  return index < action_count ? "3actILi" + to_string(index) + "E"
                              : std::string(kernel_name(index));
}

std::string version_of(cudaError_t (*query)(int*)) {
  int version = 0;
  check(query(&version));
  return version_text(version);
}

void select_card(int device) {
  int count = 0;
  if (cudaError_t const status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw NoUsableGpu(std::string("run.mode: no GPU was found (") + cudaGetErrorString(status) +
                      "); use a CPU mode");
  }
  if (device >= count) {
    throw NoUsableGpu("run.device: there is no GPU " + to_string(device) + "; this machine has " +
                      to_string(count) + ", numbered from 0");
  }
  check(cudaSetDevice(device));
}

template<int Set, class Real>
KernelSet<Real> kernels_for(BasicWorld<Real> const& world) {
  if constexpr (Set + 1 < set_count<Real>) {
    if (!kernel_features[Set].covers(world.features)) return kernels_for<Set + 1>(world);
  }
  return kernel_set<Real, Set>(world.physics.list);
}

class Card final : public Gpu {
 public:
  explicit Card(int device) : device_(device) {
    select_card(device);
    check(cudaGetDeviceProperties(&properties_, device));
    line_stream_ = make_stream();
    report_.name = properties_.name;
    report_.architecture = architecture_of(properties_);
    report_.multiprocessors = properties_.multiProcessorCount;
    report_.memory_bytes = properties_.totalGlobalMem;
    report_.driver_version = version_of(cudaDriverGetVersion);
    report_.runtime_version = version_of(cudaRuntimeGetVersion);
  }

  void upload(Setup const& setup, bool frugal) override {
    check(cudaSetDevice(device_));
    auto const place = [this]<class T>(std::vector<T> const& array) {
      std::size_t const bytes = array.size() * sizeof(T);
      void* const copy = arrays_.emplace_back(device_array<std::byte>(bytes)).get();
      world_bytes_ += bytes;
      if (bytes > 0) check(cudaMemcpy(copy, array.data(), bytes, cudaMemcpyHostToDevice));
      return static_cast<T const*>(copy);
    };
    setup.visit_world([&](auto const& world) { adopt(world, frugal); }, place);
    // A copy from pageable memory may return early, and the streams do not wait for it.
    check(cudaDeviceSynchronize());
  }

  void fit_stack() override {
    check(reserve_stack(needed_stack()));
    least_stack_ = 0;
  }

  [[nodiscard]] MemoryNeeds needs() const override {
    MemoryNeeds needs = stream_needs_;
    std::uint64_t const stack = std::max(needed_stack(), least_stack_);
    needs.fixed = world_bytes_ +
                  stack * properties_.multiProcessorCount * properties_.maxThreadsPerMultiProcessor;
    return needs;
  }

  [[nodiscard]] std::uint64_t free_bytes() const override { return memory().first; }

  Executor& add_executor(std::uint32_t capacity, bool timed) override {
    return *executors_.emplace_back(
        make_executor_(capacity, timed ? &seconds_.emplace_back() : nullptr));
  }

  [[nodiscard]] RowMemory device_rows(std::uint32_t count) const override {
    check(cudaSetDevice(device_));
    return device_array<TrackRow>(count);
  }

  [[nodiscard]] RowMemory pinned_rows(std::uint32_t count) const override {
    check(cudaSetDevice(device_));
    return pinned_array<TrackRow>(count);
  }

  [[nodiscard]] std::unique_ptr<RowLine> open_line() const override {
    return std::make_unique<CardLine>(device_, line_stream_.get());
  }

  std::span<std::uint64_t const> take_dose() override {
    if (dose_count_ == 0) return {};
    check(cudaSetDevice(device_));
    check(cudaMemcpy(host_dose_.get(), dose_.get(), dose_count_ * sizeof(std::uint64_t),
                     cudaMemcpyDefault));
    clear_dose();
    return {host_dose_.get(), dose_count_};
  }

  [[nodiscard]] std::map<std::string, double> action_seconds() const override {
    std::map<std::string, double> means;
    for (ActionSeconds const& stream : seconds_) {
      for (int index = 0; index < kernel_count; ++index) {
        std::string const name(kernel_name(index));
        double const seconds = stream[index];
        if (seconds > 0) means[name] += seconds / static_cast<double>(seconds_.size());
      }
    }
    return means;
  }

  /// Nothing is freed during a run, so the memory in use at its end is the peak.
  [[nodiscard]] DeviceReport report() const override {
    DeviceReport report = report_;
    auto const [free, total] = memory();
    report.peak_memory_bytes = total - free;
    return report;
  }

 private:
  template<class Real>
  void adopt(BasicWorld<Real> world, bool frugal) {
    if (world.dose.cells != nullptr) {
      dose_count_ = world.dose.grid.count();
      dose_ = device_array<std::uint64_t>(dose_count_);
      host_dose_ = pinned_array<std::uint64_t>(dose_count_);
      world_bytes_ += dose_count_ * sizeof(std::uint64_t);
      clear_dose();
      world.dose.cells = dose_.get();
    }
    KernelSet<Real> const kernels = kernels_for<first_set<Real>>(world);
    stream_needs_ = StreamExecutor<Real>::needs(world, kernels);
    Grids grids{};
    prepare(start_kernel, kernels.start, block_size);
    for (int i = 0; i < action_count; ++i) {
      if (!world.physics.has(static_cast<Action>(i))) continue;
      grids[i] = prepare(i, kernels.actions[i], kernels.shapes[i].threads);
    }
    if (kernels.follow != nullptr && !frugal) {
      grids[follow_kernel] = prepare(follow_kernel, kernels.follow, block_size);
    }
    make_executor_ = [=, device = device_](std::uint32_t capacity, ActionSeconds* seconds) {
      return std::make_unique<StreamExecutor<Real>>(device, world, kernels, grids, capacity,
                                                    seconds);
    };
  }

  [[nodiscard]] int needed_stack() const {
    int most = 0;
    for (KernelReport const& kernel : report_.kernels) most = std::max(most, kernel.local_bytes);
    return most;
  }

  void clear_dose() {
    check(cudaMemsetAsync(dose_.get(), 0, dose_count_ * sizeof(std::uint64_t), nullptr));
    check(cudaDeviceSynchronize());  // The streams do not wait for it.
  }

  static std::pair<std::size_t, std::size_t> memory() {
    std::pair<std::size_t, std::size_t> free_and_total;
    check(cudaMemGetInfo(&free_and_total.first, &free_and_total.second));
    return free_and_total;
  }

  /// Loads a kernel and records its needs. Returns how many blocks of it the card holds at once.
  template<class Kernel>
  std::uint32_t prepare(int index, Kernel* kernel, int threads) {
    cudaFuncAttributes attributes{};
    cudaError_t const status =
        cudaFuncGetAttributes(&attributes, reinterpret_cast<void const*>(kernel));
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
      throw NoUsableGpu("run.device: this build has no code for the " + report_.name +
                        "; build with " + option_to_build_for(properties_));
    }
    check(status);
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0));
    report_.kernels.push_back(
        {std::string(kernel_name(index)), attributes.numRegs,
         static_cast<int>(attributes.localSizeBytes),
         static_cast<double>(blocks) * threads / properties_.maxThreadsPerMultiProcessor,
         kernel_symbol(index)});
    return static_cast<std::uint32_t>(blocks * properties_.multiProcessorCount);
  }

  int device_;
  cudaDeviceProp properties_{};
  DeviceReport report_;
  std::uint64_t world_bytes_ = 0;
  int least_stack_ = 1024;  ///< Of a thread: the runtime's default.
  MemoryNeeds stream_needs_;
  Stream line_stream_;  ///< All lines share it, as they share the bus.

  std::vector<DeviceArray<std::byte>> arrays_;
  std::size_t dose_count_ = 0;
  DeviceArray<std::uint64_t> dose_;  ///< All streams share it.
  PinnedArray<std::uint64_t> host_dose_;
  std::function<std::unique_ptr<Executor>(std::uint32_t, ActionSeconds*)> make_executor_;
  std::deque<ActionSeconds> seconds_;  ///< Of each timed stream.
  std::vector<std::unique_ptr<Executor>> executors_;
};

}  // namespace
}  // namespace shower::cuda

std::unique_ptr<shower::Gpu> shower::open_gpu(int device) {
  return std::make_unique<cuda::Card>(device);
}
