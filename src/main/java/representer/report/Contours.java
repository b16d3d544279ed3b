package representer.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Level lines of values on a square grid, by marching squares. */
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
   * Returns unbroken lines, so that a dash can follow them, with a NaN after each.
   *
   * @param values a row for each y
   */
  static ChartSeries at(String name, double[] xs, double[] ys, double[] values, double level) {
    Contours contours = new Contours(xs, ys, values, level);
    for (int node = 0; node < values.length - xs.length; node++) {
      if ((node + 1) % xs.length > 0) {
        contours.cross(node, node + xs.length);
      }
    }
    // Lines with ends first; loops are what remains.
    for (int neighbours = 1; neighbours <= 2; neighbours++) {
      for (Map.Entry<Edge, List<Edge>> start : contours.links.entrySet()) {
        if (start.getValue().size() == neighbours) {
          contours.follow(start.getKey());
        }
      }
    }
    return ChartSeries.line(
        name, contours.lineX.build().toArray(), contours.lineY.build().toArray());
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
