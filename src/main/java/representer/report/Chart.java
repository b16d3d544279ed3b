package representer.report;

import java.util.List;

/**
 * What a chart shows. The axes cover every point of every trace.
 *
 * @param title the caption on a page, and the SVG's title; it is not drawn, as in a paper's figure
 * @param reading a sentence on how to read the chart
 */
public record Chart(String title, String reading, Axis x, Axis y, List<ChartSeries> traces) {
  public Chart {
    if (title.isBlank() || reading.isBlank()) {
      throw new IllegalArgumentException("A chart needs a title, and a sentence on how to read it");
    }
    traces = List.copyOf(traces);
  }

  /** Draws the chart as one {@code svg} element, which is also a whole SVG file. It needs fonts. */
  public String svg() {
    return new Plotter(this).svg();
  }
}
