#include "io/hdf5/writer.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace shower::hdf5 {
namespace {

constexpr std::size_t values_per_chunk = 1 << 16;

}  // namespace

template<class Status>
Status Writer::checked(Status status) const {
  if (status >= 0) return status;
  throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(),
                          "cannot write " + file_.path().string());
}

Writer::Writer(OutputFile& file) : file_(file) {
  auto const lock = enter();
  id_ = Handle(
      checked(H5Fcreate(file.temporary().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, file_access())));
  constexpr int format_version = 1;
  Handle const scalar(H5Screate(H5S_SCALAR));
  Handle const format(
      checked(H5Acreate(id_, "format", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(format, H5T_NATIVE_INT, &format_version));
}

void Writer::set_attribute(char const* name, std::span<double const> values) {
  auto const lock = enter();
  hsize_t const size = values.size();
  Handle const space(size == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, nullptr));
  Handle const attribute(
      checked(H5Acreate(id_, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, H5T_NATIVE_DOUBLE, values.data()));
}

void Writer::close() {
  for (ColumnBase* const column : columns_) {
    column->finish();
    checked(column->id_.close());
  }
  checked(id_.close());
  file_.close();
}

ColumnBase::ColumnBase(Writer& writer, std::string name, std::size_t width)
    : chunk_values_(width == 0 ? values_per_chunk
                               : std::max<std::size_t>(values_per_chunk / width, 1) * width),
      writer_(writer),
      name_(std::move(name)),
      width_(width) {
  writer.columns_.push_back(this);
}

void ColumnBase::create(hid_t type, hsize_t chunk_rows) {
  int const rank = width_ == 0 ? 1 : 2;
  std::array<hsize_t, 2> const none{0, width_};
  std::array<hsize_t, 2> const most{H5S_UNLIMITED, width_};
  std::array<hsize_t, 2> const chunk{chunk_rows, width_};
  Handle const space(H5Screate_simple(rank, none.data(), most.data()));
  Handle const link(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(link, 1);
  Handle const layout(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(layout, rank, chunk.data());
  H5Pset_obj_track_times(layout, false);
  // Each chunk is written once, and straight to the file.
  if (H5Tis_variable_str(type) <= 0) H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER);
  Handle const access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, 0, H5D_CHUNK_CACHE_W0_DEFAULT);
  id_ = Handle(
      writer_.checked(H5Dcreate(writer_.id_, name_.c_str(), is_narrow_ ? H5T_NATIVE_INT32 : type,
                                space, link, layout, access)));
}

void ColumnBase::append(hid_t type, void const* values, std::size_t count) {
  auto const lock = enter();
  errno = 0;
  std::array<hsize_t, 2> const shape{count / std::max<std::size_t>(width_, 1), width_};
  if (id_ < 0) create(type, std::max<hsize_t>(shape[0], 1));
  if (count == 0) return;
  std::array<hsize_t, 2> const start{rows_, 0};
  std::array<hsize_t, 2> const whole{rows_ += shape[0], width_};
  writer_.checked(H5Dset_extent(id_, whole.data()));
  Handle const place(H5Dget_space(id_));
  H5Sselect_hyperslab(place, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
  Handle const memory(H5Screate_simple(width_ == 0 ? 1 : 2, shape.data(), nullptr));
  writer_.checked(H5Dwrite(id_, type, memory, place, H5P_DEFAULT, values));
  writer_.file_.note_written(count * sizeof(double));
}

void ColumnBase::append_texts(std::vector<std::string> const& texts) {
  std::vector<char const*> starts(texts.size());
  std::ranges::transform(texts, starts.begin(), &std::string::c_str);
  auto const lock = enter();
  Handle const type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  append(type, starts.data(), starts.size());
}

}  // namespace shower::hdf5
