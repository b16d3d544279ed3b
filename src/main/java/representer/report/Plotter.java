package representer.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/**
 * Hands a chart to XChart. Pens differ in marker and dash as well as colour, so grey loses nothing.
 */
final class Plotter {
  /** The pen that is black, with a solid line and round markers. */
  static final int SOLID = Integer.MAX_VALUE;

  private static final int WIDTH = 540;
  private static final int HEIGHT = 350;

  /** Okabe and Ito's colours, which colour-blind readers can tell apart, without their yellow. */
  private static final List<Integer> COLOURS =
      List.of(0x0072b2, 0xd55e00, 0x009e73, 0x000000, 0xcc79a7, 0xe69f00, 0x56b4e9);

  private static final List<List<Integer>> DASHES =
      List.of(
          List.of(),
          List.of(9, 3),
          List.of(2, 2),
          List.of(9, 3, 2, 3),
          List.of(5, 5),
          List.of(14, 3, 2, 3, 2, 3));

  private static final List<Marker> MARKERS =
      List.of(
          SeriesMarkers.CIRCLE,
          SeriesMarkers.SQUARE,
          SeriesMarkers.TRIANGLE_UP,
          SeriesMarkers.DIAMOND,
          SeriesMarkers.TRIANGLE_DOWN,
          SeriesMarkers.CROSS,
          SeriesMarkers.PLUS,
          SeriesMarkers.TRAPEZOID);

  private final Chart chart;
  private final AxisScale across;
  private final AxisScale up;
  private final GlyphOutlines outlines = new GlyphOutlines();
  private final XYChart plot = new XYChart(WIDTH, HEIGHT);

  Plotter(Chart chart) {
    this.chart = chart;
    across =
        AxisScale.covering(
            chart.x(), chart.traces().stream().flatMapToDouble(t -> Arrays.stream(t.x())));
    up =
        AxisScale.covering(
            chart.y(),
            chart.traces().stream()
                .flatMap(t -> Stream.of(t.y(), t.low(), t.high()))
                .flatMapToDouble(Arrays::stream));
  }

  String svg() {
    frame();
    for (int i = 0; i < chart.traces().size(); i++) {
      ChartSeries trace = chart.traces().get(i);
      if (trace.x().length > 0) {
        add(trace, trace.pen() < 0 ? i : trace.pen());
      }
    }
    int height = HEIGHT + legend();
    SvgCanvas canvas = new SvgCanvas(outlines);
    plot.paint(canvas, WIDTH, height);
    return String.format(
        Locale.ROOT,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %1$d %2$d\""
            + " role=\"img\" font-family=\"DejaVu Sans, Verdana, sans-serif\" font-size=\"%d\""
            + " stroke-linejoin=\"round\">\n<title>%s</title>\n<desc>%s</desc>\n%s</svg>\n",
        WIDTH,
        height,
        GlyphOutlines.SIZE,
        Text.escape(chart.title()),
        Text.escape(chart.reading()),
        canvas.elements());
  }

  private void frame() {
    plot.setXAxisTitle(outlines.register(Text.shorten(chart.x().label(), 60)));
    plot.setYAxisTitle(outlines.register(Text.shorten(chart.y().label(), 44)));
    XYStyler style = plot.getStyler();
    style.setChartTitleVisible(false).setChartBackgroundColor(Color.WHITE).setChartPadding(8);
    style.setMarkerSize(8).setPlotContentSize(0.94).setPlotBorderColor(Color.GRAY);
    style.setAxisTitleFont(outlines.font()).setAxisTickLabelsFont(outlines.font());
    style.setAxisTicksLineVisible(false).setPlotMargin(0).setPlotTicksMarksVisible(false);
    style.setPlotGridLinesColor(new Color(0xe4e4e4)).setPlotGridLinesStroke(new BasicStroke(0.8f));
    style.setYAxisLabelAlignment(AxesChartStyler.TextAlignment.Right);
    style.setXAxisTickMarkSpacingHint(across.spacing(WIDTH - 110, 70));
    style.setYAxisTickMarkSpacingHint(up.spacing(HEIGHT - 80, 44));
    style.setxAxisTickLabelsFormattingFunction(at -> outlines.register(across.label(at)));
    style.setyAxisTickLabelsFormattingFunction(at -> outlines.register(up.label(at)));
    // An unseen series sets the range. It is uneven, or XChart would put a tick at every point.
    series(uneven(across), uneven(up)).setLineColor(new Color(0, true));
  }

