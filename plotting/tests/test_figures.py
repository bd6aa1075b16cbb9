from itertools import combinations
from xml.etree import ElementTree

import pytest

from showerbench_plot import Run, actions_figure, speedup_figure, throughput_figure, write_figures
from summaries import MODES, case, rows, run, summary, unmeasured, words

FIGURES = [throughput_figure, speedup_figure, actions_figure]
STATUSES = ["failed", "timeout", "out-of-memory", "unsupported", "missing"]


def test_throughput_has_values_and_errors_on_one_log_scale():
    first, second = throughput_figure([run(), run([case(rate=7.0)], system="beta")]).axes
    assert first.get_xscale() == "log"
    assert first.get_xlim() == second.get_xlim()
    assert [dots.lines[0].get_xdata()[0] for dots in first.containers] == [100, 5000]
    (bar,) = first.containers[1].lines[2][0].get_segments()
    assert list(bar[:, 0]) == [4900, 5100]


def test_speedup_states_hardware_and_the_cores_used():
    (axes,) = speedup_figure([run()]).axes
    assert [dots.lines[0].get_xdata()[0] for dots in axes.containers] == [50]
    assert "Big Card over 16 cores of Fast Chip" in words(axes)


def test_speedups_over_different_core_counts_each_state_theirs():
    cases = [case("a", "gpu", 5000.0, speedup_cores=1), case("b", "gpu", 700.0)]
    text = words(speedup_figure([run(cases)]))
    assert "50.0 (1 core)" in text
    assert "7.00 (16 cores)" in text


def test_actions_stack_to_the_whole_with_the_largest_first():
    (axes,) = actions_figure([run([case(), case(mode="gpu+sync")])]).axes
    bars = [(bar.get_x(), bar.get_width()) for (bar,) in axes.containers]
    assert bars == [(0, 75), (75, 25)]


def test_actions_beyond_the_palette_are_drawn_as_one():
    figure = actions_figure([run([case(actions={f"step_{n}": n for n in range(1, 14)})])])
    widths = [bar.get_width() for (bar,) in figure.axes[0].containers]
    assert sum(widths) == pytest.approx(100)
    assert widths[-1] == pytest.approx(100 * (1 + 2 + 3) / 91)
    assert "3 more" in words(figure.legends[0])


@pytest.mark.parametrize("make_figure", FIGURES)
def test_case_with_no_result_keeps_its_row_and_says_why(make_figure):
    cases = [unmeasured(f"p-{status}", "gpu+sync", status) for status in STATUSES]
    (axes,) = make_figure([run([case(mode="gpu+sync"), *cases])]).axes
    marks = {text.get_text(): text.get_position()[1] for text in axes.texts}
    assert [rows(axes)[round(marks[status])] for status in STATUSES] == [
        f"p-{status}" for status in STATUSES
    ]


@pytest.mark.parametrize("make_figure", FIGURES)
def test_unfinished_run_shows_its_pending_cases(make_figure):
    pending = [{"problem": "tubes", "mode": "gpu+sync"}]
    unfinished = Run.model_validate(summary([case(mode="gpu+sync")]) | {"pending": pending})
    (axes,) = make_figure([unfinished]).axes
    marks = [text.get_position()[1] for text in axes.texts if text.get_text() == "pending"]
    assert [rows(axes)[round(y)] for y in marks] == ["tubes"]


def test_mark_names_the_modes_where_others_ran():
    cases = [case(), *(unmeasured("slabs", mode, "unsupported") for mode in MODES[1:])]
    assert "gpu, gpu+sync, mixed: unsupported" in words(throughput_figure([run(cases)]))


@pytest.mark.parametrize("others", [[], [unmeasured("slabs", "gpu", "unsupported")]])
def test_speedup_says_that_a_system_has_no_gpu(others):
    laptop = run([case(), *others], system="laptop", gpus=())
    for runs, panels in [([laptop], 0), ([laptop, run()], 1)]:
        figure = speedup_figure(runs)
        assert len(figure.axes) == panels
        assert "laptop has no GPU" in words(figure)


def test_run_in_which_everything_failed_is_drawn(tmp_path):
    write_figures([run([unmeasured("slabs", mode, "failed") for mode in MODES])], tmp_path, ["svg"])
    assert ">failed<" in (tmp_path / "throughput.svg").read_text("utf-8")
    assert "No case timed its actions" in (tmp_path / "actions.svg").read_text("utf-8")


def test_runs_of_one_system_are_told_apart():
    figure = throughput_figure([run(name="monday"), run(name="friday")])
    assert "alpha, monday" in words(figure.axes[0])
    assert "alpha, friday" in words(figure.axes[1])


def test_text_stays_text(tmp_path):
    text = r"$\bad$ <script> =1+1|"
    cases = [case(text, "gpu+sync", actions={text: 1.0})]
    for file in write_figures([run(cases, system=text + "\x01")], tmp_path, ["svg"]):
        drawn = [element.text for element in ElementTree.parse(file).iterfind(".//{*}text")]
        assert text in drawn


@pytest.mark.parametrize("make_figure", FIGURES)
def test_nothing_overlaps_or_is_cut_off_with_a_full_suite_on_three_systems(make_figure):
    cases = [
        case(f"testem3-composite+field+msc{index}", mode, 100 * 1.9**index)
        if (index + lane) % 5
        else unmeasured(f"testem3-composite+field+msc{index}", mode, "out-of-memory")
        for index in range(14)
        for lane, mode in enumerate(MODES)
    ]
    card = ["NVIDIA RTX PRO 6000 Blackwell Workstation Edition"]
    figure = make_figure([run(cases, system=name, gpus=card) for name in ("one", "two", "three")])
    figure.draw_without_rendering()

    boxes = [artist.get_tightbbox() for artist in [*figure.axes, *figure.legends]]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    for axes in figure.axes:
        panel = axes.get_window_extent()
        for text in axes.texts:
            box = text.get_window_extent()
            assert panel.x0 - 1 <= box.x0 < box.x1 <= panel.x1 + 1, text.get_text()


def test_a_long_problem_name_breaks_between_its_options():
    figure = throughput_figure([run([case("solenoid-collider+map+msc+ttbar")])])
    assert rows(figure.axes[0]) == ["solenoid-collider+map+msc\n+ttbar"]


@pytest.mark.parametrize(("sem", "said"), [(2.0, "one standard error"), (None, "no error bars")])
def test_footnote_says_whether_there_are_error_bars(sem, said):
    assert said in words(throughput_figure([run([case(primaries_per_s_sem=sem)])]))
