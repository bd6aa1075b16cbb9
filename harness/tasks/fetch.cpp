#include "tasks/fetch.hpp"

#include "fetch/download.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "tasks/locations.hpp"

namespace bench {
namespace {

/// Each once, however many problems name it.
std::vector<FetchedFile> outside_files_of(CatalogOptions const& catalog) {
  std::vector<Problem> const problems = load_catalogue(catalog);
  Words const& filters = catalog.selection.filters;
  for (std::string const& filter : filters) {
    auto const is_meant = [&](Problem const& each) { return matches_name(filter, each.name); };
    if (std::ranges::none_of(problems, is_meant))
      throw InputError("--filter '{}' matches no problem; see 'showerbench list'", filter);
  }
  std::vector<FetchedFile> files;
  for (Problem const& problem : problems) {
    auto const add = [&](std::string const& name, std::optional<OutsideFile> const& outside) {
      if (!outside) return;
      auto file = std::ranges::find_if(files, [&](FetchedFile const& known) {
        return known.name == name && known.outside.sha256 == outside->sha256;
      });
      if (file == files.end()) file = files.insert(file, {name, *outside});
      if (!file->outside.url) file->outside = *outside;
      file->problems.push_back(problem.name);
    };
    if (!passes_filters(filters, problem.name)) continue;
    add(problem.geometry, problem.outside);
    if (problem.event_file) add(problem.event_file->file, problem.event_file->outside);
  }
  return files;
}

/// The download stays in memory until its checksum is known, so nothing else reaches the disk.
void download_into(Path const& folder, FetchedFile const& file) {
  auto const start = Clock::now();
  auto shown = start;
  auto const watch = [&](std::int64_t received, std::int64_t total) {
    auto const now = Clock::now();
    if (received == 0 || now - shown < Seconds(0.1)) return;
    shown = now;
    double const left = Seconds(now - start).count() * (total - received) / received;
    show_status(total == 0 ? fmt::format("{}: {:.1f} MB", file.name, received / 1e6)
                           : fmt::format("{}: {:.1f} of {:.1f} MB ({})", file.name, received / 1e6,
                                         total / 1e6, format_time_left(left)));
  };
  std::string const bytes = download(file.outside.url.value(), max_named_file_bytes, watch);
  if (std::string const hash = sha256(bytes); hash != file.outside.sha256) {
    throw DownloadFailure(
        fmt::format("it has the SHA-256 {:.12}..., not {:.12}...", hash, file.outside.sha256));
  }
  make_writable_folder(folder);
  write_atomically(folder / file.name, bytes);
}

void fetch_file(FetchedFile& file, FetchOptions const& options) try {
  auto const is_on = [&](char const* shelf) {
    return look_for(file.name, file.outside, shelf, {options.data}).file.has_value();
  };
  Path const target = Path(options.data) / file.name;
  if (std::ranges::any_of(outside_shelves, is_on)) {
    file.status = "present";
  } else if (!file.outside.url) {
    file.status = "no-url";
    file.message = "it cannot be fetched: get " + file.outside.source;
  } else if (std::filesystem::exists(std::filesystem::symlink_status(target))) {
    file.status = "failed";
    file.message = target.string() + " is there, with another SHA-256; move it away first";
  } else if (options.dry_run) {
    file.status = "to-fetch";
    file.message = file.outside.url;
  } else {
    download_into(options.data, file);
    file.status = "fetched";
  }
} catch (DownloadFailure const& failure) {
  file.status = "failed";
  file.message = fmt::format("{}: {}", file.outside.url.value(), failure.what());
}

}  // namespace

std::vector<FetchedFile> fetch_outside_files(FetchOptions const& options) {
  if (Path const data = options.data; data.empty() || (exists(data) && !is_directory(data)))
    throw InputError("--data '{}': expected a folder", options.data);
  std::vector<FetchedFile> files = outside_files_of(options.catalog);
  Countdown countdown(files.size());
  for (FetchedFile& file : files) {
    fetch_file(file, options);
    countdown.finish(file.name + ": " + file.status);
  }
  return files;
}

}  // namespace bench
