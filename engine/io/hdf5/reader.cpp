#include "io/hdf5/reader.hpp"

#include "core/error.hpp"

namespace shower::hdf5 {

bool is_hdf5(std::filesystem::path const& path) {
  auto const lock = enter();
  return std::filesystem::is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0;
}

Reader::Reader(std::filesystem::path path) : path_(std::move(path)) {
  auto const lock = enter();
  id_ = Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, file_access()));
  if (id_ < 0) throw InputError("{}: this HDF5 file is damaged, or cut short", path_.string());
  if (H5Aexists(id_, "format") <= 0) return;
  Handle const format(H5Aopen(id_, "format", H5P_DEFAULT));
  double version = 1;
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(format))) == 1)
    H5Aread(format, H5T_NATIVE_DOUBLE, &version);
  if (version > 1)
    fail("format", fmt::format("{} is newer than this program, which reads 1", version));
}

void Reader::fail(std::string_view place, std::string_view cause) const {
  throw InputError("{}: {}: {}", path_.string(), place, cause);
}

bool Reader::has(std::string const& name) const {
  auto const lock = enter();
  return H5Lexists(id_, name.c_str(), H5P_DEFAULT) > 0;
}

Handle Reader::open(std::string const& name) const {
  Handle dataset(H5Dopen(id_, name.c_str(), H5P_DEFAULT));
  if (dataset < 0) fail(name, "the file has no such dataset");
  return dataset;
}

std::size_t Reader::length(std::string const& name) const {
  auto const lock = enter();
  Handle const dataset = open(name);
  Handle const space(H5Dget_space(dataset));
  H5T_class_t const kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  if (H5Sget_simple_extent_ndims(space) != 1 || (kind != H5T_INTEGER && kind != H5T_FLOAT)) {
    fail(name, "expected numbers, in one dimension");
  }
  hsize_t rows = 0;
  H5Sget_simple_extent_dims(space, &rows, nullptr);
  // No filter packs this tightly. Rows that were never written take no space, and read as zeros.
  constexpr std::uint64_t most_rows_per_byte = 1100;
  if (rows / most_rows_per_byte > std::filesystem::file_size(path_)) {
    fail(name, fmt::format("it claims {} rows, which the file is too small to hold", rows));
  }
  return rows;
}

void Reader::read(std::string const& name, hid_t type, std::size_t first, std::size_t count,
                  void* values) const {
  auto const lock = enter();
  Handle const dataset = open(name);
  Handle const place(H5Dget_space(dataset));
  hsize_t const start = first;
  hsize_t const size = count;
  H5Sselect_hyperslab(place, H5S_SELECT_SET, &start, nullptr, &size, nullptr);
  if (H5Dread(dataset, type, Handle(H5Screate_simple(1, &size, nullptr)), place, H5P_DEFAULT,
              values) < 0) {
    fail(name, fmt::format("cannot read from row {} on: it is damaged, or needs a filter that this "
                           "HDF5 library lacks",
                           first));
  }
}

}  // namespace shower::hdf5
