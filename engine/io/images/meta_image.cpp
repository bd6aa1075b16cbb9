#include "io/images/meta_image.hpp"

#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "core/units.hpp"
#include "io/files/line_reader.hpp"
#include "io/files/text_file.hpp"

namespace shower {
namespace {

constexpr std::size_t max_header_bytes = mebibyte;
/// In mm.
constexpr double min_spacing = 1e-5;
constexpr double max_spacing = 1e7;
constexpr double max_header_number = 1e12;

template<class Number>
void decode(std::string_view bytes, bool big_endian, std::vector<float>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Number)> word;
    std::memcpy(word.data(), bytes.data() + i * word.size(), word.size());
    if (big_endian) std::ranges::reverse(word);
    values[i] = static_cast<float>(math::bit_cast<Number>(word));
  }
}

struct ElementType {
  std::size_t size;
  void (*decode)(std::string_view, bool, std::vector<float>&);
};

template<class Number>
constexpr ElementType element_type{sizeof(Number), decode<Number>};

/// MetaIO's `long` has four bytes on every machine.
std::map<std::string, ElementType> const element_types = {
    {"met_char", element_type<std::int8_t>},
    {"met_uchar", element_type<std::uint8_t>},
    {"met_short", element_type<std::int16_t>},
    {"met_ushort", element_type<std::uint16_t>},
    {"met_int", element_type<std::int32_t>},
    {"met_uint", element_type<std::uint32_t>},
    {"met_long", element_type<std::int32_t>},
    {"met_ulong", element_type<std::uint32_t>},
    {"met_long_long", element_type<std::int64_t>},
    {"met_ulong_long", element_type<std::uint64_t>},
    {"met_float", element_type<float>},
    {"met_double", element_type<double>}};

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

/// The `Key = value` lines up to `ElementDataFile`, in a file that may be gzipped.
class ImageHeader {
 public:
  explicit ImageHeader(std::filesystem::path const& path)
      : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) throw InputError("{}: cannot open the file: {}", name_, std::strerror(errno));
    std::string key;
    for (std::size_t line = 1; !has("ElementDataFile"); ++line) {
      std::string text = next_line();
      if (line == 1 && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
      if (text = trimmed(text); text.empty() || text[0] == '#') continue;
      std::size_t const sign = text.find('=');
      if (sign == text.npos) {
        // ITK writes a DICOM tag, such as 0020|4000, with any line breaks that it holds.
        if (key.find('|') != key.npos) continue;
        throw InputError("{}:{}: expected a MetaImage header's 'Key = value', in UTF-8{}", name_,
                         line, key.empty() ? "; SimpleITK converts DICOM, NIfTI and NRRD" : "");
      }
      key = lower_case(trimmed(text.substr(0, sign)));
      entries_[key] = {trimmed(text.substr(sign + 1)), line};
    }
  }

  [[nodiscard]] bool has(std::string_view key) const { return entries_.contains(lower_case(key)); }

  [[nodiscard]] std::string const& text(std::string_view key) const {
    if (!has(key)) throw InputError("{}: the header has no {}", name_, key);
    return entries_.at(lower_case(key)).value;
  }

  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count, double low,
                                            double high, bool whole) const {
    std::istringstream words(text(key));
    std::vector<double> const values(std::istream_iterator<double>(words), {});
    auto const fits = [&](double x) {
      return x >= low && x <= high && (!whole || x == std::floor(x));
    };
    if (values.size() != count || !words.eof() || !std::ranges::all_of(values, fits)) {
      fail(key, low == high ? fmt::format("must be {:g}", low)
                            : fmt::format("must be {} {}number{} from {:g} to {:g}", count,
                                          whole ? "whole " : "", count > 1 ? "s" : "", low, high));
    }
    return values;
  }

  [[nodiscard]] bool flag(std::string_view key, bool usual) const {
    if (!has(key)) return usual;
    std::string const word = lower_case(text(key));
    if (word != "true" && word != "false" && word != "1" && word != "0")
      fail(key, "must be True or False");
    return word == "true" || word == "1";
  }

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    auto const& [value, line] = entries_.at(lower_case(key));
    throw InputError("{}:{}: {} = {:.60}: {}", name_, line, key, value, cause);
  }

  [[nodiscard]] bool is_local() const { return lower_case(text("ElementDataFile")) == "local"; }

  /// What follows the header, unless that is over `most` bytes.
  std::optional<std::string> rest(std::size_t most) {
    return read_at_most(file_.get(), name_, most);
  }

 private:
  struct Entry {
    std::string value;
    std::size_t line;
  };

  std::string next_line() {
    std::string line;
    int c = 0;
    while ((c = gzgetc(file_.get())) >= 0 && c != '\n' && c != '\r' &&
           ++bytes_ < max_header_bytes) {
      line += static_cast<char>(c);
    }
    if ((c < 0 && line.empty()) || ++bytes_ >= max_header_bytes) {
      throw InputError("{}: this is no MetaImage header, which ends with ElementDataFile", name_);
    }
    if (c == '\r' && (c = gzgetc(file_.get())) != '\n') gzungetc(c, file_.get());
    return line;
  }

  std::string name_;
  GzipFile file_;
  std::size_t bytes_ = 0;
  std::map<std::string, Entry> entries_;
};

