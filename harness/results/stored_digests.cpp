#include "results/stored_digests.hpp"

#include <nlohmann/json.hpp>

#include "catalog/choices.hpp"
#include "support/json.hpp"

namespace bench {

StoredDigests load_stored_digests(Path const& file) {
  StoredDigests digests;
  for (JsonNode const& node : load_json(file, 16 * mebibyte)["digests"].elements()) {
    std::pair const key(node["problem"].text(),
                        std::string(navigator_names[node["navigator"].one_of(navigator_names)]));
    StoredDigest const stored{node["input_sha256"].text(), node["primaries"].integer(1),
                              node["digest"].text()};
    if (!digests.emplace(key, stored).second)
      node.fail("an earlier entry has this problem and navigator");
  }
  return digests;
}

void store_digests(Path const& file, StoredDigests const& digests) {
  Json entries = Json::array();
  for (auto const& [key, stored] : digests) {
    entries.push_back({{"problem", key.first},
                       {"navigator", key.second},
                       {"input_sha256", stored.input_sha256},
                       {"primaries", stored.primaries},
                       {"digest", stored.digest}});
  }
  write_atomically(file, document_text({{"digests", entries}}));
}

}  // namespace bench
