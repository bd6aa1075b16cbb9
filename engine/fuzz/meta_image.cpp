#include "io/meta_image.hpp"

#include "fuzz/fuzz.hpp"

void shower::fuzz::parse(std::string_view input) {
  MetaImage const image = read_meta_image(write("image.mha", input));
  require(image.values.size() == image.grid.count(), "the values do not fill the grid");
}
