#include <deque>
#include <string>

#include "backend/cuda/stream_executor.cuh"
#include "backend/gpu.hpp"

namespace shower::cuda {
namespace {

using std::to_string;

constexpr std::string_view start_name = "start_primaries";

std::string version_text(cudaError_t (*query)(int*)) {
  int version = 0;
  check(query(&version));
  return to_string(version / 1000) + "." + to_string(version % 1000 / 10);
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

ActionKernel kernel_for(World const& world, Action action) {
  if (world.is_extended()) return cuda::kernel_for<Repertoire::all_solids, true>(action);
  switch (world.geometry.solids.repertoire) {
    case Repertoire::aligned_boxes:
      return cuda::kernel_for<Repertoire::aligned_boxes>(action);
    case Repertoire::simple_solids:
      return cuda::kernel_for<Repertoire::simple_solids>(action);
    default:
      return cuda::kernel_for<Repertoire::all_solids>(action);
  }
}

class Card final : public Gpu {
 public:
  explicit Card(int device) : device_(device) {
    select_card(device);
    check(cudaGetDeviceProperties(&properties_, device));
    report_.name = properties_.name;
    report_.architecture = "sm_" + capability();
    report_.multiprocessors = properties_.multiProcessorCount;
    report_.memory_bytes = properties_.totalGlobalMem;
    report_.driver_version = version_text(cudaDriverGetVersion);
    report_.runtime_version = version_text(cudaRuntimeGetVersion);
    prepare(start_name, start_primaries);
  }

  void upload(Setup const& setup) override {
    check(cudaSetDevice(device_));
    world_ = setup.world([this]<class T>(std::vector<T> const& array) {
      std::size_t const bytes = array.size() * sizeof(T);
      void* const copy = arrays_.emplace_back(device_array<std::byte>(bytes)).get();
      if (bytes > 0) check(cudaMemcpy(copy, array.data(), bytes, cudaMemcpyHostToDevice));
      return static_cast<T const*>(copy);
    });
    for (int index = 0; index < action_count; ++index) {
      ActionKernel const kernel = kernel_for(world_, static_cast<Action>(index));
      launches_[index] = {kernel, prepare(action_names[index], kernel)};
    }
    // A copy from pageable memory may return early, and the streams do not wait for it.
    check(cudaDeviceSynchronize());
  }

  [[nodiscard]] std::uint64_t free_bytes() const override { return memory().first; }

  Executor& add_executor(std::uint32_t capacity, bool timed) override {
    return executors_.emplace_back(device_, world_, launches_, capacity, timed);
  }

  [[nodiscard]] std::map<std::string, double> action_seconds() const override {
    std::map<std::string, double> means;
    for (StreamExecutor const& executor : executors_) {
      for (int index = 0; index <= action_count; ++index) {
        std::string const name(index < action_count ? action_names[index] : start_name);
        double const seconds = executor.seconds()[index];
        if (seconds > 0) means[name] += seconds / static_cast<double>(executors_.size());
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
  [[nodiscard]] std::string capability() const {
    return to_string(10 * properties_.major + properties_.minor);
  }

  static std::pair<std::size_t, std::size_t> memory() {
    std::pair<std::size_t, std::size_t> free_and_total;
    check(cudaMemGetInfo(&free_and_total.first, &free_and_total.second));
    return free_and_total;
  }

  /// Loads a kernel and records its needs. Returns how many blocks of it the card holds at once.
  template<class Kernel>
  std::uint32_t prepare(std::string_view name, Kernel* kernel) {
    cudaFuncAttributes attributes{};
    cudaError_t const status = cudaFuncGetAttributes(&attributes, kernel);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
      throw NoUsableGpu("run.device: this build has no code for the " + report_.name +
                        "; build with -DCMAKE_CUDA_ARCHITECTURES=" + capability());
    }
    check(status);
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size, 0));
    report_.kernels.push_back(
        {std::string(name), attributes.numRegs, static_cast<int>(attributes.localSizeBytes),
         static_cast<double>(blocks) * block_size / properties_.maxThreadsPerMultiProcessor});
    return static_cast<std::uint32_t>(blocks * properties_.multiProcessorCount);
  }

  int device_;
  cudaDeviceProp properties_{};
  DeviceReport report_;
  Launches launches_{};
  std::vector<DeviceArray<std::byte>> arrays_;
  World world_{};
  std::deque<StreamExecutor> executors_;
};

}  // namespace
}  // namespace shower::cuda

std::unique_ptr<shower::Gpu> shower::open_gpu(int device) {
  return std::make_unique<cuda::Card>(device);
}
