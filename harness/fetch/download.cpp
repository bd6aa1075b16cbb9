#include "fetch/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "support/files.hpp"

namespace bench {
namespace {

struct Transfer {
  std::size_t max_bytes;
  DownloadWatcher const& watch;
  std::string body{};
};

std::size_t receive(char* bytes, std::size_t, std::size_t count, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  if (count > transfer.max_bytes - transfer.body.size()) return 0;
  transfer.body.append(bytes, count);
  return count;
}

int tell_watcher(void* context, curl_off_t total, curl_off_t received, curl_off_t, curl_off_t) {
  static_cast<Transfer*>(context)->watch(received, total);
  return 0;
}

}  // namespace

std::string download(std::string const& url, std::size_t max_bytes, DownloadWatcher const& watch) {
  constexpr long patience = 60;  // Seconds to connect, and to go without a byte.
  std::unique_ptr<CURL, void (*)(CURL*)> const owner(curl_easy_init(), curl_easy_cleanup);
  CURL* const curl = owner.get();
  if (curl == nullptr) throw DownloadFailure("libcurl does not start");
  Transfer transfer{max_bytes, watch};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "showerbench");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(max_bytes));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, tell_watcher);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  CURLcode const code = curl_easy_perform(curl);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
  if (code == CURLE_OK) return std::move(transfer.body);
  if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED)
    throw DownloadFailure(fmt::format("larger than the limit of {} MiB", max_bytes / mebibyte));
  throw DownloadFailure(cause[0] != '\0' ? cause.data() : curl_easy_strerror(code));
}

}  // namespace bench
