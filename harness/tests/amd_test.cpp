#include <fmt/format.h>

#include "catalog/amd_gpus.hpp"
#include "catalog/node.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A KFD topology with a processor and eleven cards, of which the second is another job's.
class AmdNode : public Workspace {
 protected:
  AmdNode() {
    write("dev/kfd", "");
    write(nodes / "0/properties", "cpu_cores_count 64\nsimd_count 0\ndrm_render_minor 0\n");
    for (int number = 1; number <= 11; ++number) {
      Path const node = nodes / std::to_string(number);
      write(node / "properties",
            fmt::format("cpu_cores_count 0\nsimd_count 416\ngfx_target_version 90010\n"
                        "device_id 29711\ndrm_render_minor {}\nunique_id {}\n",
                        127 + number, 0xdead'beef'0000'0000 + number));
      write(node / "mem_banks/0/properties", "heap_type 1\nsize_in_bytes 68702699520\nflags 0\n");
      write(node / "mem_banks/1/properties", "heap_type 0\nsize_in_bytes 4096\n");
      if (number != 2) write(fmt::format("dev/dri/renderD{}", 127 + number), "");
    }
  }

  /// The cards' indices, with these variables set.
  Words seen(Environment const& environment) const {
    for (auto const& [name, value] : environment) ::setenv(name.c_str(), value.c_str(), 1);
    Words ids;
    for (Gpu const& gpu : amd_gpus(root)) ids.push_back(gpu.id);
    for (auto const& [name, value] : environment) ::unsetenv(name.c_str());
    return ids;
  }

  Path const nodes = "sys/class/kfd/kfd/topology/nodes";
};

TEST_F(AmdNode, CardsThatMayBeOpenedAreNamedInTheOrderOfTheirNodes) {
  write("sys/class/drm/renderD138/device/product_name", "Instinct MI210 \n");
  write("sys/class/drm/renderD128/device/product_name", "\n");
  auto const gpus = amd_gpus(root);
  ASSERT_EQ(gpus.size(), 10U);
  EXPECT_EQ(gpus.front().name, "AMD gfx90a (device 0x740f)");
  EXPECT_EQ(gpus.front().memory_bytes, 68702699520);
  EXPECT_EQ(gpus.back().name, "AMD Instinct MI210 (gfx90a)");
  EXPECT_EQ(make_system("", {"CPU", 64, {gpus.back()}}).name, "amd-instinct-mi210-64c");

  write(nodes / "1/properties", "");
  EXPECT_EQ(amd_gpus(root).size(), 9U);
  std::filesystem::remove(root / "dev/kfd");
  EXPECT_THAT(amd_gpus(root), IsEmpty());
}

TEST_F(AmdNode, HipChoosesAmongWhatTheRuntimeLeaves) {
  std::string const runtime = "ROCR_VISIBLE_DEVICES";
  EXPECT_THAT(seen({{runtime, "3, GPU-DEADBEEF00000003,0"}}), ElementsAre("3", "1", "0"));
  EXPECT_THAT(seen({{runtime, "3,3,0"}}), ElementsAre("3"));
  EXPECT_THAT(seen({{runtime, "3,10,0"}}), ElementsAre("3"));
  EXPECT_THAT(seen({{runtime, ""}}), IsEmpty());
  EXPECT_THAT(seen({{runtime, "4,5"}, {"CUDA_VISIBLE_DEVICES", "1"}}), ElementsAre("5"));
  EXPECT_THAT(seen({{"HIP_VISIBLE_DEVICES", "7"}, {"CUDA_VISIBLE_DEVICES", "1"}}),
              ElementsAre("7"));
  EXPECT_THAT(seen({{"HIP_VISIBLE_DEVICES", ""}, {"CUDA_VISIBLE_DEVICES", "1"}}), ElementsAre("1"));
}

TEST_F(AmdNode, EachInstanceSeesItsOwnCardAlone) {
  ::setenv("HIP_VISIBLE_DEVICES", "6,2", 1);
  Hardware const detected{"CPU", 4, amd_gpus(root)};
  System system = make_system("node", detected);
  system.site.instances.reset();
  Division const division = divide_node(system, detected, {0, 1, 2, 3});
  ASSERT_EQ(division.slots.size(), 2U);
  for (auto const& [slot, card] : {std::pair(0, "6"), std::pair(1, "2")}) {
    ::setenv("HIP_VISIBLE_DEVICES", "6,2", 1);
    EXPECT_THAT(seen(division.slots[slot].environment), ElementsAre(card));
  }
}

}  // namespace
}  // namespace bench