Vec3d three_of(std::vector<double> const& numbers, int first = 0) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

/// The first that the header has, or null.
char const* first_key(ImageHeader const& header, std::initializer_list<char const*> synonyms) {
  auto const* const key =
      std::ranges::find_if(synonyms, [&](auto each) { return header.has(each); });
  return key == synonyms.end() ? nullptr : *key;
}

Vec3<int> read_counts(ImageHeader const& header) {
  for (auto const& [key, value] : {std::pair("NDims", 3), {"ElementNumberOfChannels", 1}}) {
    if (header.has(key)) std::ignore = header.numbers(key, 1, value, value, true);
  }
  Vec3d const counts = three_of(header.numbers("DimSize", 3, 1, 1 << 16, true));
  if (counts.x * counts.y * counts.z > max_voxels) {
    header.fail("DimSize", fmt::format("that is above the limit of {} voxels", max_voxels));
  }
  return vec3_cast<int>(counts);
}

/// In mm. A negative one runs against its axis.
Vec3d read_spacing(ImageHeader const& header) {
  if (header.has("DistanceUnits")) {
    std::string const unit = lower_case(header.text("DistanceUnits"));
    if (unit != "mm" && unit != "?")
      header.fail("DistanceUnits", "viewers ignore it; give ElementSpacing and Offset in mm");
  }
  char const* const key = first_key(header, {"ElementSpacing", "ElementSize"});
  if (key == nullptr) return {1, 1, 1};
  Vec3d const spacing = three_of(header.numbers(key, 3, -max_spacing, max_spacing, false));
  if (max_component(-abs(spacing)) > -min_spacing)
    header.fail(key, fmt::format("a voxel's sides must be at least {:g} mm", min_spacing));
  return spacing;
}

/// The directions in space of the file's three axes, one after the other. Of synonyms, here and for
/// the offset, the one counts that does in MetaIO's `MetaObject::M_Read`.
std::vector<double> read_directions(ImageHeader const& header) {
  char const* const key = first_key(header, {"TransformMatrix", "Rotation", "Orientation"});
  if (key == nullptr) {
    char const* const letters = "AnatomicalOrientation";
    if (header.has(letters) && lower_case(header.text(letters)) != "rai" &&
        header.text(letters).find_first_not_of('?') != std::string::npos) {
      header.fail(letters, "viewers ignore it; give the axes' directions in a TransformMatrix");
    }
    return {1, 0, 0, 0, 1, 0, 0, 0, 1};
  }
  // Scanners' cosines are rounded. This much moves the rim of 512 voxels by a quarter of one.
  constexpr double most_tilt = 1e-3;
  auto const cosines = header.numbers(key, 9, -1 - most_tilt, 1 + most_tilt, false);
  if (std::ranges::any_of(cosines,
                          [](double x) { return std::abs(x - std::round(x)) > most_tilt; })) {
    header.fail(key,
                "the axes are oblique; resample the image along x, y and z, or else write "
                "1 0 0 0 1 0 0 0 1 here and turn the box in the GDML file");
  }
  Matrix3<double> const sizes{abs(three_of(cosines)), abs(three_of(cosines, 3)),
                              abs(three_of(cosines, 6))};
  for (Vec3d const sums : {sizes * Vec3d{1, 1, 1}, sizes.transposed_times({1, 1, 1})}) {
    if (max_component(abs(sums - Vec3d{1, 1, 1})) > 0.5)
      header.fail(key, "must be three unit vectors at right angles");
  }
  return cosines;
}

