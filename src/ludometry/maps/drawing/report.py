"""One self-contained page about a map."""

from ludometry.drawing.pages import render_page
from ludometry.maps.analysis import Analysis
from ludometry.maps.drawing.boards import measure_picture
from ludometry.maps.drawing.charts import bubble_picture, histogram_picture


def report_page(analysis: Analysis) -> str:
    return render_page(
        "maps/drawing/templates/report.html",
        analysis=analysis,
        closeness=measure_picture([analysis], "mean_distance"),
        betweenness=measure_picture([analysis], "betweenness"),
        histogram=histogram_picture(analysis),
        bubbles=bubble_picture(analysis),
    )
