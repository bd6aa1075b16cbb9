#pragma once

#include "json/cursor.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"

namespace bench {

using Json = nlohmann::json;
using JsonNode = shower::JsonCursor<Json>;
class Fields;

/// The `format` of every file that the harness writes, and of all that it reads but problems.
inline constexpr int file_format = 1;

/// Reads an object whose `format` is at most `newest`, from the `stored_form` of a file.
JsonNode load_json(Path const& file, std::size_t max_bytes, int newest = file_format);

/// Indented and ended by a newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(Json const& value);

/// The same for an object, with its `format` added.
std::string document_text(Json object);

}  // namespace bench