/// An image with all that places its voxels.
MetaImage read_layout(ImageHeader const& header) {
  Vec3<int> const counts = read_counts(header);
  Vec3d const spacing = read_spacing(header);
  std::vector<double> directions = read_directions(header);
  char const* const key = first_key(header, {"Origin", "Offset", "Position"});
  std::vector<double> const offset =
      key != nullptr ? header.numbers(key, 3, -max_header_number, max_header_number, false)
                     : std::vector(3, 0.0);
  MetaImage image;
  image.has_offset = key != nullptr;
  image.centre = units::mm * three_of(offset);
  for (int axis = 0; axis < 3; ++axis) {
    for (int along = 0; along < 3; ++along) {
      double& cosine = directions[3 * axis + along];
      if (spacing[axis] < 0 && cosine != 0) cosine = -cosine;
      if (std::abs(cosine) < 0.5) continue;
      image.order.axes[axis] = along;
      image.order.reversed[axis] = cosine < 0;
    }
    double const reach = units::mm * std::abs(spacing[axis]) * (counts[axis] - 1) / 2;
    image.centre = image.centre + reach * three_of(directions, 3 * axis);
  }
  image.grid = VoxelGrid::around({0, 0, 0}, image.order.from_stored(counts),
                                 units::mm * image.order.from_stored(abs(spacing)));
  image.placing = fmt::format("TransformMatrix = {}\nOffset = {}\n", fmt::join(directions, " "),
                              fmt::join(offset, " "));
  return image;
}

void read_rescaling(ImageHeader const& header, MetaImage& image) {
  auto const number = [&](char const* key) -> std::optional<double> {
    if (!header.has(key)) return std::nullopt;
    return header.numbers(key, 1, -max_header_number, max_header_number, false)[0];
  };
  image.slope = number("ElementToIntensityFunctionSlope").value_or(1);
  image.intercept = number("ElementToIntensityFunctionOffset");
}

/// None if it is over `most` bytes. Raw data may begin as gzip does, so its name decides.
std::optional<std::string> read_data_file(ImageHeader const& header,
                                          std::filesystem::path const& folder, std::size_t most) {
  std::string const& name = header.text("ElementDataFile");
  if (lower_case(name).starts_with("list ") || lower_case(name) == "list" ||
      name.find("%0") != name.npos) {
    header.fail("ElementDataFile", "a list of slices is not supported; save the image as one file");
  }
  std::filesystem::path const path = folder / name;
  std::error_code error;
  std::size_t const size = std::filesystem::file_size(path, error);
  if (error)
    header.fail("ElementDataFile", fmt::format("cannot open the file: {}", error.message()));
  if (path.extension() == ".gz" && !header.flag("CompressedData", false))
    return read_text_file(path, most);
  if (size > most) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    header.fail("ElementDataFile", fmt::format("cannot read the file: {}", std::strerror(errno)));
  }
  return bytes;
}

/// Up to a little more than `most` bytes.
std::string inflated(ImageHeader const& header, std::string packed, std::size_t most) {
  constexpr int zlib_or_gzip = 15 + 32;
  z_stream stream{};
  inflateInit2(&stream, zlib_or_gzip);
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  std::string bytes;
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= most) {
    bytes.resize(stream.total_out + mebibyte);
    stream.avail_in = std::min(packed.size() - stream.total_in, mebibyte);
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + stream.total_out);
    stream.avail_out = mebibyte;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  if (status != Z_OK && status != Z_STREAM_END) {
    header.fail("CompressedData", "the data is damaged, cut short or not compressed");
  }
  return bytes;
}

