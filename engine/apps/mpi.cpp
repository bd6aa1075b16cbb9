#include "apps/mpi.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "backend/gpu.hpp"
#include "core/error.hpp"

namespace shower {
namespace {

/// Beside the program, as in a build, or where an installation has it.
std::filesystem::path find_module() {
  auto const programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (auto const& folder : {programs, programs / SHOWER_MODULES_FROM_PROGRAMS}) {
    if (std::filesystem::exists(folder / "shower-mpi.so")) return folder / "shower-mpi.so";
  }
  throw InputError(
      "--mpi: MPI is not available: there is no shower-mpi.so; install MPI, and build again");
}

bool has_card(int device) try {
  open_gpu(device);
  return true;
} catch (NoUsableGpu const&) {
  return false;
}

}  // namespace

MpiRanks& start_mpi() {
  // Global, for the plug-ins that MPI loads in its turn.
  void* const module = ::dlopen(find_module().c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const start = module != nullptr ? ::dlsym(module, "shower_start_mpi") : nullptr;
  if (start == nullptr) throw InputError("--mpi: MPI is not available: {}", ::dlerror());
  return *reinterpret_cast<decltype(&shower_start_mpi)>(start)();
}

void share_node(MpiRanks& ranks, RunOptions& options) {
  int const cores = std::clamp(ranks.share_of_cores(), 1, available_cores());
  if (options.mode == Mode::cpu) {
    options.threads = options.threads.value_or(cores);
    return;
  }
  if (options.mode == Mode::mixed && !options.threads) {
    options.threads = std::max(cores - options.streams.value_or(2), 1);
  }
  // The ranks count the cards by each trying one. Where Slurm shows each rank only its own, that
  // makes one, and each takes it.
  int const cards = ranks.sum_on_node(has_card(options.device + ranks.own_on_node()) ? 1 : 0);
  options.device += ranks.own_on_node() % std::max(cards, 1);
}

}  // namespace shower
