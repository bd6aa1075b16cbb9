#include "io/images/meta_image.hpp"

#include "fuzz/fuzz.hpp"
#include "io/images/hounsfield.hpp"

void shower::fuzz::parse(std::string_view input) {
  MetaImage const image = read_meta_image(write("image.mha", input));
  require(image.values.size() == image.grid.count(), "the values do not fill the grid");
  std::vector<bool> seen(image.values.size());
  image.order.for_each_voxel(image.grid, [&](std::size_t, std::size_t to) {
    require(to < seen.size() && !seen[to], "two voxels share a place");
    seen[to] = true;
  });
  CtScale const scale(image, {}, {});
  for (float const value : image.values) {
    require(scale.density_of(value) > 0 && scale.tissue_of(value) < scale.materials().size(),
            "a CT's value has no matter");
  }
}