void check_amount(ImageHeader const& header, std::size_t needed, std::size_t found,
                  std::string_view what) {
  if (found == needed) return;
  header.fail("DimSize", fmt::format("that needs {} {}, and the data has {}", needed, what,
                                     found > needed ? "more" : std::to_string(found)));
}

}  // namespace

void MetaImage::fail_at(std::size_t index, std::string_view cause) const {
  auto const [x, y, z] = order.stored(grid).voxel_at(index);
  throw InputError("{}: voxel ({}, {}, {}) has the value {:g}, {}", files.front().string(), x, y, z,
                   values[index], cause);
}

MetaImage read_meta_image(std::filesystem::path const& path) {
  ImageHeader header(path);
  MetaImage image = read_layout(header);
  read_rescaling(header, image);
  image.files = {path};
  if (!header.is_local())
    image.files.push_back(path.parent_path() / header.text("ElementDataFile"));
  auto const type = element_types.find(lower_case(header.text("ElementType")));
  if (type == element_types.end()) {
    header.fail("ElementType", "must be a type of number, such as MET_UCHAR or MET_FLOAT");
  }
  image.is_unsigned = type->first.starts_with("met_u");
  std::size_t const count = image.grid.count();
  bool const is_binary = header.flag("BinaryData", true);
  constexpr std::size_t longest_number = 32;
  std::size_t const needed = count * (is_binary ? type->second.size : longest_number);
  double const skipped =
      header.has("HeaderSize") ? header.numbers("HeaderSize", 1, -1, max_header_bytes, true)[0] : 0;

  // Compression may add a little.
  std::size_t const most = needed + needed / 64 + 2 * max_header_bytes;
  bool const is_local = header.is_local();
  auto data = is_local ? header.rest(most) : read_data_file(header, path.parent_path(), most);
  if (!data) header.fail("DimSize", "the data is far longer than that needs");
  std::string& bytes = *data;
  if (skipped > 0 && !is_local) bytes.erase(0, static_cast<std::size_t>(skipped));
  if (header.flag("CompressedData", false)) bytes = inflated(header, std::move(bytes), needed);
  // With a size of -1, the data is the end of its file.
  if (skipped < 0 && bytes.size() > needed) bytes.erase(0, bytes.size() - needed);

  if (is_binary) {
    check_amount(header, needed, bytes.size(), "bytes of " + header.text("ElementType"));
    image.values.resize(count);
    bool const big_endian =
        header.flag("BinaryDataByteOrderMSB", header.flag("ElementByteOrderMSB", false));
    type->second.decode(bytes, big_endian, image.values);
  } else {
    std::istringstream words(bytes);
    image.values.assign(std::istream_iterator<float>(words), {});
    if (!words.eof()) {
      header.fail("BinaryData", fmt::format("value {} is not a number", image.values.size() + 1));
    }
    check_amount(header, count, image.values.size(), "numbers");
  }
  return image;
}

std::filesystem::path meta_image_data_file(std::filesystem::path const& path) {
  ImageHeader const header(path);
  return header.is_local() ? path : path.parent_path() / header.text("ElementDataFile");
}

std::string meta_image_header(VoxelGrid const& grid, std::string_view placing,
                              std::string_view comment, std::string_view data_file) {
  Vec3d const spacing = (1 / units::mm) * grid.size;
  return fmt::format(
      "ObjectType = Image\nNDims = 3\nComment = {}\nBinaryData = True\n"
      "BinaryDataByteOrderMSB = False\nCompressedData = False\n{}"
      "ElementSpacing = {:.12g} {:.12g} {:.12g}\nDimSize = {} {} {}\nElementType = MET_FLOAT\n"
      "ElementDataFile = {}\n",
      comment, placing, spacing.x, spacing.y, spacing.z, grid.counts.x, grid.counts.y,
      grid.counts.z, data_file);
}

}  // namespace shower
