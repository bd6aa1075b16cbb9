"""The figures of the page's studies, as images: a name drawn in one can never become markup."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass

from matplotlib.figure import Figure
from PIL import Image

from showerbench_plot.figures import style
from showerbench_plot.figures.kernels import kernels_figure
from showerbench_plot.figures.scaling import scaling_figure
from showerbench_plot.figures.tuning import tuning_figures
from showerbench_plot.kernels import KernelProfile
from showerbench_plot.report.studies import Studies
from showerbench_plot.scaling import Scaling
from showerbench_plot.tuning import Tuning


@dataclass(frozen=True)
class Picture:
    title: str
    uri: str
    study: Tuning | Scaling | KernelProfile


def study_pictures(studies: Studies) -> Iterator[Picture]:
    def named(name: str, study: Tuning | Scaling, figure: Figure) -> Picture:
        title = f"{name.capitalize()} of {study.title}, {study.mode}, on {study.system}"
        return Picture(title, _uri(figure), study)

    for tuning in studies.tunings:
        for name, figure in tuning_figures(tuning):
            yield named(name, tuning, figure)
    for scaling in studies.scalings:
        yield named("scaling", scaling, scaling_figure(scaling))


def profile_picture(profile: KernelProfile) -> Picture:
    return Picture(profile.heading, _uri(kernels_figure(profile)), profile)


@style.paper_style()
def _uri(figure: Figure) -> str:
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", pil_kwargs={"compress_level": 1})
    # A palette makes the image a third of the size.
    Image.open(drawn).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(packed, "png")
    return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()
