#pragma once

#include <future>
#include <span>
#include <string>
#include <vector>

#include "io/files/output_file.hpp"
#include "io/hdf5/library.hpp"

namespace shower::hdf5 {

class ColumnBase;

/// An HDF5 file whose datasets grow row by row. Each failure throws `std::system_error`.
class Writer {
 public:
  explicit Writer(OutputFile& file);

  void set_attribute(char const* name, std::span<double const> values);
  /// Writes the rest of each column, and returns once all is on the disk.
  void close();

 private:
  friend class ColumnBase;

  template<class Status>
  Status checked(Status status) const;

  OutputFile& file_;
  Handle id_;
  std::vector<ColumnBase*> columns_;
};

/// A dataset with one dimension or, if it has a `width`, two.
class ColumnBase {
 public:
  ColumnBase(ColumnBase const&) = delete;
  ColumnBase& operator=(ColumnBase const&) = delete;
  virtual ~ColumnBase() = default;

  /// Writes the rest, and returns once the library has it.
  virtual void finish() = 0;

 protected:
  ColumnBase(Writer& writer, std::string name, std::size_t width);

  /// The first call sets the size of a chunk, so a small file stays small.
  void append(hid_t type, void const* values, std::size_t count);
  void append_texts(std::vector<std::string> const& texts);

  std::size_t const chunk_values_;
  bool is_narrow_ = false;

 private:
  friend class Writer;

  void create(hid_t type, hsize_t chunk_rows);

  Writer& writer_;
  std::string name_;
  std::size_t width_;
  Handle id_;
  hsize_t rows_ = 0;
};

/// Of `double`, `std::int64_t` or `std::string`. One chunk is written while the next is filled.
template<class T>
class Column final : public ColumnBase {
 public:
  Column(Writer& writer, std::string name, std::size_t width = 0)
      : ColumnBase(writer, std::move(name), width) {}

  /// Promises, before the first value, that none is larger than this. They may then take 32 bits.
  void limit_to(std::uint64_t most) { is_narrow_ = most <= INT32_MAX; }

  void add(T value) {
    values_.push_back(std::move(value));
    if (values_.size() == chunk_values_) flush();
  }

  /// A row of zeros, to be filled in before the next call.
  std::span<T> add_row(std::size_t width) {
    if (values_.size() == chunk_values_) flush();
    values_.resize(values_.size() + width);
    return std::span(values_).last(width);
  }

  void finish() override {
    wait();
    write(values_);
  }

 private:
  void wait() {
    if (writing_.valid()) writing_.get();
  }

  __attribute__((noinline)) void flush() {
    wait();
    values_.swap(sent_);
    writing_ = std::async(std::launch::async, [this] { write(sent_); });
  }

  void write(std::vector<T>& values) {
    if constexpr (std::is_same_v<T, std::string>) {
      append_texts(values);
    } else {
      append(native_type<T>(), values.data(), values.size());
    }
    values.clear();
  }

  std::vector<T> values_;
  std::vector<T> sent_;
  std::future<void> writing_;  ///< Last, so that it ends first.
};

}  // namespace shower::hdf5
