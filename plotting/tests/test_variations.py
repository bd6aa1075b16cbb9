import pandas as pd

from showerbench_plot import (
    OVER_DOUBLE,
    OVER_SOLIDS,
    speedup_figure,
    throughput_figure,
    write_figures,
    write_tables,
)
from summaries import case, run, unmeasured, words


def declined(problem, mode):
    return unmeasured(problem, mode, "unsupported") | {"navigator": "surfaces"}


def with_variations():
    return run(
        [
            case(),
            case(mode="gpu", rate=5000.0),
            case(rate=110.0, precision="single", speedup_double=1.1, speedup_double_cores=16),
            case(mode="gpu", precision="single", speedup_double=1.8, speedup_double_cores=1),
            case(mode="gpu", navigator="surfaces", speedup_solids=0.7, speedup_solids_sem=0.02),
            case("rings", "gpu"),
            declined("rings", "gpu"),
        ]
    )


def marks(figure):
    (axes,) = figure.axes
    return [bar.lines[0].get_xdata()[0] for bar in axes.containers]


def test_figure_shows_what_single_precision_gains_in_each_mode():
    figure = speedup_figure([with_variations(), run(system="beta")], OVER_DOUBLE)
    assert marks(figure) == [1.1, 1.8]
    assert "beta has no speedup over double precision" in words(figure)
    assert "(1 core)" not in words(figure)


def test_figure_shows_what_the_navigator_costs_and_what_it_does_not_take():
    figure = speedup_figure([with_variations()], OVER_SOLIDS)
    assert marks(figure) == [0.7]
    for text in ("navigator: surfaces", "rings", "unsupported"):
        assert text in words(figure)


def test_files_are_written_only_where_a_variation_ran(tmp_path):
    def names(runs):
        files = write_figures(runs, tmp_path, ["svg"]) + write_tables(runs, tmp_path)
        return {file.stem for file in files} - {"throughput", "speedup", "actions"}

    assert names([run([case(), declined("slabs", "cpu")])]) == set()
    assert names([with_variations()]) == {"speedup_double", "speedup_solids"}
    assert list(pd.read_csv(tmp_path / "speedup_double.csv")["speedup_double"]) == [1.1, 1.8]
    table = (tmp_path / "speedup_solids.md").read_text("utf-8")
    assert "| slabs (surfaces) | 0.700 ± 0.020 |" in table
    assert "| rings (surfaces) | unsupported |" in table


def test_many_gaps_of_one_kind_share_a_sentence():
    cases = [each for name in "abcd" for each in (case(name), declined(name, "cpu"))]
    assert "† alpha, in 4 places, surfaces: unsupported." in words(throughput_figure([run(cases)]))
