#include "backend/profiling/markers.hpp"

#include <dlfcn.h>

#ifdef SHOWERBENCH_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace shower {
namespace {

/// The one that a profiler has preloaded comes first. It stays loaded.
void* roctx_function(char const* name) {
  if (void* const function = ::dlsym(RTLD_DEFAULT, name)) return function;
  for (char const* file : {"libroctx64.so.4", "libroctx64.so", "librocprofiler-sdk-roctx.so"}) {
    if (void* const library = ::dlopen(file, RTLD_NOW)) return ::dlsym(library, name);
  }
  return nullptr;
}

}  // namespace

Markers::Markers()
    : roctx_push_(reinterpret_cast<decltype(roctx_push_)>(roctx_function("roctxRangePushA"))),
      roctx_pop_(reinterpret_cast<decltype(roctx_pop_)>(roctx_function("roctxRangePop"))) {}

void Markers::push(std::string const& name) const {
#ifdef SHOWERBENCH_NVTX
  nvtxRangePushA(name.c_str());
#endif
  if (roctx_push_ != nullptr) roctx_push_(name.c_str());
}

void Markers::pop() const {
#ifdef SHOWERBENCH_NVTX
  nvtxRangePop();
#endif
  if (roctx_pop_ != nullptr) roctx_pop_();
}

}  // namespace shower
