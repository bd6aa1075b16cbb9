#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "support/privacy.hpp"
#include "support/table.hpp"
#include "tests/workspace.hpp"

namespace bench {
namespace {

using AtomicWrite = Workspace;

TEST_F(AtomicWrite, LeavesAReaderItsWholeOldFile) {
  write_atomically(root / "file", "old");
  std::ifstream reader(root / "file");
  write_atomically(root / "file", "new");
  std::string seen;
  reader >> seen;
  EXPECT_EQ(seen, "old");
  EXPECT_EQ(read_file(root / "file", mebibyte), "new");
}

TEST_F(AtomicWrite, ThatRunsOutOfRoomKeepsTheOldFileAndNoDraft) {
  write("disk/file", "old");
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  rlimit const small{mebibyte, usual.rlim_max};
  auto const handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_atomically(root / "disk/file", std::string(2 * mebibyte, 'x')),
               std::system_error);
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(root / "disk/file", mebibyte), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(root / "disk"), {}), 1);
}

TEST(Process, PassesLargeInputAndOutputWithoutBlocking) {
  std::string const text(4 * mebibyte, 'x');
  EXPECT_TRUE(run_process({{"/bin/cat"}, ".", text}).output == text);
}

TEST(Process, EndlessOutputIsCutOff) {
  EXPECT_EQ(run_process({{"/bin/cat", "/dev/zero"}, ".", ""}).ending, Ending::too_much_output);
}

TEST(Privacy, PathsBecomeRelativeToTheInnermostFolder) {
  EXPECT_EQ(without_private_paths("/site/a/b.gdml /site/c /sites/d", {"/site", "/site/a", "/"}),
            "b.gdml c /sites/d");
}

TEST(Privacy, HomeAndUserLeaveAMessage) {
  ::setenv("HOME", "/home/kim", 1);
  ::setenv("USER", "kim", 1);
  EXPECT_EQ(without_private_words("kim: /home/kim, /home/kim/a /home/kimono /data/kim/b", {}),
            "USER: ~, ~/a /home/kimono /data/USER/b");
  EXPECT_EQ(without_folders("/u/kim/a.cc:3: in '/u/kim/b' MeV/c"), "a.cc:3: in 'b' MeV/c");
}

TEST(Table, AlignsByCharactersAndNotBytes) {
  Table table({{"name"}, {"rate", Align::right}});
  table.add_row({"Zürich", format_figure(0.012345)});
  table.add_row({"a", format_figure(12345.6)});
  EXPECT_EQ(table.text(), "name      rate\nZürich  0.0123\na        12346\n");
}

TEST(Table, WrapsProseAndGivesALongNameItsOwnLine) {
  Table table({{"case"}, {"rate", Align::right}, {"why"}});
  std::string const name(80, 'n');
  table.add_row({"a", "1", joined(Words(8, "word"), " ")});
  table.add_row({name, "2", "x\033y"});
  auto const line = [](char const* key, char const* rate, char const* why) {
    return fmt::format("{:68}  {:>4}  {}\n", key, rate, why);
  };
  EXPECT_EQ(table.text(), line("case", "rate", "why") + line("a", "1", "word word word word word") +
                              line("", "", "word word word") + name + "\n" + line("", "2", "x y"));
}

TEST(Table, GoesOnInASecondWithTheKeysAndTheRowsThatHaveMore) {
  std::string const wide(32, 'w');
  Table table(figure_columns({"key"}, {wide, wide, wide}));
  table.add_row({"a", "1", "2", "-"});
  table.add_row({"b", "3", "4", "5"});
  EXPECT_EQ(table.text(), fmt::format("key  {0}  {0}\na    {1:32}  {2:32}\nb    {3:32}  {4:32}\n\n"
                                      "key  {0}\nb    {5:32}\n",
                                      wide, 1, 2, 3, 4, 5));
}

TEST(Wrapping, KeepsBracketsAndLettersWholeAndLosesNothing) {
  using testing::ElementsAre;
  EXPECT_THAT(wrapped("in the run (commit abc)", 20), ElementsAre("in the run", "(commit abc)"));
  EXPECT_THAT(wrapped("some/long+name", 8), ElementsAre("some/", "long+", "name"));
  EXPECT_THAT(wrapped("üüüüü", 2), ElementsAre("üü", "üü", "ü"));
  EXPECT_THAT(wrapped("", 5), ElementsAre(""));
}

}  // namespace
}  // namespace bench