  private static double[] uneven(AxisScale scale) {
    return new double[] {scale.from(), 0.7137 * scale.from() + 0.2863 * scale.to(), scale.to()};
  }

  /** Puts the legend below the plot, in one row if it fits, and returns its height. */
  private int legend() {
    List<String> names =
        chart.traces().stream()
            .filter(t -> t.x().length > 0)
            .map(ChartSeries::name)
            .filter(name -> !name.isBlank())
            .toList();
    boolean row = names.stream().mapToInt(name -> 42 + 7 * name.length()).sum() < WIDTH - 90;
    plot.getStyler()
        .setLegendVisible(!names.isEmpty())
        .setLegendFont(outlines.font())
        .setLegendPadding(6)
        .setLegendSeriesLineLength(30)
        .setLegendBorderColor(new Color(0, true))
        .setLegendPosition(Styler.LegendPosition.OutsideS)
        .setLegendLayout(row ? Styler.LegendLayout.Horizontal : Styler.LegendLayout.Vertical);
    return names.isEmpty() ? 0 : 10 + 18 * (row ? 1 : names.size());
  }

  private void add(ChartSeries trace, int asked) {
    int pen = asked == SOLID ? 0 : asked;
    Color colour = asked == SOLID ? Color.BLACK : new Color(COLOURS.get(pen % COLOURS.size()));
    double[] x = Arrays.stream(trace.x()).map(across::place).toArray();
    double[] y = Arrays.stream(trace.y()).map(up::place).toArray();
    if (trace.low().length > 0) {
      bars(trace, x).setLineColor(colour).setLineStyle(stroke(1, List.of()));
    }
    XYSeries series = series(x, y);
    series.setMarkerColor(colour).setLineColor(colour);
    Marker marker = MARKERS.get(pen % MARKERS.size());
    switch (trace.kind()) {
      case LINE -> series.setLineStyle(stroke(1.8f, DASHES.get(pen % DASHES.size())));
      case GUIDE -> series.setLineStyle(stroke(1, List.of(5, 4)));
      case MARKED -> series.setMarker(marker).setLineStyle(stroke(1.5f, List.of()));
      case POINTS -> series.setMarker(marker);
      case CLOUD ->
          series
              .setMarker(small(marker))
              .setMarkerColor(new Color(colour.getRGB() & 0x66ffffff, true));
    }
    if (trace.kind() == ChartSeries.Kind.POINTS || trace.kind() == ChartSeries.Kind.CLOUD) {
      series.setLineStyle(SeriesLines.NONE);
    }
    if (!trace.name().isBlank()) {
      series.setShowInLegend(true).setLabel(outlines.register(Text.shorten(trace.name(), 58)));
    }
  }

  /** XChart's own bars are symmetric. A lower end that the axis cannot show runs to its edge. */
  private XYSeries bars(ChartSeries trace, double[] x) {
    double[] xs = new double[3 * x.length];
    double[] ys = new double[3 * x.length];
    for (int i = 0; i < x.length; i++) {
      Arrays.fill(xs, 3 * i, 3 * i + 3, x[i]);
      ys[3 * i] =
          chart.y().logarithmic() && trace.low()[i] <= 0 ? up.from() : up.place(trace.low()[i]);
      ys[3 * i + 1] = up.place(trace.high()[i]);
      ys[3 * i + 2] = Double.NaN;
    }
    return series(xs, ys);
  }

  private XYSeries series(double[] x, double[] y) {
    double[] xs = Arrays.stream(x).map(at -> Double.isNaN(at) ? across.from() : at).toArray();
    double[] ys =
        IntStream.range(0, y.length)
            .mapToDouble(i -> Double.isNaN(x[i]) ? Double.NaN : y[i])
            .toArray();
    XYSeries series = plot.addSeries("s" + plot.getSeriesMap().size(), xs, ys);
    series.setMarker(SeriesMarkers.NONE).setShowInLegend(false);
    return series;
  }

  private static Marker small(Marker marker) {
    return new Marker() {
      @Override
      public void paint(java.awt.Graphics2D canvas, double x, double y, int size) {
        marker.paint(canvas, x, y, size / 2);
      }
    };
  }

  private static BasicStroke stroke(float width, List<Integer> dash) {
    float[] lengths = new float[dash.size()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = dash.get(i);
    }
    return new BasicStroke(
        width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dash.isEmpty() ? null : lengths, 0);
  }
}
