#pragma once

#include <gtest/gtest.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace shower {

/// A test with a folder of its own, whose name holds a space.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    std::string name = std::filesystem::temp_directory_path() / "shower test XXXXXX";
    if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
    folder = name;
  }
  ~ScratchTest() override { std::filesystem::remove_all(folder); }

  std::filesystem::path write(std::string const& name, std::string_view content) const {
    std::ofstream(folder / name, std::ios::binary) << content;
    return folder / name;
  }

  std::filesystem::path folder;
};

/// Whether a message is one line that holds `part`.
inline testing::AssertionResult says(std::string const& message, std::string_view part) {
  if (message.find(part) != std::string::npos && message.find('\n') == std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected one line with: " << part << "\nbut: " << message;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  for (; at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace shower
