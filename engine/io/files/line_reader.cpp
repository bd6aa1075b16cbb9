#include "io/files/line_reader.hpp"

#include <zlib.h>

#include <algorithm>

namespace shower {
namespace {

constexpr std::size_t max_line_bytes = 16 * mebibyte;
constexpr unsigned refill_bytes = 1 << 16;

}  // namespace

LineReader::LineReader(std::filesystem::path const& path, std::string_view separators)
    : name_(display_name(path)), file_(open_to_read(path)) {
  is_separator_.assign(256, 0);
  for (unsigned char const c : " \t" + std::string(separators)) is_separator_[c] = 1;
  if (!refill()) throw InputError("{}: the file is empty", name_);
  if (buffer_.starts_with("\xEF\xBB\xBF")) start_ = 3;
  if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF")) {
    throw InputError("{}: the file is in UTF-16; save it as UTF-8", name_);
  }
}

bool LineReader::refill() {
  buffer_.erase(0, start_);
  start_ = 0;
  std::size_t const kept = buffer_.size();
  buffer_.resize(kept + refill_bytes);
  int const count = gzread(file_.get(), buffer_.data() + kept, refill_bytes);
  if (is_damaged(file_.get(), name_) && count <= 0)
    fail_at(line_ + 1, "the gzip data is damaged or cut short");
  buffer_.resize(kept + count);
  bytes_ += count;
  return count > 0;
}

bool LineReader::next() {
  if (!next_text()) return false;
  auto const separates = [&](unsigned char c) { return is_separator_[c] != 0; };
  words_.clear();
  for (auto end = text_.begin(); end != text_.end();) {
    auto const start = std::find_if_not(end, text_.end(), separates);
    end = std::find_if(start, text_.end(), separates);
    if (start != end) words_.emplace_back(start, end);
  }
  return true;
}

bool LineReader::next_text() {
  if (start_ == buffer_.size() && !refill()) return false;
  if (std::exchange(after_return_, false) && buffer_[start_] == '\n') {
    if (++start_ == buffer_.size() && !refill()) return false;
  }
  std::size_t length = 0;
  do {
    char const* const text = buffer_.c_str() + start_;
    while (start_ + length < buffer_.size() && text[length] != '\n' && text[length] != '\r') {
      ++length;
    }
    if (length > max_line_bytes) {
      fail_at(line_ + 1, fmt::format("the line is longer than the limit of {} MiB",
                                     max_line_bytes / mebibyte));
    }
  } while (start_ + length == buffer_.size() && refill());
  ++line_;
  text_ = std::string_view(buffer_).substr(start_, length);
  after_return_ = buffer_.c_str()[start_ + length] == '\r';
  start_ = std::min(start_ + length + 1, buffer_.size());
  return true;
}

void LineReader::fail_at(std::size_t line, std::string_view cause) const {
  throw InputError("{}:{}: {}", name_, line, cause);
}

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

}  // namespace shower
