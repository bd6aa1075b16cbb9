#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "io/hdf5/library.hpp"

/// Each failure throws `InputError`, which names the file and the dataset.
namespace shower::hdf5 {

bool is_hdf5(std::filesystem::path const& path);

class Reader {
 public:
  explicit Reader(std::filesystem::path path);

  /// `name` is a group and a dataset in it.
  [[nodiscard]] bool has(std::string const& name) const;
  /// Of a dataset of numbers with one dimension.
  [[nodiscard]] std::size_t length(std::string const& name) const;
  void read(std::string const& name, hid_t type, std::size_t first, std::size_t count,
            void* values) const;

  [[noreturn]] void fail(std::string_view place, std::string_view cause) const;

 private:
  [[nodiscard]] Handle open(std::string const& name) const;

  std::filesystem::path path_;
  Handle id_;
};

/// Reads a dataset a part at a time, and is quick if its rows are asked for in order.
template<class T>
class Cursor {
 public:
  Cursor(Reader const& file, std::string name)
      : file_(file), name_(std::move(name)), size_(file.length(name_)) {}

  [[nodiscard]] std::string const& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  T operator[](std::size_t row) {
    if (row - first_ >= values_.size()) {
      first_ = row;
      values_.resize(std::min<std::size_t>(size_ - row, 1 << 16));
      auto const lock = enter();
      file_.read(name_, native_type<T>(), first_, values_.size(), values_.data());
    }
    return values_[row - first_];
  }

 private:
  Reader const& file_;
  std::string name_;
  std::size_t size_;
  std::size_t first_ = 0;
  std::vector<T> values_;
};

}  // namespace shower::hdf5
