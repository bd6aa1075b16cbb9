#pragma once

#include "tasks/options.hpp"

namespace bench {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;

/// Each command returns its exit code.
int list_command(ListOptions const& options);
int detect_command(DetectOptions const& options);
int run_command(RunOptions const& options);
int fetch_command(FetchOptions const& options);
int versus_command(VersusOptions const& options);
int prune_command(PruneOptions const& options);
int completion_command(CompletionOptions const& options);
int show_command(ShowOptions const& options);
int compare_command(CompareOptions const& options);
int check_command(CheckOptions const& options);
int accept_command(AcceptOptions const& options);
int history_command(HistoryOptions const& options);
int report_command(ReportOptions const& options);
int confirm_command(ConfirmOptions const& options);
int nightly_command(NightlyOptions const& options);
int bisect_command(BisectOptions const& options);
int gate_command(GateOptions const& options);
int tune_command(TuneOptions const& options);
int scale_command(ScaleOptions const& options);
int profile_command(ProfileOptions const& options);
int import_command(ImportOptions const& options);
int validate_command(ValidateOptions const& options);
int try_command(TryOptions const& options);
int digests_command(DigestsOptions const& options);

// What several commands share.
class Workbench;
struct JudgedSystems;
struct Judgement;

/// Prints what a run would do, and the job script if there is one.
void print_dry_run(RunOptions const& options, Workbench& bench);

/// Prints what `show` does, and says whether no two modes of a problem differ in their digest.
bool print_summary(Summary const& summary, bool json);

/// Prints the verdicts and writes their files. Returns the exit code that they call for.
int publish(std::vector<Judgement> const& judgements, VerdictOutput const& output);

/// Runs the user's command, if there is one and a judgement is bad. It reads the verdicts as
/// Markdown on its standard input.
void raise_alarm(Words const& command, std::vector<Judgement> const& judgements,
                 Environment environment = {});

/// Of `--on-bad`; none for an empty line.
Words alarm_command(std::string const& line);

/// Has `showerbench-plot` write the HTML page.
void write_report(JudgedSystems const& systems, Path const& file);

}  // namespace bench
