package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The region where values on a grid are above a level, by marching squares. */
final class Contours {
  /** The side of a cell that starts at a node, by the indices of its two ends. */
  private record Edge(int from, int to) {}

  private final double[] xs;
  private final double[] ys;
  private final double[] values;
  private final double level;
  private final Map<Edge, List<Edge>> links = new LinkedHashMap<>();
  private final DoubleStream.Builder lineX = DoubleStream.builder();
  private final DoubleStream.Builder lineY = DoubleStream.builder();

  private Contours(double[] xs, double[] ys, double[] values, double level) {
    this.xs = xs;
    this.ys = ys;
    this.values = values;
    this.level = level;
  }

  /**
   * Returns the closed lines that bound it, with a NaN after each.
   *
   * @param values a row for each y
   */
  static ChartSeries above(String name, double[] xs, double[] ys, double[] values, double level) {
    // A border of no width, below every level, closes the lines along the grid's edge.
    int width = xs.length + 2;
    double[] padded = new double[width * (ys.length + 2)];
    Arrays.fill(padded, -Double.MAX_VALUE);
    for (int row = 0; row < ys.length; row++) {
      System.arraycopy(values, row * xs.length, padded, (row + 1) * width + 1, xs.length);
    }
    Contours contours = new Contours(bordered(xs), bordered(ys), padded, level);
    for (int node = 0; node < padded.length - width; node++) {
      if ((node + 1) % width > 0) {
        contours.cross(node, node + width);
      }
    }
    for (Map.Entry<Edge, List<Edge>> start : contours.links.entrySet()) {
      if (!start.getValue().isEmpty()) {
        contours.follow(start.getKey());
      }
    }
    return ChartSeries.of(
        name,
        ChartSeries.Kind.AREA,
        contours.lineX.build().toArray(),
        contours.lineY.build().toArray());
  }

  private static double[] bordered(double[] places) {
    return IntStream.rangeClosed(-1, places.length)
        .mapToDouble(i -> places[Math.max(0, Math.min(places.length - 1, i))])
        .toArray();
  }

  private void cross(int low, int high) {
    List<Edge> crossed =
        Stream.of(
                new Edge(low, low + 1),
                new Edge(low + 1, high + 1),
                new Edge(high, high + 1),
                new Edge(low, high))
            .filter(edge -> (values[edge.from()] > level) != (values[edge.to()] > level))
            .toList();
    for (int e = 0; e < crossed.size(); e++) {
      neighbours(crossed.get(e)).add(crossed.get(e ^ 1));
    }
  }

  private void follow(Edge start) {
    Edge edge = start;
    while (true) {
      double share = (level - values[edge.from()]) / (values[edge.to()] - values[edge.from()]);
      lineX.add(between(xs[edge.from() % xs.length], xs[edge.to() % xs.length], share));
      lineY.add(between(ys[edge.from() / xs.length], ys[edge.to() / xs.length], share));
      if (neighbours(edge).isEmpty()) {
        break;
      }
      Edge next = neighbours(edge).remove(0);
      neighbours(next).remove(edge);
      edge = next;
    }
    lineX.add(Double.NaN);
    lineY.add(Double.NaN);
  }

  private List<Edge> neighbours(Edge edge) {
    return links.computeIfAbsent(edge, key -> new ArrayList<>());
  }

  private static double between(double from, double to, double share) {
    return from + share * (to - from);
  }
}
