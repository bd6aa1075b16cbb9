#pragma once

#include "tests/workspace.hpp"

namespace bench {

/// A source tree whose build copies a script that stands for the engine.
class Building : public Workspace {
 protected:
  Building() { write_engine("source/engine", "{}"); }

  Command building(std::string const& command, Words arguments) const {
    arguments.insert(arguments.end(),
                     {"--source", "source", "--build", "cp engine made", "--program", "made"});
    return on_rig(command, arguments);
  }

  std::string git(Words words) const {
    words.insert(words.begin(),
                 {"git", "-c", "user.name=Test", "-c", "user.email=test@example.org"});
    auto const process = run_process({words, root / "source"});
    EXPECT_TRUE(process.succeeded()) << process.log;
    return process.output.substr(0, process.output.find('\n'));
  }

  /// Of all that is in the source tree. Returns the commit.
  std::string commit(std::string const& message) const {
    git({"init", "-q"});
    git({"add", "-A"});
    git({"commit", "-q", "--allow-empty", "-m", message});
    return git({"rev-parse", "HEAD"});
  }
};

class Nightly : public Building {
 protected:
  ProcessResult nightly(Words arguments = {}) const {
    arguments.insert(arguments.end(),
                     {"--filter", "alpha", "--no-report", "--on-bad", "tee alarm"});
    return run_process(building("nightly", arguments));
  }

  int whole_night() {
    int const code = nightly().code;
    date_back();
    return code;
  }

  std::string alarm() const { return read_file(root / "alarm", mebibyte); }
};

}  // namespace bench
