#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <type_traits>
#include <utility>

/// What the reader and the writer of HDF5 share.
namespace shower::hdf5 {

/// Hold one around all calls: not every build of the library can serve two threads.
[[nodiscard]] std::unique_lock<std::recursive_mutex> enter();

/// Owns one of the library's objects.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() { close(); }

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

  /// Negative if that fails.
  int close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// For opening a file. It takes no lock, which some clusters' file systems lack.
Handle file_access();

template<class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

}  // namespace shower::hdf5
