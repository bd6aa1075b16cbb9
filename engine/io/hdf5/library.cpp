#include "io/hdf5/library.hpp"

namespace shower::hdf5 {

std::unique_lock<std::recursive_mutex> enter() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  // At exit, the library would try again to close a file that could not be written, and crash.
  [[maybe_unused]] static herr_t const once = H5dont_atexit();
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);  // Each thread has this setting.
  return lock;
}

int Handle::close() {
  if (id_ < 0) return 0;
  auto const lock = enter();
  return H5Idec_ref(std::exchange(id_, H5I_INVALID_HID));
}

Handle file_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERS_RELEASE >= 7)
  H5Pset_file_locking(access, false, true);
#endif
  return access;
}

}  // namespace shower::hdf5
