import pandas as pd

from showerbench_plot import OVER_GEANT4, speedup_figure, write_figures, write_tables
from summaries import case, run, unmeasured, words


def with_geant4():
    """Geant4 gives 40 showers/s on 8 cores."""
    rates = {"cpu": 100.0, "gpu": 5000.0, "g4": 40.0, "gpu+g4": 3000.0}
    cases = [case(mode=m, rate=r, speedup_g4=r / 40, speedup_g4_cores=8) for m, r in rates.items()]
    return run([*cases, case("tubes"), unmeasured("tubes", "g4", "timeout")])


def test_figure_has_every_other_mode_and_the_cores_of_geant4():
    figure = speedup_figure([with_geant4(), run(system="beta")], OVER_GEANT4)
    (axes,) = figure.axes
    assert [bar.lines[0].get_xdata()[0] for bar in axes.containers] == [2.5, 125, 75]
    for text in ("over 8 cores of Fast Chip", "no g4 result", "beta has no speedup over Geant4"):
        assert text in words(figure)


def test_files_are_written_only_where_geant4_ran(tmp_path):
    def names(runs):
        files = write_figures(runs, tmp_path, ["svg"]) + write_tables(runs, tmp_path)
        return [file.name for file in files if file.stem == "speedup_g4"]

    assert names([run([case(), unmeasured("slabs", "g4", "unsupported")])]) == []
    assert names([with_geant4()]) == ["speedup_g4.svg", "speedup_g4.csv", "speedup_g4.md"]
    row = pd.read_csv(tmp_path / "speedup_g4.csv").iloc[1]
    assert (row["mode"], row["speedup_g4"], row["speedup_g4_cores"]) == ("gpu", 125, 8)
    assert "| slabs | 2.50 | 125 | 75.0 |" in (tmp_path / "speedup_g4.md").read_text("utf-8")
